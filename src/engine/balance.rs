//! Stones that bring the score close to a target, for openings that either side could take.

use std::time::Duration;

use super::{Engine, Limits};
use crate::clock::Instant;
use crate::eval;
use crate::game::{Game, Point};
use crate::search::{Observer, Query, Score, typical_nodes};

/// Each round keeps one candidate in this many, and gives each that many times the nodes.
const NARROWING: usize = 3;
const CANDIDATES: usize = 243;
const ROUNDS: u64 = 5;
/// More time than this buys nothing that a player would notice.
const LONGEST: Duration = Duration::from_secs(10);

pub struct Balanced {
    pub stones: Vec<Point>,
    /// How far the score then lies from the target.
    pub miss: u32,
}

impl Engine {
    /// `count` more moves after which the side that is now to move has a score near `target`.
    /// `None` if that many cannot be played without ending the game.
    pub(crate) fn balance(
        &mut self,
        game: &Game,
        count: usize,
        target: i32,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Option<Balanced> {
        let budget = limits.budget(game, limits.started.unwrap_or_else(Instant::now));
        let time = budget.target.into_iter().chain(budget.maximum).fold(LONGEST, Duration::min);
        // Half, since short searches are slow; the clock is watched as well.
        let total_nodes = budget.nodes.min(typical_nodes(time) / 2);
        let mut is_over = false;
        let mut observer = || {
            is_over = is_over || observer.interrupts() || budget.started.elapsed() >= time;
            is_over
        };
        let mut field = self.candidates(game, count);
        while field.len() > 1 && !observer() {
            let limits =
                Limits::new().nodes((total_nodes / ROUNDS / field.len() as u64).max(20)).remembering();
            let mut judged = Vec::new();
            for (after, _) in &field {
                let score = self.examine(after, &limits, &Query::default(), &mut observer).ok()?.score;
                if observer() {
                    break;
                }
                judged.push((
                    after.clone(),
                    miss(score, if count.is_multiple_of(2) { target } else { target.saturating_neg() }),
                ));
            }
            judged.sort_by_key(|candidate| candidate.1);
            judged.truncate(field.len().div_ceil(NARROWING));
            // A round that was cut short has still judged the likeliest candidates.
            field = if judged.is_empty() { field } else { judged };
        }
        field.first().map(|(after, miss)| Balanced {
            stones: after.moves()[game.moves().len()..].to_vec(),
            miss: *miss,
        })
    }

    /// Different continuations, drawn at random from the moves that a search would consider.
    fn candidates(&mut self, game: &Game, count: usize) -> Vec<(Game, u32)> {
        let mut field: Vec<(Game, u32)> = Vec::new();
        for _ in 0..2 * CANDIDATES {
            let mut after = game.clone();
            let is_played = (0..count).all(|_| {
                let near = eval::candidate_points(&after);
                let moves = if near.is_empty() { after.board().empty_points().collect() } else { near };
                self.rng
                    .choice(moves)
                    .is_some_and(|point| after.play(point).is_ok() && after.outcome().is_none())
            });
            if is_played
                && field.len() < CANDIDATES
                && field.iter().all(|(other, _)| other.moves() != after.moves())
            {
                field.push((after, u32::MAX));
            }
        }
        field
    }
}

fn miss(score: Score, target: i32) -> u32 {
    match score {
        Score::Estimate(value) => value.abs_diff(target),
        Score::Win(_) | Score::Loss(_) => u32::MAX,
    }
}
