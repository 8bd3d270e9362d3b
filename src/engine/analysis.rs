use std::time::Duration;

use crate::game::Point;
use crate::search::{Score, SearchResult, Variation};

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
    /// The best line and any others that were asked for.
    pub(crate) lines: Vec<Variation>,
    /// Moves proven to lose.
    pub(crate) refuted: Vec<Point>,
}

impl Analysis {
    /// `findings` must hold a line.
    pub(crate) fn new(findings: SearchResult, time: Duration) -> Self {
        let SearchResult { lines, refuted, depth, deepest, nodes } = findings;
        let Variation { score, moves } = lines[0].clone();
        Self {
            best: moves[0],
            score,
            line: moves,
            depth,
            selective_depth: deepest,
            nodes,
            time,
            lines,
            refuted,
        }
    }
}
