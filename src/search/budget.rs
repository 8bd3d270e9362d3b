//! When one search must stop.

use std::time::Duration;

use crate::clock::Instant;

/// About how many nodes one thread searches in `time`. For sizing work, never for keeping a clock.
pub fn typical_nodes(time: Duration) -> u64 {
    u64::try_from(time.as_millis()).unwrap_or(u64::MAX).saturating_mul(1000)
}

#[derive(Clone, Debug)]
pub struct Budget {
    pub started: Instant,
    /// What an ordinary move should take. The root stretches or shrinks it between iterations.
    pub target: Option<Duration>,
    /// The search is abandoned at this time.
    pub maximum: Option<Duration>,
    pub nodes: u64,
    /// In plies.
    pub depth: u32,
    /// Only a proof is wanted: look for no quicker one, and do not stop at a forced move.
    pub until_proven: bool,
}

/// How settled the search looks after an iteration.
pub(super) struct Trend {
    /// Iterations since the best move last changed.
    pub stable_for: u32,
    /// The share of all nodes that went to the best move, from 0 to 1.
    pub best_share: f32,
    /// How far the score fell over the last iterations.
    pub score_drop: i32,
}

impl Budget {
    pub(super) fn is_out_of_time(&self) -> bool {
        self.maximum.is_some_and(|maximum| self.started.elapsed() >= maximum)
    }

    /// Whether another iteration would take more than this move deserves.
    pub(super) fn is_spent(&self, trend: &Trend) -> bool {
        let stability = 1.3 - 0.08 * trend.stable_for.min(7) as f32;
        let effort = 1.6 - trend.best_share;
        let worry = (1.0 + trend.score_drop as f32 / 150.0).clamp(0.85, 1.6);
        // The next iteration would take about half as long again as all so far.
        let share = 0.75 * stability * effort * worry;
        self.target.is_some_and(|target| self.started.elapsed() >= target.mul_f32(share))
    }
}
