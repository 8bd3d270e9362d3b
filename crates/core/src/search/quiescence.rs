//! The leaves: stand on the evaluation, unless continuous fours (a VCF) win.

use super::MAX_PLY;
use super::cutoffs::settles;
use super::score::{is_win, win_at};
use super::searcher::Searcher;
use super::table::{Bound, Entry};
use crate::eval::StaticEval;
use crate::threat::{Cell, RuleKind, Threat};
use fivefold_rules::Color;

impl<R: RuleKind> Searcher<'_, R> {
    /// The side to move has no static win and no four to answer.
    pub(super) fn quiescence(&mut self, alpha: i32, beta: i32) -> i32 {
        let entry = self.shared.table.probe(self.position.key(), self.ply());
        if let Some(entry) = entry.filter(|entry| beta - alpha == 1 && settles(entry, beta, 0)) {
            return entry.score;
        }
        let eval = entry.map_or_else(|| self.evaluate(), |entry| entry.eval);
        if eval.value < beta {
            return self.search_fours(eval, entry);
        }
        if entry.is_none() {
            self.store(eval.value, eval, 0, Bound::Lower, Cell::NONE);
        }
        eval.value
    }

    /// The score of a win by fours, or else the static value.
    pub(super) fn search_fours(&mut self, eval: StaticEval, entry: Option<Entry>) -> i32 {
        if entry.is_some_and(|entry| entry.bounds(false) && !is_win(entry.score)) {
            return eval.value;
        }
        let give_up_at = self.nodes + self.shared.params.vcf_nodes as u64;
        let Some((cell, plies)) = self.attack_with_fours(Cell::NONE, give_up_at) else {
            if !self.stopped && entry.is_none_or(|entry| entry.depth == 0) {
                self.store(eval.value, eval, 0, Bound::Exact, Cell::NONE);
            }
            return eval.value;
        };
        self.end_line(cell);
        self.store(win_at(plies), eval, 0, Bound::Lower, cell);
        win_at(plies)
    }

    /// A four that wins, and the ply of the five. After the first, each must build on the `last`.
    fn attack_with_fours(&mut self, last: Cell, give_up_at: u64) -> Option<(Cell, usize)> {
        let us = self.position.side();
        // A four that builds nothing wins only if its block is a foul.
        let may_trap = R::RENJU
            && us == Color::White
            && (self.position.has(!us, Threat::Foul) || self.position.has(!us, Threat::DoubleThree));
        for &threat in &Threat::FOURS[1..3 + usize::from(may_trap)] {
            if !self.position.has(us, threat) {
                continue;
            }
            for cell in self.position.cells_with(us, threat).cells() {
                if (last == Cell::NONE || cell.shares_a_five_with(last))
                    && let Some(plies) = self.try_four(cell, give_up_at)
                {
                    return Some((cell, plies));
                }
            }
        }
        None
    }

    /// The ply of the five, if the four on `cell` wins against every block.
    fn try_four(&mut self, cell: Cell, give_up_at: u64) -> Option<usize> {
        if self.nodes >= give_up_at || self.stopped || self.ply() + 2 >= MAX_PLY || self.is_foul(cell) {
            return None;
        }
        self.after(cell, |defender| {
            let mut longest = defender.ply() + 2;
            for block in defender.position.legal_blocks().into_iter().flatten() {
                if defender.stopped {
                    return None;
                }

                longest =
                    longest.max(defender.after(block, |attacker| attacker.resume_fours(cell, give_up_at))?);
            }
            Some(longest)
        })
    }

    fn resume_fours(&mut self, last: Cell, give_up_at: u64) -> Option<usize> {
        if let Some(win) = self.position.static_win() {
            return Some(self.ply() + win.plies);
        }
        let us = self.position.side();
        if !self.position.has(!us, Threat::Five) {
            return self.attack_with_fours(last, give_up_at).map(|(_, plies)| plies);
        }
        // The block made a four; the attack goes on only if our own block is one too.
        let mut blocks = self.position.five_blocks().into_iter().flatten();
        let block = blocks.find(|&block| self.position.threat(block, us) >= Threat::Four)?;
        self.try_four(block, give_up_at)
    }
}
