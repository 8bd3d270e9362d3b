//! Solving a position, and following its proof.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Deserialize;
use serde_json::{Value, json};

use super::host::Listener;
use super::message::{self, Request, Text, texts};
use super::position::game_of;
use crate::engine::{Engine, Progress, SolveOptions};
use crate::game::Move;
use crate::proof::{Next, Proof};
use crate::report::json;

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

pub fn solve(request: Request, engine: &mut Engine, listener: &Arc<dyn Listener>) -> Result<Value> {
    let Solving { goal, fours_only, shortest, ms } = request.keys()?;
    let game = game_of(request)?;
    let time = Duration::from_millis(ms);
    let (stopper, reporter, position) = (Arc::clone(listener), Arc::clone(listener), game.clone());
    let report = move |progress: Progress| {
        if let Progress::Defences { so_far, waiting } = progress {
            let so_far = json::Solved::defences(&position, so_far);
            reporter.report(&message::progress(json!({"so_far": so_far, "waiting": waiting})));
        }
    };
    let options = SolveOptions::new().time(time).stop_when(move || stopper.should_stop()).on_progress(report);
    let options = if fours_only { options.fours_only() } else { options };
    let (solution, length) = match goal {
        Goal::Wins => return Ok(json!(json::Solved::wins(&game, &engine.winning_moves(&game, &options)?))),
        Goal::Defences => {
            return Ok(json!(json::Solved::defences(&game, &engine.defences(&game, &options)?)));
        }
        Goal::Win if shortest => {
            let win = engine.shortest_win(&game, &options.proof_time(time))?;
            (win.solution.clone(), Some(win))
        }
        Goal::Win => (engine.solve(&game, &options.proof_time(time))?, None),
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
