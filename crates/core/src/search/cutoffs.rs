//! The ways to answer for a node without searching its moves: from the table, or from its evaluation.

use super::pruning::{Node, NodeKind, futility_margin};
use super::score::{is_proven, is_win};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::{Depth, PLY};
use crate::eval::StaticEval;
use crate::threat::{Cell, RuleKind};

/// Two ways to a position rarely cost quite the same depth, and two threads reduce a move each by its own history.
/// Without this allowance, the visit that asks for a sliver more would search the whole subtree again.
const DEPTH_TOLERANCE: Depth = PLY / 2;

/// Whether a table entry answers a null-window search. A proof holds at any depth.
pub(super) fn settles(entry: &Entry, beta: i32, depth: Depth) -> bool {
    let fails_high = entry.score >= beta;
    // A leaf never stands for a search.
    let enough = (depth - DEPTH_TOLERANCE).max(depth.min(1));
    (entry.bounds(fails_high) && entry.depth >= enough) || entry.proves(fails_high)
}

/// The evaluation, unless the table knows better.
pub(super) fn guess(eval: StaticEval, entry: Option<Entry>) -> i32 {
    entry.map_or(eval.value, |entry| entry.guess())
}

impl<R: RuleKind> Searcher<'_, R> {
    /// Takes note of a node's evaluation, and cuts the node if that lies far outside the window.
    pub(super) fn prune_node(
        &mut self,
        node: &mut Node,
        eval: StaticEval,
        entry: Option<Entry>,
    ) -> Option<i32> {
        let ply = self.ply();
        self.plies[ply].eval = eval.value;
        node.improving = self.is_improving(ply, eval.value);
        if node.kind == NodeKind::Pv || is_proven(node.beta) {
            return None;
        }
        let guess = guess(eval, entry);
        let margin =
            futility_margin(self.shared.params, eval, node.depth, node.improving, self.position.is_pressed());
        if guess - margin >= node.beta {
            if entry.is_none() {
                self.store(eval.value, eval, 0, Bound::None, Cell::NONE);
            }
            return Some(guess);
        }
        (guess + node.razor_margin(self.shared.params, eval) <= node.alpha).then(|| {
            match self.search_fours(eval, entry) {
                score if is_win(score) => score,
                _ => guess,
            }
        })
    }

    /// The score with which the position after `cell` would fail high at once, on its table entry alone.
    /// That is so for a quarter of all nodes, and spares making the move.
    #[inline]
    pub(super) fn refutation_in_table(&self, cell: Cell, beta: i32, depth: Depth) -> Option<i32> {
        let ply = self.ply() + 1;
        let entry = self.shared.table.probe(self.position.key_after(cell), ply)?;
        if settles(&entry, beta, depth) {
            return (entry.score >= beta).then_some(entry.score);
        }
        let is_improving = self.is_improving(ply, entry.eval.value);
        let margin = futility_margin(self.shared.params, entry.eval, depth, is_improving, entry.is_pressed);
        let is_futile = !is_proven(beta) && entry.guess() - margin >= beta;
        is_futile.then_some(entry.guess())
    }

    fn is_improving(&self, ply: usize, eval: i32) -> bool {
        ply < 2 || eval > self.plies[ply - 2].eval
    }
}
