//! The cells on which one more stone could change a four or a foul.

use super::lines::Lines;
use super::{Cell, CellSet, Direction, LineClass, Position, RuleKind, Threat};
use fivefold_rules::Color;

impl<R: RuleKind> Position<R> {
    /// Adds the cells where a defending stone could weaken the four or five of the side to move on `cell`.
    pub fn add_spoilers(&self, cell: Cell, cells: &mut CellSet) {
        let attacker = self.side();
        if R::CARO {
            // Closing one end of a five adds a block, and leaves the class as it was.
            return self.add_forcing_lines(cell, attacker, cells);
        }
        let classes = self.classes(cell, attacker);
        let needed = match self.threat(cell, attacker) {
            threat @ (Threat::Five | Threat::WinningFour) => threat,
            _ => Threat::Four,
        };
        cells.insert(cell);
        for direction in classes.directions(|class| class >= LineClass::Four) {
            let spoils = |class| self.lines.threat(classes.with(direction, class), attacker) < needed;
            cells.extend(self.lines.cells_making((cell, direction, attacker), !attacker, spoils));
        }
    }

    /// Adds the cells where a stone of `added` could change whether `cell` is a foul.
    pub fn add_foul_changers(&mut self, cell: Cell, added: Color, cells: &mut CellSet) {
        self.lines.add_foul_changers(cell, added, cells);
    }
}

impl<R: RuleKind> Lines<R> {
    /// Follows the test for a foul, which looks only at lines with an open three or more.
    fn add_foul_changers(&mut self, cell: Cell, added: Color, cells: &mut CellSet) {
        let classes = self.classes(cell, Color::Black);
        cells.insert(cell);
        for direction in Direction::ALL {
            let old = classes.get(direction);
            let matters = |new: LineClass| old.max(new) >= LineClass::OpenThree;
            cells.extend(self.cells_making((cell, direction, Color::Black), added, matters));
        }
        if classes.has_two_open_threes() {
            self.supposing(cell, Color::Black, |lines| {
                for direction in classes.directions(LineClass::is_open_three) {
                    for extension in lines.extensions(cell, direction, Color::Black) {
                        lines.add_foul_changers(extension, added, cells);
                    }
                }
            });
        }
    }
}
