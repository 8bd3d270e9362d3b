//! How the engine plays in the lab: many short searches, inside this process.

use std::ops::ControlFlow;

use anyhow::Result;
use fastrand::Rng;

use crate::games::Turn;
use crate::starts::Start;
use fivefold_arena::workers;
use fivefold_core::eval::{self, PRIOR_UNIT, RatedMove};
use fivefold_engine::{Analysis, Engine, Limits};
use fivefold_rules::{Color, Game, Outcome, Point, Rule, Size};

/// Above 1, so that a drawn move is rarely just the best one.
const TEMPERATURE: f32 = 1.5;
const DRAW_AT: usize = 120;

/// Some seeded games of the engine against itself.
#[derive(Clone, Copy)]
pub struct Plan {
    pub rule: Rule,
    pub size: Size,
    /// For each move.
    pub nodes: u64,
    /// Of games, or of pairs where two engines meet.
    pub count: u64,
    pub seed: u64,
    pub jobs: usize,
}

impl Plan {
    /// Gives `play` two engines, a start of the kind that `start` draws, and the game's number and generator.
    pub fn play_each<T: Send>(
        &self,
        new_engines: impl Fn() -> [Engine; 2] + Sync,
        start: fn(&mut Rng) -> Start,
        play: impl Fn(&mut [Engine; 2], Game, u64, &mut Rng) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let new_worker = || {
            let (mut engines, play) = (new_engines(), &play);
            move |&number: &u64| {
                let rng = &mut workers::rng_for(self.seed, number);
                engines[1].clear();
                let game = start(rng).position(&mut engines[1], self.rule, self.size, rng)?;
                play(&mut engines, game, number, rng)
            }
        };
        let mut results = Vec::new();
        workers::run(&(0..self.count).collect::<Vec<_>>(), self.jobs, new_worker, |result, _| {
            results.push(result);
            Ok(ControlFlow::Continue(()))
        })?;
        Ok(results)
    }
}

pub fn search(engine: &mut Engine, game: &Game, nodes: u64) -> Result<Analysis> {
    Ok(engine.think_for_training(game, &Limits::new().nodes(nodes))?)
}

/// A move drawn by its prior, unless the move is forced.
pub fn draw_by_prior(engine: &Engine, game: &Game, rng: &mut Rng) -> Option<Point> {
    draw(&eval::priors(game, engine.eval_config()), TEMPERATURE, rng)
}

pub fn draw(priors: &[RatedMove], temperature: f32, rng: &mut Rng) -> Option<Point> {
    // The largest of priors with Gumbel noise is a draw from their softmax.
    let mut noise = || -(-rng.f32().max(f32::MIN_POSITIVE).ln()).ln() * temperature * PRIOR_UNIT as f32;
    let drawn = priors.iter().map(|rated| (rated.prior() + noise() as i32, rated.cell())).max();
    drawn.map(|(_, cell)| cell.point())
}

/// Two games from one opening: the first engine as Black, and then as White.
pub struct Pair(pub [Finished; 2]);

impl Pair {
    /// The first engine's.
    pub fn half_points(&self) -> [usize; 2] {
        Color::BOTH
            .map(|color| self.0[color.index()].winner.map_or(1, |winner| 2 * usize::from(winner == color)))
    }
}

pub fn play_pair(engines: &mut [Engine; 2], opening: &Game, limits: &Limits) -> Result<Pair> {
    let [as_black, as_white] = Color::BOTH.map(|color| play_out(engines, color, opening.clone(), limits));
    Ok(Pair([as_black?, as_white?]))
}

pub struct Finished {
    pub winner: Option<Color>,
    pub turns: Vec<Turn>,
}

/// The rest of `game`, with the first engine playing `first`. A proven win ends it.
pub fn play_out(
    engines: &mut [Engine; 2],
    first: Color,
    mut game: Game,
    limits: &Limits,
) -> Result<Finished> {
    engines.iter_mut().for_each(Engine::clear);
    let mut turns = Vec::new();
    while game.outcome().is_none() && game.moves().len() < DRAW_AT {
        let mover = game.to_move();
        let Analysis { best, score, .. } =
            engines[usize::from(mover != first)].think_for_training(&game, limits)?;
        turns.push(Turn { best, played: best, score });
        if score.is_win() {
            return Ok(Finished { winner: Some(mover), turns });
        }
        game.play(best)?;
    }
    Ok(Finished { winner: game.outcome().and_then(Outcome::winner), turns })
}
