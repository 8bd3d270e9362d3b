//! How threads keep from doing each other's work: one puts off a move that another is searching (as in ABDADA),
//! and leaves a node as soon as another has finished it. A thread that searches alone does none of this.

use arrayvec::ArrayVec;

use super::claims::{Claim, Claims};
use super::cutoffs::settles;
use super::picker::Candidate;
use super::pruning::{Node, NodeKind};
use super::searcher::{Line, Searcher};
use super::table::{Bound, Entry};
use super::{Depth, MAX_PLY, PLY};
use crate::threat::{Cell, RuleKind, Threat};

/// Smaller subtrees are over before another thread could gain from knowing of them.
const LEAST_SHARED_DEPTH: Depth = 2 * PLY;

/// Moves that another thread was searching when their turn came, each with its place in the order.
#[derive(Default)]
pub(super) struct Postponed(ArrayVec<(Candidate, i32), 4>);

impl Postponed {
    /// Keeps the `count`th move for later if another thread has it.
    #[inline]
    pub fn keeps<R: RuleKind>(
        &mut self,
        searcher: &Searcher<R>,
        node: &Node,
        candidate: Candidate,
        count: i32,
    ) -> bool {
        searcher.claims_for(node, count).is_some()
            && searcher.is_taken(candidate.cell)
            && self.0.try_push((candidate, count)).is_ok()
    }

    /// A move that the other thread has let go of, since it may end the node; `at_last`, any move.
    #[inline]
    pub fn take<R: RuleKind>(&mut self, searcher: &Searcher<R>, at_last: bool) -> Option<(Candidate, i32)> {
        let free = self.0.iter().position(|(candidate, _)| !searcher.is_taken(candidate.cell));
        self.0.pop_at(free.or(at_last.then_some(0))?)
    }
}

/// A node on the current line, with its window and depth.
#[derive(Clone, Copy)]
pub(super) struct OpenNode {
    key: u64,
    alpha: i32,
    beta: i32,
    depth: Depth,
}

impl OpenNode {
    /// Unlike a lone thread, these trust the table on the principal variation too, or each would search it.
    fn is_settled_by(&self, entry: &Entry) -> bool {
        if self.alpha < entry.score && entry.score < self.beta {
            // Here even a proof needs the depth, since a deeper search may find a quicker one.
            entry.bound == Bound::Exact && entry.depth >= self.depth
        } else {
            settles(entry, self.beta, self.depth)
        }
    }
}

/// A node on the current line that another thread has finished.
#[derive(Clone, Copy)]
pub(super) struct FinishedNode {
    ply: usize,
    score: i32,
}

impl<'a, R: RuleKind> Searcher<'a, R> {
    /// [`Searcher::interior`] for one thread among several.
    pub(super) fn shared_interior(&mut self, node: Node) -> i32 {
        let ply = self.ply();
        let Node { alpha, beta, depth, .. } = node;
        let open_node = OpenNode { key: self.position.key(), alpha, beta, depth };
        let known = if node.kind == NodeKind::Pv { self.probe_finished(&open_node, ply) } else { None };
        let finished = if let Some(finished) = known {
            finished
        } else {
            self.plies[ply].open_node = (depth >= LEAST_SHARED_DEPTH).then_some(open_node);
            let score = self.interior(node);
            self.plies[ply].open_node = None;
            let Some(finished) = self.unwinding_to.take_if(|finished| finished.ply == ply) else {
                return score;
            };
            self.stopped = false;
            finished
        };
        if node.kind == NodeKind::Pv {
            self.plies[ply].line = self.line_from_table();
        }
        finished.score
    }

    /// The outermost node on the current line that no longer needs a search.
    pub(super) fn finished_elsewhere(&self) -> Option<FinishedNode> {
        self.shared.claims?;
        let mut plies = self.plies[..self.ply()].iter().enumerate();
        plies.find_map(|(ply, state)| self.probe_finished(state.open_node.as_ref()?, ply))
    }

    fn probe_finished(&self, open_node: &OpenNode, ply: usize) -> Option<FinishedNode> {
        let entry = self.shared.table.probe(open_node.key, ply)?;
        open_node.is_settled_by(&entry).then_some(FinishedNode { ply, score: entry.score })
    }

    /// Tells the other threads to put off the `count`th move of `node`, if that is worth it.
    #[inline]
    pub(super) fn claim(&self, node: &Node, cell: Cell, count: i32) -> Option<Claim<'a>> {
        self.claims_for(node, count)?.take(self.position.key_after(cell))
    }

    /// All threads search the moves that are likely to end the node, and share out the rest.
    #[inline]
    fn claims_for(&self, node: &Node, count: i32) -> Option<&'a Claims> {
        let searched_together = match node.kind {
            NodeKind::Cut => 3,
            NodeKind::Pv => 1,
            NodeKind::All => 0,
        };
        self.shared.claims.filter(|_| node.depth >= LEAST_SHARED_DEPTH && count > searched_together)
    }

    fn is_taken(&self, cell: Cell) -> bool {
        self.shared.claims.is_some_and(|claims| claims.is_taken(self.position.key_after(cell)))
    }

    /// The best line from here, as far as the table knows it.
    fn line_from_table(&mut self) -> Line {
        let mut line = Line::new();
        while self.ply() + 2 < MAX_PLY
            && let Some(cell) = self.table_move()
        {
            line.push(cell);
            self.position.make(cell);
        }
        let last = self.position.static_win().map(|win| win.cell);
        line.iter().for_each(|_| self.position.undo());
        line.extend(last);
        line
    }

    /// `None` where the search would end a line.
    fn table_move(&mut self) -> Option<Cell> {
        let position = &mut self.position;
        if position.static_win().is_some() {
            return None;
        }
        let stored = self.shared.table.probe(position.key(), position.ply()).map(|entry| entry.best);
        let stored = stored.filter(|&cell| position.empty_cells().contains(cell));
        let has_four = position.has(!position.side(), Threat::Five);
        stored.or_else(|| has_four.then(|| position.legal_blocks().into_iter().flatten().next())?)
    }
}
