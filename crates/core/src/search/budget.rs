//! When one search must stop.

use std::time::Duration;

use crate::clock::Instant;

/// One thread's speed in `fivefold bench`, rounded. It lies between an old server core's and a recent one's.
const NODES_PER_MILLISECOND: u64 = 550;

/// About how many nodes one thread searches in `time`. For sizing work, never for keeping a clock.
pub fn typical_nodes(time: Duration) -> u64 {
    u64::try_from(time.as_millis()).unwrap_or(u64::MAX).saturating_mul(NODES_PER_MILLISECOND)
}

#[derive(Clone, Debug)]
pub struct Budget {
    pub started: Instant,
    /// What an ordinary move should take. The root stretches or shrinks it between iterations.
    pub target: Option<Duration>,
    /// The search is abandoned at this time.
    pub maximum: Option<Duration>,
    pub nodes: u64,
    /// In iterations.
    pub depth: u32,
    /// Only a proof is wanted: look for no quicker one.
    pub until_proven: bool,
    /// Only a move is wanted, so a forced one is played at once. Its score is then an earlier search's, or a guess.
    pub saves_time: bool,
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
        let uncertainty = 1.6 - trend.best_share;
        let falling_score = (1.0 + trend.score_drop as f32 / 150.0).clamp(0.85, 1.6);
        // The next iteration would take about half as long again as all so far.
        let share = 0.75 * stability * uncertainty * falling_score;
        self.target.is_some_and(|target| self.started.elapsed() >= target.mul_f32(share))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clock::FakeClock;

    /// When a search with a target of a second would start no more iterations, in milliseconds.
    fn stops_at(trend: &Trend) -> u128 {
        let clock = FakeClock::start();
        let budget = Budget {
            started: Instant::now(),
            target: Some(Duration::from_secs(1)),
            maximum: None,
            nodes: u64::MAX,
            depth: 1,
            until_proven: false,
            saves_time: false,
        };
        while !budget.is_spent(trend) {
            clock.advance(Duration::from_millis(1));
        }
        budget.started.elapsed().as_millis()
    }

    #[test]
    fn each_sign_of_doubt_buys_time() {
        let settled = Trend { stable_for: 10, best_share: 0.9, score_drop: 0 };
        let usual = stops_at(&settled);
        assert!((250..1000).contains(&usual), "{usual}");
        assert!(stops_at(&Trend { stable_for: 0, ..settled }) > usual * 3 / 2);
        assert!(stops_at(&Trend { best_share: 0.3, ..settled }) > usual * 3 / 2);
        assert!(stops_at(&Trend { score_drop: 100, ..settled }) > usual * 3 / 2);
        assert!(stops_at(&Trend { score_drop: -100, ..settled }) < usual);
        assert!(stops_at(&Trend { stable_for: 0, best_share: 0.0, score_drop: 30_000 }) < 3000);
    }
}
