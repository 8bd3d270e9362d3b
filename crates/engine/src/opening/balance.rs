//! Stones that bring the score close to a target, for openings that either side could take.
//!
//! The method is successive halving: each round searches the candidates, and keeps the closest third.

use std::time::Duration;

use super::effort::keep_guided;
use crate::{Engine, Guide, Limits, Observer};
use fivefold_core::eval;
use fivefold_core::search::{Score, typical_nodes};
use fivefold_rules::{Game, Point};

/// Each round keeps one candidate in this many, and gives each that many times the nodes.
const NARROWING: usize = 3;
const CANDIDATES: usize = 243;
const ROUNDS: u64 = 5;
const LEAST_NODES: u64 = 20;
/// More time than this buys nothing that a player would notice.
const LONGEST: Duration = Duration::from_secs(10);

/// The result of [`Engine::balance`].
#[derive(Clone)]
pub struct Balanced {
    /// In the order of play.
    pub stones: Vec<Point>,
    /// How far the score then lies from the target.
    pub distance: u32,
}

impl Engine {
    /// `count` more moves after which the side that is now to move has a score near `target`.
    /// `None` if that many cannot be played without ending the game.
    pub fn balance(
        &mut self,
        game: &Game,
        count: usize,
        target: i32,
        limits: &Limits,
        guide: &dyn Guide,
        observer: &mut dyn Observer,
    ) -> Option<Balanced> {
        let budget = limits.budget(game, limits.start());
        let time = budget.target.into_iter().chain(budget.maximum).fold(LONGEST, Duration::min);
        // The last rounds decide, so the plan fills only half of the time: setting up searches takes time too.
        let nodes_per_round = budget.nodes.min(typical_nodes(time / 2)) / ROUNDS;
        // Scores are for the side to move after the stones.
        let target = if count.is_multiple_of(2) { target } else { target.saturating_neg() };
        let mut is_over = false;
        let mut should_stop = || {
            is_over = is_over || observer.should_stop() || budget.started.elapsed() >= time;
            is_over
        };
        let mut lines = self.candidates(game, count);
        keep_guided(&mut lines, game, guide);
        let mut candidates: Vec<_> =
            lines.into_iter().map(|stones| Balanced { stones, distance: u32::MAX }).collect();
        while candidates.len() > 1 && !should_stop() {
            let nodes = (nodes_per_round / candidates.len() as u64).max(LEAST_NODES);
            let limits = Limits::new().nodes(nodes).reuse_table();
            let mut searched = Vec::new();
            for Balanced { stones, .. } in &candidates {
                let mut after = game.clone();
                stones.iter().try_for_each(|&point| after.play(point)).ok()?;
                let score = self.think_until(&after, &limits, &mut should_stop).ok()?.score;
                if should_stop() {
                    break;
                }
                searched.push(Balanced { stones: stones.clone(), distance: distance(score, target) });
            }
            searched.sort_by_key(|candidate| candidate.distance);
            searched.truncate(candidates.len().div_ceil(NARROWING));
            // A round that was cut short has still searched the likeliest candidates.
            if !searched.is_empty() {
                candidates = searched;
            }
        }
        candidates.into_iter().next()
    }

    /// Different continuations of `count` stones.
    fn candidates(&mut self, game: &Game, count: usize) -> Vec<Vec<Point>> {
        let mut candidates = Vec::new();
        for _ in 0..2 * CANDIDATES {
            if candidates.len() < CANDIDATES
                && let Some(stones) = self.random_continuation(game.clone(), count)
                && !candidates.contains(&stones)
            {
                candidates.push(stones);
            }
        }
        candidates
    }

    /// Drawn from the moves that a search would consider. `None` if one of them ends the game.
    fn random_continuation(&mut self, mut game: Game, count: usize) -> Option<Vec<Point>> {
        let play_one = |_| {
            let near = eval::candidate_points(&game);
            let choices = if near.is_empty() { game.board().empty_points().collect() } else { near };
            let point = self.rng.choice(choices)?;
            game.play(point).ok()?;
            game.outcome().is_none().then_some(point)
        };
        (0..count).map(play_one).collect()
    }
}

fn distance(score: Score, target: i32) -> u32 {
    match score {
        Score::Estimate(value) => value.abs_diff(target),
        Score::Win(_) | Score::Loss(_) => u32::MAX,
    }
}
