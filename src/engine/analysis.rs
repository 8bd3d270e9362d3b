use std::time::Duration;

use crate::game::Point;
use crate::search::{Findings, Score};

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move to play.
    pub best: Point,
    /// How good the position is for the side that plays it.
    pub score: Score,
    /// The expected continuation, starting with `best`.
    pub line: Vec<Point>,
    /// The last depth that was searched in full, in plies.
    pub depth: u32,
    /// The length of the longest line looked at.
    pub selective_depth: u32,
    /// Positions entered.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
}

impl Analysis {
    /// The line of `findings` must hold a move.
    pub(super) fn new(findings: Findings, time: Duration) -> Self {
        let Findings { line, score, depth, deepest, nodes } = findings;
        Self { best: line[0], score, line, depth, selective_depth: deepest, nodes, time }
    }
}
