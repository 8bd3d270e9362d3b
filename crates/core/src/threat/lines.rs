//! The board as packed lines: every row, column and diagonal is one word, two bits a cell.

use std::marker::PhantomData;

use super::cell::{Direction, set_bits};
use super::code::Classes;
use super::tables::{Tables, WALL};
use super::{Cell, LineClass, RuleKind, Threat};
use fivefold_rules::{Board, Color, Rule};

const fn stone_bits(color: Color) -> u64 {
    color.index() as u64 + 1
}

#[derive(Clone, PartialEq, Eq)]
pub struct LineWords([[u64; 64]; 4]);

impl LineWords {
    pub fn new(board: &Board) -> Self {
        let mut words = Self([[u64::MAX; 64]; 4]);
        for point in board.size().points().filter(|point| !board.dead_points().contains(point)) {
            words.flip(point.into(), WALL ^ board.get(point).map_or(0, stone_bits));
        }
        words
    }

    /// Which word holds the cell, and at which bit.
    #[inline]
    fn locate(cell: Cell, direction: Direction) -> (usize, usize) {
        let x = cell.column();
        let y = cell.row();
        match direction {
            Direction::Row => (y, 2 * x),
            Direction::Column => (x, 2 * y),
            Direction::Diagonal => (x + 31 - y, 2 * x),
            Direction::AntiDiagonal => (x + y, 2 * x),
        }
    }

    #[inline]
    fn flip(&mut self, cell: Cell, bits: u64) {
        for direction in Direction::ALL {
            let (line, bit) = Self::locate(cell, direction);
            self.0[direction as usize][line] ^= bits << bit;
        }
    }

    /// Turns the stone of `color` on `cell` into a wall, for one of its lines only.
    pub(super) fn wall_off(&mut self, cell: Cell, color: Color, direction: Direction) {
        let (line, bit) = Self::locate(cell, direction);
        self.0[direction as usize][line] ^= (WALL ^ stone_bits(color)) << bit;
    }

    /// Puts a stone on an empty cell, or takes that stone away.
    #[inline]
    pub fn toggle(&mut self, cell: Cell, color: Color) {
        self.flip(cell, stone_bits(color));
    }

    /// The line through `cell`, turned so that the cell `before` steps back is in the lowest bits.
    #[inline]
    pub fn window(&self, cell: Cell, direction: Direction, before: usize) -> u64 {
        let (line, bit) = Self::locate(cell, direction);
        self.0[direction as usize][line].rotate_right(bit.wrapping_sub(2 * before) as u32)
    }

    /// Whether two more stones of `color` lie within four cells of `cell` along one line.
    #[inline]
    pub fn has_two_near(&self, cell: Cell, direction: Direction, color: Color) -> bool {
        let window = self.window(cell, direction, 4);
        let own = window >> color.index() & !(window >> (!color).index()) & 0x1_5455;
        own & own.wrapping_sub(1) != 0
    }

    /// The empty cells within `reach` along one line, each with its bit offset in `cell`'s window.
    #[inline(always)]
    pub fn empty_neighbours(
        &self,
        cell: Cell,
        direction: Direction,
        reach: usize,
    ) -> impl Iterator<Item = (Cell, usize)> + use<> {
        let window = self.window(cell, direction, reach) as u32;
        let neighbours = (0x5555_5555 & ((1 << (4 * reach + 2)) - 1)) ^ 1 << (2 * reach);
        let empty = !(window | window >> 1) & neighbours;
        set_bits(empty).map(move |bit| (cell.step(direction, (bit / 2) as isize - reach as isize), bit))
    }
}

/// Answers questions about a cell straight from the words, so that "what if" costs one toggle.
pub struct Lines<R> {
    pub words: LineWords,
    pub tables: &'static Tables,
    kind: PhantomData<R>,
}

impl<R: RuleKind> Lines<R> {
    pub fn new(rule: Rule, board: &Board) -> Self {
        Self { words: LineWords::new(board), tables: Tables::get::<R>(rule), kind: PhantomData }
    }

    /// Asks `question` with an extra stone on the board.
    #[inline]
    pub fn supposing<T>(&mut self, cell: Cell, color: Color, question: impl FnOnce(&mut Self) -> T) -> T {
        self.words.toggle(cell, color);
        let answer = question(self);
        self.words.toggle(cell, color);
        answer
    }

    /// Both colours' classes on each line, a byte for each.
    #[inline]
    pub fn class_pairs(&self, cell: Cell) -> u32 {
        let pair = |direction| self.tables.class_pair::<R>(self.words.window(cell, direction, R::REACH));
        u32::from_le_bytes(Direction::ALL.map(pair))
    }

    #[inline]
    pub fn class(&self, cell: Cell, direction: Direction, color: Color) -> LineClass {
        self.tables.class::<R>(self.words.window(cell, direction, R::REACH), color)
    }

    #[inline]
    pub fn classes(&self, cell: Cell, color: Color) -> Classes {
        Classes::from_pairs(self.class_pairs(cell), color)
    }

    #[inline]
    pub fn threat(&self, classes: Classes, color: Color) -> Threat {
        self.tables.code::<R>(classes, color).threat()
    }

    /// The empty cells along one line where a stone of `added` makes `owner`'s class at `cell` pass `test`.
    #[inline]
    pub fn cells_making<T: Fn(LineClass) -> bool>(
        &self,
        (cell, direction, owner): (Cell, Direction, Color),
        added: Color,
        test: T,
    ) -> impl Iterator<Item = Cell> + use<R, T> {
        let tables = self.tables;
        let window = self.words.window(cell, direction, R::REACH);
        self.words
            .empty_neighbours(cell, direction, R::REACH)
            .filter(move |&(_, bit)| test(tables.class::<R>(window | stone_bits(added) << bit, owner)))
            .map(|(neighbour, _)| neighbour)
    }

    /// The answers to the plain four that `attacker` makes at `cell`: one, or up to two in caro.
    #[inline]
    pub fn blocks(
        &self,
        cell: Cell,
        direction: Direction,
        attacker: Color,
    ) -> impl Iterator<Item = Cell> + use<R> {
        self.cells_making((cell, direction, attacker), !attacker, |class| !class.is_four()).take(if R::CARO {
            usize::MAX
        } else {
            1
        })
    }

    /// The cells that turn the open three that `attacker` makes at `cell` into an open four.
    #[inline]
    pub fn extensions(
        &self,
        cell: Cell,
        direction: Direction,
        attacker: Color,
    ) -> impl Iterator<Item = Cell> + use<R> {
        self.cells_making((cell, direction, attacker), attacker, |class| class == LineClass::OpenFour)
    }
}
