//! What a move loses of its score for being unlikely.
//!
//! Of several moves that a shallow search rates alike, the highest is mostly overrated. So the policy keeps a say
//! near the leaves, and a move that it doubts must be clearly better.

use super::{Depth, PLY, Params};
use crate::eval::MAX_VALUE;

#[derive(Clone, Copy)]
pub(super) struct Handicap(i32);

impl Handicap {
    /// For a move whose prior lies `gap` below the best, at a node of `depth`.
    pub fn new(params: &Params, gap: i32, depth: Depth) -> Self {
        Self(gap * params.handicap * 2 * PLY / (256 * (PLY + depth)))
    }

    /// Only an estimate changes, and it stays one.
    pub fn applied_to(self, score: i32) -> i32 {
        if score.abs() > MAX_VALUE { score } else { (score - self.0).max(-MAX_VALUE) }
    }

    /// The window that the move's own score must meet, for its handicapped score to meet this one.
    pub fn window(self, alpha: i32, beta: i32) -> (i32, i32) {
        (self.highest_within(alpha), self.highest_within(beta - 1) + 1)
    }

    fn highest_within(self, bound: i32) -> i32 {
        if bound.abs() > MAX_VALUE { bound } else { (bound + self.0).min(MAX_VALUE) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::score::{INFINITY, loss_at, win_at};

    #[test]
    fn a_score_meets_the_moved_window_just_as_its_handicapped_score_meets_the_first() {
        let near = |centre: i32| centre - 12..=centre + 12;
        let estimates = [-MAX_VALUE, 0, MAX_VALUE].into_iter().flat_map(near);
        let scores: Vec<_> = estimates.chain([-INFINITY, loss_at(4), win_at(5), INFINITY]).collect();
        let handicap = Handicap(7);
        for &alpha in &scores {
            for &beta in scores.iter().filter(|&&beta| beta > alpha) {
                let (low, high) = handicap.window(alpha, beta);
                assert!(low < high && (beta - alpha > 1 || high - low == 1));
                for &score in &scores {
                    let after = handicap.applied_to(score);
                    assert_eq!((score <= low, score >= high), (after <= alpha, after >= beta));
                }
            }
        }
        assert_eq!([20, win_at(5)].map(|score| handicap.applied_to(score)), [13, win_at(5)]);
    }
}
