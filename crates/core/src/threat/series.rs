//! The light move of a search of fours: a four and its block go on the lines alone.
//!
//! Making both would update eighty cells, and such a search asks about a handful.

use arrayvec::ArrayVec;

use super::code::Classes;
use super::lines::Lines;
use super::position::stone_key;
use super::{Cell, Direction, LineClass, Position, RuleKind, Threat};
use fivefold_rules::Color;

/// A cell on which the attacker makes a four on some line. It may be a foul.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Four {
    pub cell: Cell,
    pub threat: Threat,
    classes: Classes,
}

impl Four {
    /// What it makes on its second best line.
    pub fn second_best_line(self) -> LineClass {
        self.classes.second_best()
    }
}

/// The answers to one four: two only in caro.
pub type Blocks = ArrayVec<Cell, 2>;

/// A position after some fours and their blocks, with the attacker to move. It cannot make five.
pub struct Series<'a, R> {
    lines: &'a mut Lines<R>,
    attacker: Color,
    key: u64,
    /// The fours of every position on the way. Those of this one start at `first`.
    fours: &'a mut Vec<Four>,
    first: usize,
    /// The only moves, if the defender has a four.
    forced: Option<Blocks>,
}

impl<R: RuleKind> Position<R> {
    /// Starts a series for the side to move, which must not be able to make five. `fours` is room to work in.
    pub fn series<'a>(&'a mut self, fours: &'a mut Vec<Four>) -> Series<'a, R> {
        let attacker = self.side();
        fours.clear();
        // A block can turn a double four, which is a foul, into a single one.
        for threat in Threat::FOURS.into_iter().chain([Threat::Foul]) {
            if self.has(attacker, threat) {
                let four = |cell| Four { cell, threat, classes: self.classes(cell, attacker) };
                fours.extend(self.cells_with(attacker, threat).cells().map(four));
            }
        }
        let is_forced = self.has(!attacker, Threat::Five);
        let forced = is_forced.then(|| self.five_blocks().into_iter().flatten().collect());
        Series { key: self.key(), lines: &mut self.lines, attacker, fours, first: 0, forced }
    }
}

impl<R: RuleKind> Series<'_, R> {
    /// The fours that leave the defender no five. Some double threes among them may be fouls.
    #[inline]
    pub fn fours(&self) -> impl Iterator<Item = Four> {
        let is_allowed = |cell| self.forced.as_ref().is_none_or(|forced| forced.contains(&cell));
        let fours = self.fours[self.first..].iter().copied();
        fours.filter(move |four| four.threat >= Threat::Four && is_allowed(four.cell))
    }

    pub fn is_forced(&self) -> bool {
        self.forced.is_some()
    }

    /// Whether the defender has fouls.
    fn may_trap(&self) -> bool {
        R::has_fouls(!self.attacker)
    }

    /// Stands for the position after `four`.
    pub fn key_after(&self, four: Four) -> u64 {
        self.key ^ stone_key(four.cell, self.attacker)
    }

    #[inline]
    pub fn is_foul(&mut self, four: Four) -> bool {
        R::has_fouls(self.attacker) && self.lines.is_foul(four.cell, four.classes, four.threat)
    }

    /// The legal answers to `four`. With none, it wins.
    #[inline]
    pub fn blocks(&mut self, four: Four) -> Blocks {
        let mut blocks = self.lines.answers(four.cell, four.classes, self.attacker);
        if self.may_trap() {
            self.lines.supposing(four.cell, self.attacker, |lines| {
                blocks.retain(|&mut block| !lines.is_foul_for_black(block));
            });
        }
        blocks
    }

    /// An open or double four, or in renju a four that could be blocked only by a foul.
    #[inline]
    pub fn unanswerable_four(&mut self) -> Option<Four> {
        if self.is_forced() {
            return None;
        }
        (self.first..self.fours.len()).find_map(|at| {
            let four = self.fours[at];
            let wins = match four.threat {
                Threat::WinningFour => !self.is_foul(four),
                _ => self.may_trap() && self.blocks(four).is_empty(),
            };
            wins.then_some(four)
        })
    }

    /// The best that the defender makes on a line by blocking `four`.
    pub fn harm(&self, four: Four) -> Option<LineClass> {
        let blocks = self.lines.answers(four.cell, four.classes, self.attacker);
        blocks.first().map(|&block| self.lines.classes(block, !self.attacker).best())
    }

    /// Runs `visit` after `four` and one of its legal blocks.
    #[inline]
    pub fn after<T>(&mut self, four: Four, block: Cell, visit: impl FnOnce(&mut Series<R>) -> T) -> T {
        let Self { attacker, first, .. } = *self;
        let key = self.key_after(four) ^ stone_key(block, !attacker);
        let fours = &mut *self.fours;
        let end = fours.len();
        let result = self.lines.after_exchange(four.cell, block, attacker, |lines| {
            let counter = lines.classes(block, !attacker);
            let is_forced = lines.threat(counter, !attacker) >= Threat::Four;
            let forced = is_forced.then(|| lines.answers(block, counter, !attacker));
            let mut next = Series { lines, attacker, key, fours, first: end, forced };
            for at in first..end {
                let cell = next.fours[at].cell;
                if cell != four.cell && cell != block {
                    next.add_if_four(cell);
                }
            }
            next.add_fours_through(four.cell);
            visit(&mut next)
        });
        self.fours.truncate(end);
        result
    }

    #[inline]
    fn add_if_four(&mut self, cell: Cell) {
        let classes = self.lines.classes(cell, self.attacker);
        let threat = self.lines.threat(classes, self.attacker);
        if threat >= Threat::Four || threat == Threat::Foul {
            self.fours.push(Four { cell, threat, classes });
        }
    }

    #[inline]
    fn add_fours_through(&mut self, stone: Cell) {
        for direction in Direction::ALL {
            if !self.lines.words.has_two_near(stone, direction, self.attacker) {
                continue;
            }
            for (cell, _) in self.lines.words.empty_neighbours(stone, direction, 4) {
                if self.lines.class(cell, direction, self.attacker) >= LineClass::Four
                    && self.fours[self.first..].iter().all(|four| four.cell != cell)
                {
                    self.add_if_four(cell);
                }
            }
        }
    }
}

impl<R: RuleKind> Lines<R> {
    /// The cells that stop every five after the four that `color` makes on `cell`.
    #[inline]
    fn answers(&self, cell: Cell, classes: Classes, color: Color) -> Blocks {
        let is_plain = self.threat(classes, color) < Threat::WinningFour;
        let four = classes.directions(LineClass::is_four).next().filter(|_| is_plain);
        four.map_or_else(Blocks::new, |four| self.blocks(cell, four, color).take(2).collect())
    }
}
