//! Nodes at which a four must be blocked. They cost no evaluation, and get some depth back.

use super::Depth;
use super::cutoffs::settles;
use super::pruning::NodeKind;
use super::score::{is_loss, loss_at};
use super::searcher::Searcher;
use super::table::Bound;
use crate::eval::{RatedMove, StaticEval};
use crate::threat::{Cell, RuleKind};

impl<R: RuleKind> Searcher<'_, R> {
    pub(super) fn answer_four(&mut self, alpha: i32, beta: i32, depth: Depth, kind: NodeKind) -> i32 {
        let ply = self.ply();
        self.plies[ply].eval = -self.plies[ply - 1].eval;
        match self.position.legal_blocks() {
            [Some(first), Some(second)] => self.choose_block([first, second], alpha, beta, depth, kind),
            [Some(block), None] | [None, Some(block)] => {
                let depth = extended(depth, self.shared.params.four_extension);
                let score = -self.after(block, |next| next.search(-beta, -alpha, depth, kind.first_child()));
                self.extend_line(block);
                score
            }
            [None, None] => loss_at(ply + 2),
        }
    }

    /// In caro a four can also be stopped by closing the five that it would make.
    fn choose_block(
        &mut self,
        blocks: [Cell; 2],
        alpha: i32,
        beta: i32,
        depth: Depth,
        kind: NodeKind,
    ) -> i32 {
        let ply = self.ply();
        let key = self.position.key();
        let params = self.shared.params;
        let entry = self.shared.table.probe(key, ply);
        if let Some(entry) = entry.filter(|entry| kind != NodeKind::Pv && settles(entry, beta, depth)) {
            return entry.score;
        }
        let [mut best, other] = self.likelier_first(blocks, entry.map_or(Cell::NONE, |entry| entry.best));
        let full = extended(depth, params.two_block_extension);
        let mut score = -self.after(best, |next| next.search(-beta, -alpha, full, kind.first_child()));
        self.extend_line(best);
        if score < beta && !self.stopped {
            let reduction = if is_loss(score) { 0 } else { params.second_block_reduction };
            let floor = alpha.max(score);
            let reduced = (full - reduction).max(full.min(1));
            let other_score = self.after(other, |next| {
                let glance =
                    (reduced < full).then(|| -next.search(-floor - 1, -floor, reduced, NodeKind::Cut));
                let failed_low = glance.filter(|&glance| glance <= floor);
                failed_low.unwrap_or_else(|| -next.search(-beta, -floor, full, kind.first_child()))
            });
            if other_score > score {
                (best, score) = (other, other_score);
                self.extend_line(best);
            }
        }
        if !self.stopped {
            let (best, bound) = match score {
                _ if score >= beta => (best, Bound::Lower),
                _ if score > alpha => (best, Bound::Exact),
                _ => (Cell::NONE, Bound::Upper),
            };
            self.store(score, StaticEval::typical(self.plies[ply].eval), depth, bound, best);
        }
        score
    }

    fn likelier_first(&self, [first, second]: [Cell; 2], table_move: Cell) -> [Cell; 2] {
        let prefers_second = table_move == second
            || (table_move != first && {
                let mut rated = [first, second].map(|cell| RatedMove::new(cell, 0));
                self.evaluator.rate_blocks(&self.position, &mut rated);
                let side = self.position.side();
                let weight = self.shared.params.history_weight;
                let prior =
                    |rated: RatedMove| rated.prior() + self.shared.history.bonus(side, rated.cell(), weight);
                prior(rated[1]) > prior(rated[0])
            });
        if prefers_second { [second, first] } else { [first, second] }
    }
}

/// In quiescence nothing is given back.
fn extended(depth: Depth, extension: Depth) -> Depth {
    if depth > 0 { depth + extension } else { depth }
}
