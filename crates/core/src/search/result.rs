//! What a search reports.

use super::Score;
use fivefold_rules::Point;

/// A first move with its score and its expected continuation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variation {
    /// For the side that plays the first move.
    pub score: Score,
    /// The moves of both sides in turn; never empty.
    pub moves: Vec<Point>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SearchResult {
    /// Best first. Empty if every move is a foul.
    pub lines: Vec<Variation>,
    /// Moves proven to lose.
    pub refuted: Vec<Point>,
    pub depth: u32,
    pub deepest: u32,
    pub nodes: u64,
    /// The move was forced, and [`Budget::saves_time`](super::Budget::saves_time) ended the search.
    pub is_cut_short: bool,
}
