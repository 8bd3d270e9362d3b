//! Solving a position, and following its proof.

use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Listener;
use super::message::{self, Request, Text, texts};
use super::position::game_of;
use fivefold_engine::{Defences, Engine, Observer, SolveOptions};
use fivefold_records::proof::{Next, Proof};
use fivefold_report::json;
use fivefold_rules::{Game, Move};

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Goal {
    Win,
    Wins,
    Defences,
}

#[derive(Deserialize)]
struct Solving {
    goal: Goal,
    fours_only: bool,
    shortest: bool,
    ms: u64,
}

struct DefenceReporter<'a> {
    game: &'a Game,
    listener: &'a dyn Listener,
}

impl Observer for DefenceReporter<'_> {
    fn should_stop(&mut self) -> bool {
        self.listener.should_stop()
    }

    fn on_defences(&mut self, so_far: &Defences, waiting: usize) {
        let so_far = json::Solved::defences(self.game, so_far);
        self.listener.report(&message::progress(json!({"so_far": so_far, "waiting": waiting})));
    }
}

pub fn solve(request: Request, engine: &mut Engine, listener: &dyn Listener) -> Result<Value> {
    let Solving { goal, fours_only, shortest, ms } = request.keys()?;
    let game = game_of(request)?;
    let time = Duration::from_millis(ms);
    let observer = &mut DefenceReporter { game: &game, listener };
    let options = SolveOptions::new().time(time);
    let options = if fours_only { options.fours_only() } else { options };
    let (solution, length) = match goal {
        Goal::Wins => {
            return Ok(json!(json::Solved::wins(
                &game,
                &engine.winning_moves_with(&game, &options, observer)?
            )));
        }
        Goal::Defences => {
            return Ok(json!(json::Solved::defences(
                &game,
                &engine.defences_with(&game, &options, observer)?
            )));
        }
        Goal::Win if shortest => {
            let win = engine.shortest_win_with(&game, &options.proof_time(time), observer)?;
            (win.solution.clone(), Some(win))
        }
        Goal::Win => (engine.solve_with(&game, &options.proof_time(time), observer)?, None),
    };
    let mut answer = json!(json::Solution::new(&game, &solution, length.as_ref(), None));
    answer["proof_sgf"] = json!(solution.proof.map(|proof| proof.to_sgf(&game)));
    Ok(answer)
}

/// What the proof says after the moves, or null if they have left it.
pub fn follow_proof(request: Request) -> Result<Value> {
    #[derive(Deserialize)]
    struct Following {
        sgf: String,
        moves: Vec<Text<Move>>,
    }
    let Following { sgf, moves } = request.keys()?;
    let (game, proof) = Proof::from_record(&sgf.parse()?)?;
    let points: Option<Vec<_>> = moves.iter().map(|turn| turn.0.point()).collect();
    Ok(match points.and_then(|points| proof.after(&game, &points)) {
        Some(Next::Attack(point)) => json!({"answer": Text(point), "defences": []}),
        Some(Next::Defence(listed)) => json!({"answer": null, "defences": texts(listed)}),
        None => Value::Null,
    })
}
