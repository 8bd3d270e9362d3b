//! Renju fouls. The tables settle overlines and double fours; only a double three needs thought.

use super::code::Classes;
use super::lines::Lines;
use super::{Cell, LineClass, Position, RuleKind, Threat};
use fivefold_rules::Color;

impl<R: RuleKind> Position<R> {
    /// Whether `cell` is legal only because a three is false, which a stone far away could change.
    pub fn might_become_foul(&self, cell: Cell, color: Color) -> bool {
        R::has_fouls(color) && self.classes(cell, color).has_two_open_threes()
    }

    /// Whether the empty `cell` is forbidden to `color`.
    #[inline]
    pub fn is_foul(&mut self, cell: Cell, color: Color) -> bool {
        R::has_fouls(color) && self.lines.is_foul(cell, self.classes(cell, color), self.threat(cell, color))
    }
}

impl<R: RuleKind> Lines<R> {
    #[inline]
    pub(super) fn is_foul_for_black(&mut self, cell: Cell) -> bool {
        let classes = self.classes(cell, Color::Black);
        self.is_foul(cell, classes, self.threat(classes, Color::Black))
    }

    #[inline]
    pub(super) fn is_foul(&mut self, cell: Cell, classes: Classes, threat: Threat) -> bool {
        match threat {
            Threat::Foul => true,
            Threat::None | Threat::Five => false,
            _ => classes.has_two_open_threes() && self.has_two_real_threes(cell, classes),
        }
    }

    fn has_two_real_threes(&mut self, cell: Cell, classes: Classes) -> bool {
        self.supposing(cell, Color::Black, |lines| {
            let mut real_threes = classes.directions(LineClass::is_open_three).filter(|&direction| {
                lines
                    .extensions(cell, direction, Color::Black)
                    .any(|extension| lines.is_legal_four(extension))
            });
            real_threes.nth(1).is_some()
        })
    }

    fn is_legal_four(&mut self, cell: Cell) -> bool {
        let classes = self.classes(cell, Color::Black);
        let threat = self.threat(classes, Color::Black);
        threat != Threat::Five && !self.is_foul(cell, classes, threat)
    }
}
