//! One node of the main search: settle it, probe the table, prune, try moves, store.

use arrayvec::ArrayVec;

use super::cutoffs::{guess, settles};
use super::handicap::Handicap;
use super::move_loop::{MoveLoop, Next};
use super::picker::Candidate;
use super::pruning::{Node, NodeKind};
use super::score::{INFINITY, LIKELY_LOSS, is_loss, is_proven, is_win, loss_at, win_at};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use super::{Depth, MAX_PLY, PLY};
use crate::eval::StaticEval;
use crate::threat::{Cell, CellSet, Defences, RuleKind, Threat};

impl<R: RuleKind> Searcher<'_, R> {
    /// The score for the side to move; a bound if it lies outside the window.
    pub(super) fn search(&mut self, alpha: i32, beta: i32, depth: Depth, kind: NodeKind) -> i32 {
        let ply = self.ply();
        self.plies[ply].line.clear();
        if let Some(win) = self.position.static_win() {
            self.end_line(win.cell);
            return win_at(ply + win.plies);
        }
        if self.stopped || self.position.empty_count() == 0 || ply + 1 >= MAX_PLY {
            return 0;
        }
        // No line from here can beat a quicker result that is already known.
        let alpha = alpha.max(loss_at(ply + 2));
        let beta = beta.min(win_at(ply + 3));
        if alpha >= beta {
            alpha
        } else if self.position.has(!self.position.side(), Threat::Five) {
            self.answer_four(alpha, beta, depth, kind)
        } else if depth <= 0 {
            self.quiescence(alpha, beta)
        } else {
            let node = Node::new(alpha, beta, depth, kind);
            if self.shared.claims.is_some() { self.shared_interior(node) } else { self.interior(node) }
        }
    }

    pub(super) fn interior(&mut self, mut node: Node) -> i32 {
        let ply = self.ply();
        let key = self.position.key();
        let params = self.shared.params;
        self.shared.table.shortlists.prefetch(key);
        let mut entry = self.shared.table.probe(key, ply);
        if let Some(entry) =
            entry.filter(|entry| node.kind != NodeKind::Pv && settles(entry, node.beta, node.depth))
        {
            return entry.score;
        }
        let defences = self.position.defences();
        if let Some(lost) = defences.as_ref().filter(|defences| defences.cells.first().is_none()) {
            return loss_at(ply + lost.plies);
        }
        let mut eval = entry.map_or_else(|| self.evaluate(), |entry| entry.eval);
        self.plies[ply + 2].killer = Cell::NONE;
        node.threatened = defences.is_some();
        node.table_move = entry.map_or(Cell::NONE, |entry| entry.best);
        if let Some(score) = self.prune_node(&mut node, eval, entry) {
            return score;
        }
        let cells = self.cells_to_try(defences.as_ref());
        if let Some(refined) = self.prepare_moves(&cells, node.threatened, eval) {
            eval = refined;
            entry = entry.map(|entry| self.revise(entry, eval));
            if let Some(score) = self.prune_node(&mut node, eval, entry) {
                return score;
            }
        }
        node.spread = self.plies[ply].shortlist.spread();
        node.cost = node.common_cost(params, eval, guess(eval, entry), defences.as_ref());
        let asked_depth = node.depth;
        if node.table_move == Cell::NONE && node.depth >= 3 * PLY {
            node.depth -= params.no_table_move_reduction.min(node.depth - PLY);
        }
        let extension = match self.test_singularity(&node, entry, defences.as_ref()) {
            _ if self.stopped => return 0,
            Singularity::OthersFailHigh(score) => return score,
            Singularity::Singular => params.singular_extension,
            Singularity::Ordinary => 0,
        };
        let (score, best) = self.try_moves(node, defences.as_ref(), extension);
        if !self.stopped {
            let bound = match best {
                _ if score >= node.beta => Bound::Lower,
                Cell::NONE => Bound::Upper,
                _ => Bound::Exact,
            };
            // The next thread to come asks for the same depth, and must not search the node again.
            let depth = if self.shared.claims.is_some() { asked_depth } else { node.depth };
            self.store(score, eval, depth, bound, best);
        }
        score
    }

    fn cells_to_try(&mut self, defences: Option<&Defences>) -> CellSet {
        defences.map_or_else(|| self.position.near_cells(), |defences| defences.cells)
    }

    /// Gives this position's entry a better evaluation.
    fn revise(&self, entry: Entry, eval: StaticEval) -> Entry {
        let is_static = entry.depth == 0 && !is_proven(entry.score);
        let entry = Entry { eval, score: if is_static { eval.value } else { entry.score }, ..entry };
        self.shared.table.store(self.position.key(), self.ply(), entry);
        entry
    }

    /// Searches the other moves shallowly, to learn whether the table's move is the only good one.
    fn test_singularity(
        &mut self,
        node: &Node,
        entry: Option<Entry>,
        defences: Option<&Defences>,
    ) -> Singularity {
        let params = self.shared.params;
        let is_trusted = |entry: &Entry| {
            entry.best != Cell::NONE
                && entry.bounds(true)
                && !is_proven(entry.score)
                && entry.depth + 3 * PLY >= node.depth
        };
        let Some(entry) = entry.filter(|entry| node.depth >= params.singular_depth && is_trusted(entry))
        else {
            return Singularity::Ordinary;
        };
        let beta = entry.score - params.singular_margin * node.depth / PLY;
        let kind = if node.kind == NodeKind::Cut { NodeKind::Cut } else { NodeKind::All };
        let others =
            Node { alpha: beta - 1, beta, depth: node.depth / 2, kind, excluded: entry.best, ..*node };
        let score = self.try_moves(others, defences, 0).0;
        let ply = self.ply();
        self.plies[ply].line.clear();
        if score < beta {
            Singularity::Singular
        } else if beta >= node.beta && !is_loss(node.beta) {
            Singularity::OthersFailHigh(beta)
        } else {
            Singularity::Ordinary
        }
    }

    /// Returns the score, and the move that raised alpha if one did.
    fn try_moves(
        &mut self,
        mut node: Node,
        defences: Option<&Defences>,
        table_move_extension: Depth,
    ) -> (i32, Cell) {
        let ply = self.ply();
        let params = self.shared.params;
        let mut move_loop = MoveLoop::new(self.cells_to_try(defences), &node, params);
        let mut best_score = -INFINITY;
        let mut best = Cell::NONE;
        let mut tried = ArrayVec::<Cell, 16>::new();
        loop {
            let (candidate, count) = match move_loop.next(self, &node, is_loss(best_score)) {
                Next::Move(candidate, count) => (candidate, count),
                Next::Done => break,
                Next::GiveUp => return (LIKELY_LOSS, best),
            };
            let extension = if candidate.cell == node.table_move { table_move_extension } else { 0 };
            let score = self.search_with_handicap(&node, candidate, count, extension);
            if self.stopped {
                return (0, Cell::NONE);
            }
            best_score = best_score.max(score);
            if score > node.alpha {
                best = candidate.cell;
                if node.kind == NodeKind::Pv {
                    self.extend_line(best);
                }
                if score >= node.beta {
                    self.plies[ply].killer = best;
                    self.shared.history.record_cutoff(self.position.side(), best, &tried, node.depth);
                    break;
                }
                node.alpha = score;
                if node.depth > 3 * PLY {
                    node.depth -= params.alpha_raised_reduction;
                }
            }
            let _ = tried.try_push(candidate.cell);
        }
        if is_loss(best_score) && best_score < node.beta && defences.is_none() && node.excluded == Cell::NONE
        {
            best_score = best_score.max(self.try_pass(&node));
        }
        // With nothing better, a defender plays some other move and Black in renju a foul.
        (best_score.max(loss_at(ply + defences.map_or(2, |defences| defences.plies))), best)
    }

    fn search_with_handicap(
        &mut self,
        node: &Node,
        candidate: Candidate,
        count: i32,
        extension: Depth,
    ) -> i32 {
        // The candidate's own gap depends on the history, and a score must not.
        let gap = self.plies[self.ply()].shortlist.gap(candidate.cell);
        let handicap = Handicap::new(self.shared.params, gap, node.depth);
        let (alpha, beta) = handicap.window(node.alpha, node.beta);
        handicap.applied_to(self.search_move(&Node { alpha, beta, ..*node }, candidate, count, extension))
    }

    /// Searches the `count`th move: shallowly and with a null window first, unless it is the first.
    pub(super) fn search_move(
        &mut self,
        node: &Node,
        candidate: Candidate,
        count: i32,
        extension: Depth,
    ) -> i32 {
        let params = self.shared.params;
        let threat = self.position.threat(candidate.cell, self.position.side());
        let depth = node.depth_after(params, (candidate, count), threat, extension);
        let Node { alpha, beta, kind, .. } = *node;
        let reduced = if count == 1 {
            depth
        } else {
            (depth - node.reduction(params, count, candidate, threat)).max(depth.min(1))
        };
        let has_null_window = count > 1 || kind != NodeKind::Pv;
        // The answer to a four is neither evaluated nor pruned.
        if has_null_window
            && threat < Threat::Four
            && let Some(score) = self.refutation_in_table(candidate.cell, -alpha, reduced)
        {
            self.count_node();
            return -score;
        }
        let claim = self.claim(node, candidate.cell, count);
        self.after(candidate.cell, |next| {
            if count == 1 {
                return -next.search(-beta, -alpha, depth, kind.first_child());
            }
            let mut score = -next.search(-alpha - 1, -alpha, reduced, NodeKind::Cut);
            // A move that is searched again may well be the best, so other threads should join in.
            drop(claim);
            if score > alpha && reduced < depth && !is_win(score) {
                let kind = if kind == NodeKind::Cut { NodeKind::All } else { NodeKind::Cut };
                score = -next.search(-alpha - 1, -alpha, depth, kind);
            }
            if score > alpha && kind == NodeKind::Pv {
                let full = -next.search(-beta, -alpha, depth, NodeKind::Pv);
                // A proof stands even if the wider search prunes its way past it.
                score = if is_win(score) { score.max(full) } else { full };
            }
            score
        })
    }
}

enum Singularity {
    Ordinary,
    Singular,
    /// Another move also reaches this score, which is at least beta.
    OthersFailHigh(i32),
}
