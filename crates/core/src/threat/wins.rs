//! Wins that can be read off the threat sets without a search.

use super::lines::Lines;
use super::{Cell, LineClass, Position, RuleKind, Threat};
use fivefold_rules::Color;

/// A first move that wins whatever the opponent does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Win {
    pub cell: Cell,
    /// The five comes no later than this, counting the first move as 1.
    pub plies: usize,
}

impl<R: RuleKind> Position<R> {
    /// The quickest win of up to five plies that needs no search. Never wrong, but not complete.
    #[inline]
    pub fn static_win(&mut self) -> Option<Win> {
        let us = self.side();
        if self.has(us, Threat::Five) {
            return self.cells_with(us, Threat::Five).first().map(|cell| Win { cell, plies: 1 });
        }
        let may_win = self.has(us, Threat::WinningFour)
            || self.has(us, Threat::FourThree)
            || self.has(us, Threat::DoubleThree);
        if !may_win || self.has(!us, Threat::Five) {
            return None;
        }
        self.winning_four(us).map(|cell| Win { cell, plies: 3 }).or_else(|| {
            self.winning_four_three(us)
                .or_else(|| self.winning_double_three(us))
                .map(|cell| Win { cell, plies: 5 })
        })
    }

    fn winning_four(&mut self, us: Color) -> Option<Cell> {
        if !self.has(us, Threat::WinningFour) {
            return None;
        }
        self.cells_with(us, Threat::WinningFour).cells().find(|&cell| !self.is_foul(cell, us))
    }

    fn winning_four_three(&mut self, us: Color) -> Option<Cell> {
        if !self.has(us, Threat::FourThree) {
            return None;
        }
        self.cells_with(us, Threat::FourThree).cells().find(|&cell| self.four_three_wins(cell, us))
    }

    /// With no four to interpose, the opponent can stop only one of the threes.
    fn winning_double_three(&self, us: Color) -> Option<Cell> {
        let wins = self.has(us, Threat::DoubleThree) && !R::has_fouls(us) && !self.can_make_four(!us);
        wins.then(|| self.cells_with(us, Threat::DoubleThree).first())?
    }

    /// Whether no block of the four gains a tempo, and the three can then become an open four.
    pub(super) fn four_three_wins(&mut self, cell: Cell, attacker: Color) -> bool {
        let classes = self.classes(cell, attacker);
        let Some(four) = classes.directions(LineClass::is_four).next() else { return false };
        if R::has_fouls(attacker) && classes.has_two_open_threes() {
            return false;
        }
        self.lines.blocks(cell, four, attacker).all(|block| {
            let gains_tempo =
                self.classes(block, !attacker).directions(|class| class >= LineClass::Four).next().is_some();
            !gains_tempo
                && (!R::has_fouls(attacker)
                    || self.lines.after_exchange(cell, block, attacker, |lines| {
                        lines.sure_extensions(cell, attacker).next().is_some()
                    }))
        })
    }
}

impl<R: RuleKind> Lines<R> {
    /// Asks `question` with the attacker's four and its block on the board.
    pub(super) fn after_exchange<T>(
        &mut self,
        four: Cell,
        block: Cell,
        attacker: Color,
        question: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.supposing(four, attacker, |lines| lines.supposing(block, !attacker, question))
    }

    /// Whether `cell` makes a winning four that no stone off its lines can turn into a foul.
    pub(super) fn is_sure_winning_four(&self, cell: Cell, attacker: Color) -> bool {
        !R::has_fouls(attacker) || {
            let classes = self.classes(cell, attacker);
            self.threat(classes, attacker) == Threat::WinningFour && !classes.has_two_open_threes()
        }
    }

    /// The sure open fours that grow from the open threes through the attacker's stone on `cell`.
    pub(super) fn sure_extensions(&self, cell: Cell, attacker: Color) -> impl Iterator<Item = Cell> {
        self.classes(cell, attacker)
            .directions(LineClass::is_open_three)
            .flat_map(move |direction| self.extensions(cell, direction, attacker))
            .filter(move |&extension| self.is_sure_winning_four(extension, attacker))
    }
}
