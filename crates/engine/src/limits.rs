//! What a caller allows a search, and how clocks become a budget for one move.

use std::time::Duration;

use super::SolveOptions;
use fivefold_core::clock::Instant;
use fivefold_core::search::{Budget, MAX_DEPTH};
use fivefold_rules::Game;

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
    reuses_table: bool,
    until_proven: bool,
    is_for_play: bool,
    /// What a host adds to the time of each move, if a host keeps the clocks.
    host_lag: Option<Duration>,
    /// When the clocks began to run, if before the search.
    started: Option<Instant>,
}

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// Even with no host, a move takes this much beyond its search.
const LEAST_LAG: Duration = Duration::from_millis(3);
/// Hosts ask for an endless search with a turn limit of this or more.
const ENDLESS: Duration = Duration::from_secs(2000);
/// Longer times count as this, which keeps the arithmetic in range.
pub(super) const LONGEST: Duration = Duration::from_secs(1 << 30);
/// An ordinary move takes one part in this many of the clock on an empty board, where little is at stake yet.
const MOVES_TO_PLAN_FOR: u32 = 21;
/// That falls by one for this many stones, down to the least. Most games are decided soon after.
const STONES_FOR_A_MOVE_LESS: u32 = 3;
const LEAST_MOVES_TO_PLAN_FOR: u32 = 10;

impl Limits {
    /// No search goes deeper.
    pub const MAX_DEPTH: u32 = MAX_DEPTH;

    /// No limit yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Search until an [`Observer`](crate::Observer) says to stop, or nothing is left to find.
    pub fn infinite() -> Self {
        Self::new().move_time(Duration::MAX)
    }

    /// Search for `time` at most.
    pub fn move_time(self, time: Duration) -> Self {
        Self { move_time: Some(time.min(LONGEST)), ..self }
    }

    /// Make `left` last for the rest of the game, with `increment` added after each move.
    /// This implies [`Limits::for_play`].
    pub fn clock(self, left: Duration, increment: Duration) -> Self {
        Self { time_left: Some(left.min(LONGEST)), increment: increment.min(LONGEST), ..self.for_play() }
    }

    /// Only the move is wanted, so a forced one comes at once. [`Analysis::is_cut_short`](crate::Analysis::is_cut_short)
    /// then warns that its score was not searched for.
    pub fn for_play(self) -> Self {
        Self { is_for_play: true, ..self }
    }

    /// [`Limits::for_play`] under a time limit. Without one, nobody is waiting for the time saved.
    pub fn for_play_if_timed(self) -> Self {
        if self.turn_time().is_some() && !self.is_endless() { self.for_play() } else { self }
    }

    /// The score is wanted, even if a clock sets the time.
    pub fn for_analysis(self) -> Self {
        Self { is_for_play: false, ..self }
    }

    pub(super) fn is_for_play(&self) -> bool {
        self.is_for_play
    }

    /// Search to a nominal depth of `plies`. Narrow and sharp lines are followed further, and unlikely ones less far.
    pub fn depth(self, plies: u32) -> Self {
        Self { depth: Some(plies.clamp(1, MAX_DEPTH)), ..self }
    }

    /// Enter no more than `count` positions.
    pub fn nodes(self, count: u64) -> Self {
        Self { nodes: Some(count.max(1)), ..self }
    }

    pub(super) fn node_limit(&self) -> Option<u64> {
        self.nodes
    }

    /// Keep what earlier searches learned, even under a node or depth limit.
    pub fn reuse_table(self) -> Self {
        Self { reuses_table: true, ..self }
    }

    /// A host keeps the clocks, and adds `lag` to each move. Every time limit then has a reserve.
    pub fn for_host(self, lag: Duration) -> Self {
        Self { host_lag: Some(lag), ..self }
    }

    /// As given to [`Limits::for_host`].
    pub fn host_lag(&self) -> Duration {
        self.host_lag.unwrap_or_default()
    }

