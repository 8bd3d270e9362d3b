//! What a caller allows a search, and how clocks become a budget for one move.

use std::time::Duration;

use crate::clock::Instant;
use crate::game::Game;
use crate::search::{Budget, MAX_DEPTH};

/// The limits of one search; the first that is reached ends it. With none, it takes one second.
///
/// A search with a node or depth limit starts afresh, so that it gives the same result every time
/// unless a clock ends it first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    move_time: Option<Duration>,
    time_left: Option<Duration>,
    increment: Duration,
    depth: Option<u32>,
    nodes: Option<u64>,
    remember: bool,
    until_proven: bool,
    /// What the host adds to the time of each move.
    pub(crate) lag: Duration,
    /// When the clocks began to run, if before the search.
    pub(crate) started: Option<Instant>,
}

const DEFAULT_TIME: Duration = Duration::from_secs(1);
const LEAST_LAG: Duration = Duration::from_millis(3);
/// Hosts ask for an endless search with a turn limit of this or more.
const ENDLESS: Duration = Duration::from_secs(2000);
/// Longer times count as this, which keeps the arithmetic in range.
const LONGEST: Duration = Duration::from_secs(1 << 30);
/// An ordinary move takes one part in this many of the clock. Most games are decided early.
const MOVES_TO_PLAN_FOR: u32 = 14;

impl Limits {
    /// No limit yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Answer within `time`.
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time.min(LONGEST)), ..self }
    }

    /// Make `left` last for the rest of the game, with `increment` added after each move.
    pub fn clock(self, left: Duration, increment: Duration) -> Self {
        Self { time_left: Some(left.min(LONGEST)), increment: increment.min(LONGEST), ..self }
    }

    /// Search no deeper than `plies`.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies.clamp(1, MAX_DEPTH)), ..self }
    }

    /// Enter no more than `count` positions.
    pub fn nodes(self, count: u64) -> Self {
        Self { nodes: Some(count.max(1)), ..self }
    }

    /// Keep what earlier searches learned, even under a node or depth limit.
    pub(crate) fn remembering(self) -> Self {
        Self { remember: true, ..self }
    }

    /// Lowers the node limit, and keeps the default time if that was the only limit.
    pub(super) fn at_most_nodes(self, count: u64) -> Self {
        Self {
            move_time: self.turn_time(),
            nodes: Some(self.nodes.map_or(count, |nodes| nodes.min(count))),
            ..self
        }
    }

    /// Stop at the first proof, and not at a forced move.
    pub(super) fn until_proven(self) -> Self {
        Self { until_proven: true, ..self }
    }

    /// Starts the clocks unless they are running, so that several searches share them.
    pub(super) fn starting_now(self) -> Self {
        Self { started: self.started.or_else(|| Some(Instant::now())), ..self }
    }

    /// The limits of a first search that leaves time for a second.
    pub(super) fn two_thirds(&self) -> Self {
        let part = |time: Option<Duration>| time.map(|time| time * 2 / 3);
        Self { move_time: part(self.turn_time()), time_left: part(self.time_left), ..self.clone() }
    }

    fn turn_time(&self) -> Option<Duration> {
        let is_unlimited = self.time_left.is_none() && !self.counts_work();
        self.move_time.or(is_unlimited.then_some(DEFAULT_TIME))
    }

    /// Whether the search is meant to run until it is interrupted.
    pub(crate) fn is_endless(&self) -> bool {
        self.move_time >= Some(ENDLESS) && self.time_left.is_none() && !self.counts_work()
    }

    fn counts_work(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    pub(crate) fn is_repeatable(&self) -> bool {
        self.counts_work() && !self.remember
    }

    pub(super) fn budget(&self, game: &Game, started: Instant) -> Budget {
        let turn = self.turn_time().map(less_reserve);
        let clock = self.time_left.map(|left| self.share_of_clock(left, game));
        let maximum = turn.into_iter().chain(clock.map(|(_, maximum)| maximum)).min();
        Budget {
            started,
            target: clock.map(|(target, _)| target),
            maximum,
            nodes: self.nodes.unwrap_or(u64::MAX),
            depth: self.depth.unwrap_or(MAX_DEPTH),
            until_proven: self.until_proven,
        }
    }

    /// The usual and the greatest time for this move.
    fn share_of_clock(&self, left: Duration, game: &Game) -> (Duration, Duration) {
        // Hosts charge for their own polling, so every move up to a full board has some time set aside.
        let moves_left = game.board().empty_points().count().div_ceil(2) as u32;
        let per_move = self.lag.max(LEAST_LAG);
        let spare = less_reserve(left).saturating_sub(per_move.saturating_sub(self.increment) * moves_left);
        // Under very short clocks the full reserve would leave nothing to think with.
        let spare = spare.max(less_reserve(left) / moves_left.max(4));
        let target = spare / MOVES_TO_PLAN_FOR.min(moves_left + 1) + self.increment * 3 / 4;
        (target, (target * 3).min(spare / 2))
    }
}

/// Leaves time to unwind the search, write the move and be scheduled.
fn less_reserve(time: Duration) -> Duration {
    let reserve = (Duration::from_millis(20) + time / 50).min(Duration::from_millis(250));
    time.saturating_sub(reserve).max(time / 3)
}
