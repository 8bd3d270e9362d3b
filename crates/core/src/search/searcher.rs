//! The state of one searching thread.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::claims::Claims;
use super::picker::MoveList;
use super::shortlists::Shortlist;
use super::table::{Bound, Entry};
use super::work_sharing::{FinishedNode, OpenNode};
use super::{Budget, Depth, History, MAX_PLY, Params, SearchResult, TranspositionTable};
use crate::clock::Instant;
use crate::eval::{EvalConfig, Evaluator, StaticEval};
use crate::threat::{Cell, Position, RuleKind};
use fivefold_rules::{Game, Rule, Size};

/// What a search borrows. Only the table and the claims are shared between threads.
pub struct Resources<'a> {
    pub table: &'a TranspositionTable,
    pub params: &'a Params,
    pub budget: &'a Budget,
    pub eval_config: &'a EvalConfig,
    pub history: &'a mut History,
    /// Polled at least every few hundred nodes.
    pub should_stop: &'a mut dyn FnMut() -> bool,
    /// Told of each whole iteration.
    pub on_depth: Option<&'a dyn Fn(SearchResult)>,
    /// `None` for a thread that searches alone.
    pub claims: Option<&'a Claims>,
}

pub(super) type Line = ArrayVec<Cell, MAX_PLY>;

/// What the search keeps for each ply of the current line.
#[derive(Default)]
pub(super) struct PlyState {
    pub eval: i32,
    pub killer: Cell,
    pub shortlist: Shortlist,
    pub moves: MoveList,
    pub line: Line,
    pub open_node: Option<OpenNode>,
}

/// Even with no time at all, a search takes enough nodes to see the plainest tactics.
const LEAST_NODES: u64 = 512;
/// It waits no longer than this for them. In a virtual machine, each fresh page of a large table can take
/// milliseconds.
const LONGEST_FOR_LEAST_NODES: Duration = Duration::from_millis(15);
/// Polls start close together, because the first nodes wait for the table's pages.
const POLL_INTERVALS: (u64, u64) = (2, 256);
/// Most subtrees are small, so a thread must soon learn that another has finished its node.
const LONGEST_POLL_INTERVAL_IN_A_TEAM: u64 = 16;

pub(super) struct Searcher<'a, R> {
    pub position: Position<R>,
    pub rule: Rule,
    pub size: Size,
    /// As [`Query::allows_passes`](super::Query::allows_passes).
    pub allows_passes: bool,
    pub evaluator: Evaluator,
    pub shared: Resources<'a>,
    pub plies: Vec<PlyState>,
    /// Positions visited, each time that one is.
    pub nodes: u64,
    pub deepest: usize,
    /// Once set, every score on the way back up is meaningless.
    pub stopped: bool,
    /// Where the search goes on, if it was stopped only to leave a node that another thread has finished.
    pub unwinding_to: Option<FinishedNode>,
    began: Instant,
    next_poll: u64,
}

impl<'a, R: RuleKind> Searcher<'a, R> {
    pub fn new(game: &Game, shared: Resources<'a>) -> Self {
        let position = Position::new(game);
        let evaluator = shared.eval_config.evaluator(&position, game.rule(), game.size());
        let mut plies = Vec::new();
        plies.resize_with(MAX_PLY + 1, PlyState::default);
        let next_poll = POLL_INTERVALS.0.min(shared.budget.nodes);
        Self {
            position,
            rule: game.rule(),
            size: game.size(),
            allows_passes: false,
            evaluator,
            shared,
            plies,
            nodes: 0,
            deepest: 0,
            stopped: false,
            unwinding_to: None,
            began: Instant::now(),
            next_poll,
        }
    }

    #[inline]
    pub fn ply(&self) -> usize {
        self.position.ply()
    }

    /// Runs `visit` in the position after `cell`.
    #[inline]
    pub fn after<T>(&mut self, cell: Cell, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.enter(cell);
        let result = visit(self);
        self.position.undo();
        self.evaluator.rewind(self.position.ply());
        result
    }

    fn enter(&mut self, cell: Cell) {
        self.shared.table.prefetch(self.position.key_after(cell));
        self.position.make(cell);
        self.deepest = self.deepest.max(self.ply());
        self.count_node();
    }

    #[inline]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_poll {
            self.poll();
        }
    }

    #[cold]
    fn poll(&mut self) {
        let budget = self.shared.budget;
        let longest =
            if self.shared.claims.is_some() { LONGEST_POLL_INTERVAL_IN_A_TEAM } else { POLL_INTERVALS.1 };
        self.next_poll = (self.nodes + (self.nodes / 32).clamp(POLL_INTERVALS.0, longest)).min(budget.nodes);
        let has_had_a_look = self.nodes >= LEAST_NODES || self.began.elapsed() >= LONGEST_FOR_LEAST_NODES;
        if self.nodes >= budget.nodes
            || (has_had_a_look && budget.is_out_of_time())
            || (self.shared.should_stop)()
        {
            (self.stopped, self.unwinding_to) = (true, None);
        } else if !self.stopped {
            self.unwinding_to = self.finished_elsewhere();
            self.stopped = self.unwinding_to.is_some();
        }
    }

    pub fn is_foul(&mut self, cell: Cell) -> bool {
        self.position.is_foul(cell, self.position.side())
    }

    pub fn evaluate(&mut self) -> StaticEval {
        self.evaluator.static_eval(&self.position)
    }

    /// Tells the table about this position.
    #[inline]
    pub fn store(&self, score: i32, eval: StaticEval, depth: Depth, bound: Bound, best: Cell) {
        let entry = Entry { best, score, eval, depth, bound, is_pressed: self.position.is_pressed() };
        self.shared.table.store(self.position.key(), self.ply(), entry);
    }

    /// Makes this ply's best line `cell`, followed by the next ply's.
    pub fn extend_line(&mut self, cell: Cell) {
        let ply = self.ply();
        if let [this, next, ..] = &mut self.plies[ply..] {
            this.line.clear();
            this.line.push(cell);
            this.line.extend(next.line.iter().copied());
        }
    }

    /// Makes this ply's best line just `cell`.
    pub fn end_line(&mut self, cell: Cell) {
        let ply = self.ply();
        self.plies[ply].line.clear();
        self.plies[ply].line.push(cell);
    }
}