    /// The clocks have run since `started`. Several searches can so share them.
    pub fn started_at(self, started: Instant) -> Self {
        Self { started: Some(started), ..self }
    }

    /// When the clocks began to run; now, unless they run already.
    pub(super) fn start(&self) -> Instant {
        self.started.unwrap_or_else(Instant::now)
    }

    /// Lowers the node limit, and keeps the default time if that was the only limit.
    pub(super) fn at_most_nodes(self, count: u64) -> Self {
        Self {
            move_time: self.turn_time(),
            nodes: Some(self.nodes.map_or(count, |nodes| nodes.min(count))),
            ..self
        }
    }

    /// Stop at the first proof.
    pub(super) fn until_proven(self) -> Self {
        Self { until_proven: true, ..self }
    }

    /// The same time and nodes for the solver. It knows no depth, so for that it gets the `nodes` that one took.
    pub(super) fn for_solver(&self, game: &Game, nodes: u64) -> SolveOptions {
        let budget = self.budget(game, Instant::now());
        let nodes = self.nodes.or(self.depth.map(|_| nodes));
        let timed = budget.target.into_iter().chain(budget.maximum).min().into_iter();
        nodes.into_iter().fold(timed.fold(SolveOptions::new(), SolveOptions::time), SolveOptions::nodes)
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
    pub fn is_endless(&self) -> bool {
        self.move_time >= Some(ENDLESS) && self.time_left.is_none() && !self.counts_work()
    }

    fn counts_work(&self) -> bool {
        self.depth.is_some() || self.nodes.is_some()
    }

    /// Whether the search starts afresh, so that its result repeats.
    pub fn is_repeatable(&self) -> bool {
        self.counts_work() && !self.reuses_table
    }

    pub(super) fn budget(&self, game: &Game, started: Instant) -> Budget {
        let turn = self.turn_time().map(|time| self.less_reserve(time));
        let clock = self.time_left.map(|left| self.share_of_clock(left, game));
        let maximum = turn.into_iter().chain(clock.map(|(_, maximum)| maximum)).min();
        Budget {
            started,
            target: clock.map(|(target, _)| target),
            maximum,
            nodes: self.nodes.unwrap_or(u64::MAX),
            depth: self.depth.unwrap_or(MAX_DEPTH),
            until_proven: self.until_proven,
            saves_time: self.is_for_play,
        }
    }

    /// The usual and the greatest time for this move.
    fn share_of_clock(&self, left: Duration, game: &Game) -> (Duration, Duration) {
        // Hosts charge for their own polling, so every move up to a full board has some time set aside.
        let moves_left = game.board().empty_points().count().div_ceil(2) as u32;
        let per_move = self.host_lag().max(LEAST_LAG);
        let set_aside = per_move.saturating_sub(self.increment) * moves_left;
        let usable = self.less_reserve(left);
        let spare = usable.saturating_sub(set_aside);
        let fewer = game.stones().count() as u32 / STONES_FOR_A_MOVE_LESS;
        let planned = MOVES_TO_PLAN_FOR.saturating_sub(fewer).max(LEAST_MOVES_TO_PLAN_FOR);
        // Under very short clocks the full reserve would leave nothing to think with. It is then spent slowly.
        let least = usable / moves_left.max(4);
        let (spare, planned) = if spare < least { (least, MOVES_TO_PLAN_FOR) } else { (spare, planned) };
        let target = spare / planned.min(moves_left + 1) + self.increment * 3 / 4;
        let maximum = (target * 3).min(spare / 2);
        (target, maximum)
    }

    /// A host's clock runs on while the move is written and the host is scheduled, and it forfeits a late move.
    fn less_reserve(&self, time: Duration) -> Duration {
        if self.host_lag.is_none() {
            return time;
        }
        let reserve = (Duration::from_millis(20) + time / 50).min(Duration::from_millis(250));
        time.saturating_sub(reserve).max(time / 3)
    }
}
