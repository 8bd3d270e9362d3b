//! The moves that answer the opponent's threats. A move outside them loses by force.

use super::lines::Lines;
use super::{Cell, CellSet, LineClass, Position, RuleKind, Threat};
use fivefold_rules::Color;

pub struct Defences {
    /// May hold fouls.
    pub cells: CellSet,
    /// Any other move lets the opponent make five within this many plies, that move included.
    pub plies: usize,
}

impl<R: RuleKind> Position<R> {
    /// The cells that stop every five that the opponent can make next; there must be one such five.
    #[inline]
    pub fn five_blocks(&self) -> [Option<Cell>; 2] {
        let them = !self.side();
        let fives = self.cells_with(them, Threat::Five);
        if !R::CARO {
            return [fives.first().filter(|_| self.count(them, Threat::Five) == 1), None];
        }
        let mut blocks = *self.empty_cells();
        fives.cells().for_each(|five| blocks &= &self.lines.spoilers(five, them, Threat::Five));
        let mut blocks = blocks.cells();
        [blocks.next(), blocks.next()]
    }

    /// [`Position::five_blocks`], less those that are fouls.
    #[inline]
    pub fn legal_blocks(&mut self) -> [Option<Cell>; 2] {
        self.five_blocks().map(|block| block.filter(|&block| !self.is_foul(block, self.side())))
    }

    /// Adds `cell`, and the empty cells of each line on which it makes a four for `color`.
    pub fn add_forcing_lines(&self, cell: Cell, color: Color, cells: &mut CellSet) {
        cells.insert(cell);
        for direction in self.classes(cell, color).directions(|class| class >= LineClass::Four) {
            cells.extend(
                self.words().empty_neighbours(cell, direction, R::REACH).map(|(neighbour, _)| neighbour),
            );
        }
    }

    /// Adds the cells where a stone of `color` would make a four, or another four, of its stone on `block`.
    pub fn add_four_makers(&self, block: Cell, color: Color, cells: &mut CellSet) {
        self.add_forcing_lines(block, color, cells);
        self.lines.add_four_makers(block, color, cells);
    }

    /// Whether the opponent has a point for a winning four or a four-three. Nearly always that is a real threat.
    #[inline]
    pub fn is_pressed(&self) -> bool {
        self.has(!self.side(), Threat::WinningFour) || self.has(!self.side(), Threat::FourThree)
    }

    /// The answers to winning fours and four-threes, or `None` if there are none to answer.
    /// Neither side may be able to make five.
    pub fn defences(&mut self) -> Option<Defences> {
        let us = self.side();
        let them = !self.side();
        if !self.is_pressed() {
            return None;
        }
        let mut cells = *self.empty_cells();
        let mut plies = None;
        for cell in self.cells_with(them, Threat::WinningFour).cells() {
            if self.lines.is_sure_winning_four(cell, them) {
                cells &= &self.lines.spoilers(cell, them, Threat::WinningFour);
                plies = Some(4);
            }
        }
        if plies.is_none() {
            for cell in self.cells_with(them, Threat::FourThree).cells() {
                if self.four_three_wins(cell, them) {
                    cells &= &self.lines.four_three_spoilers(cell, them);
                    plies = Some(6);
                }
            }
        }
        for four in Threat::FOURS {
            cells |= self.cells_with(us, four);
        }
        plies.map(|plies| Defences { cells, plies })
    }
}

impl<R: RuleKind> Lines<R> {
    /// The cells where a defending stone leaves the attacker less than `threat` on `cell`.
    fn spoilers(&self, cell: Cell, attacker: Color, threat: Threat) -> CellSet {
        let classes = self.classes(cell, attacker);
        let mut spoilers = CellSet::of(cell);
        for direction in classes.directions(|class| class >= LineClass::Four) {
            let spoils = |class| self.threat(classes.with(direction, class), attacker) < threat;
            spoilers.extend(self.cells_making((cell, direction, attacker), !attacker, spoils));
        }
        spoilers
    }

    /// The cells that stop the four, stop the three, or make a four of the block.
    fn four_three_spoilers(&mut self, cell: Cell, attacker: Color) -> CellSet {
        let mut spoilers = CellSet::of(cell);
        for four in self.classes(cell, attacker).directions(LineClass::is_four) {
            if R::CARO {
                // Closing one end of the five to come adds a block at its other end.
                spoilers.extend(
                    self.words.empty_neighbours(cell, four, R::REACH).map(|(neighbour, _)| neighbour),
                );
            }
            for block in self.blocks(cell, four, attacker) {
                spoilers.insert(block);
                self.after_exchange(cell, block, attacker, |lines| {
                    lines.add_four_makers(block, !attacker, &mut spoilers);
                    lines.add_three_stoppers(cell, attacker, &mut spoilers);
                });
            }
        }
        spoilers
    }

    fn add_four_makers(&self, block: Cell, defender: Color, cells: &mut CellSet) {
        for direction in self.classes(block, defender).directions(|class| class >= LineClass::Three) {
            cells.extend(self.cells_making((block, direction, defender), defender, LineClass::is_four));
        }
    }

    fn add_three_stoppers(&self, cell: Cell, attacker: Color, cells: &mut CellSet) {
        let each = self
            .sure_extensions(cell, attacker)
            .map(|four| self.spoilers(four, attacker, Threat::WinningFour));
        let common = each.reduce(|mut common, spoilers| {
            common &= &spoilers;
            common
        });
        *cells |= &common.unwrap_or_default();
    }
}
