//! What a search reports, and who listens.

use super::Score;
use crate::game::Point;

/// A first move with its score and its expected continuation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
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

pub trait Observer {
    /// Polled at least every few hundred nodes; true ends the search.
    fn interrupts(&mut self) -> bool;

    /// Told of each whole iteration; `result` gathers it.
    fn progress(&mut self, _result: &dyn Fn() -> SearchResult) {}
}

impl<F: FnMut() -> bool> Observer for F {
    fn interrupts(&mut self) -> bool {
        self()
    }
}
