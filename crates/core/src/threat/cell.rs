//! Cells of the padded 32x32 grid that holds every board size, and sets of them.

use std::ops::{BitAndAssign, BitOrAssign};

use fivefold_rules::Point;

/// Walls on every side, so that looking along a line needs no bounds test.
const PADDING: usize = 5;
const STRIDE: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(u16);

/// One of the four lines through a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Row,
    Column,
    Diagonal,
    AntiDiagonal,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::Row, Self::Column, Self::Diagonal, Self::AntiDiagonal];

    /// Spelled out, so that each line's shifts and strides are constants in an inlined `visit`.
    #[inline(always)]
    pub fn for_each(mut visit: impl FnMut(Self)) {
        visit(Self::Row);
        visit(Self::Column);
        visit(Self::Diagonal);
        visit(Self::AntiDiagonal);
    }

    /// How far one step is in the grid.
    #[inline(always)]
    pub const fn stride(self) -> isize {
        const ROW: isize = STRIDE as isize;
        [1, ROW, 1 + ROW, 1 - ROW][self as usize]
    }
}

/// Visits each distance along a line but 0, within a `reach` of 4 or 5. Spelled out, as [`Direction::for_each`] is.
#[inline(always)]
pub fn for_each_distance(reach: usize, mut visit: impl FnMut(isize)) {
    visit(-4);
    visit(-3);
    visit(-2);
    visit(-1);
    visit(1);
    visit(2);
    visit(3);
    visit(4);
    if reach == 5 {
        visit(-5);
        visit(5);
    }
}

impl Cell {
    pub const COUNT: usize = STRIDE * STRIDE;
    /// A corner of the padding, far from any board: stands for "no move".
    pub const NONE: Self = Self(0);

    pub const fn from_index(index: usize) -> Self {
        Self((index % Self::COUNT) as u16)
    }

    /// The remainder lets the compiler drop bounds checks.
    pub const fn index(self) -> usize {
        self.0 as usize % Self::COUNT
    }

    pub const fn column(self) -> usize {
        self.index() % STRIDE
    }

    pub const fn row(self) -> usize {
        self.index() / STRIDE
    }

    pub const fn point(self) -> Point {
        Point::new((self.column() - PADDING) as u8, (self.row() - PADDING) as u8)
    }

    pub const fn step(self, direction: Direction, count: isize) -> Self {
        Self((self.0 as isize + direction.stride() * count) as u16)
    }

    /// The columns and rows between two cells.
    pub const fn gaps(self, other: Self) -> (usize, usize) {
        (self.column().abs_diff(other.column()), self.row().abs_diff(other.row()))
    }

    /// Whether the cells lie on one line, close enough to be part of one five.
    pub const fn shares_a_five_with(self, other: Self) -> bool {
        let (dx, dy) = self.gaps(other);
        dx < 5 && dy < 5 && (dx == 0 || dy == 0 || dx == dy)
    }
}

impl From<Point> for Cell {
    fn from(point: Point) -> Self {
        Self::from_index((usize::from(point.y) + PADDING) * STRIDE + usize::from(point.x) + PADDING)
    }
}

const WORDS: usize = Cell::COUNT / 64;

/// A bit for each cell; a word holds two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellSet([u64; WORDS]);

/// The cells within two steps of a stone or within three along a line, for a stone on an even and on an odd row.
/// No stone further out makes three in one five.
const NEIGHBOURHOODS: [[u64; 4]; 2] = {
    let mut words = [[0; 4]; 2];
    let mut i = 0;
    while i < 2 * 49 {
        let parity: usize = i / 49;
        let x: usize = i % 7;
        let y: usize = i % 49 / 7;
        let dx = x.abs_diff(3);
        let dy = y.abs_diff(3);
        if (dx <= 2 && dy <= 2) || dx == 0 || dy == 0 || dx == dy {
            let bit = (y + parity) * STRIDE + x;
            words[parity][bit / 64] |= 1 << (bit % 64);
        }
        i += 1;
    }
    words
};

impl CellSet {
    pub fn of(cell: Cell) -> Self {
        let mut set = Self::default();
        set.insert(cell);
        set
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.0[cell.index() / 64] >> (cell.index() % 64) & 1 != 0
    }

    pub fn insert(&mut self, cell: Cell) {
        self.0[cell.index() / 64] |= 1 << (cell.index() % 64);
    }

    /// Whether it was there.
    pub fn remove(&mut self, cell: Cell) -> bool {
        let was_there = self.contains(cell);
        self.0[cell.index() / 64] &= !(1 << (cell.index() % 64));
        was_there
    }

    pub fn toggle(&mut self, cell: Cell) {
        self.0[cell.index() / 64] ^= 1 << (cell.index() % 64);
    }

    pub fn insert_neighbourhood(&mut self, stone: Cell) {
        let top = stone.row() - 3;
        for (word, shape) in self.0[top / 2..][..4].iter_mut().zip(NEIGHBOURHOODS[top % 2]) {
            *word |= shape << (stone.column() - 3);
        }
    }

    pub fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|i| self.0[i] & !other.0[i]))
    }

    /// Iterates over a copy, so that the position may change meanwhile.
    pub fn cells(&self) -> Cells {
        let unread = self.0.iter().rev().fold(0, |mask, &word| mask << 1 | u32::from(word != 0));
        Cells { words: self.0, unread, word: 0, base: 0 }
    }

    /// Quicker than [`CellSet::cells`] for a large set.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(Cell)) {
        for (at, mut word) in self.0.into_iter().enumerate() {
            while word != 0 {
                visit(Cell::from_index(at * 64 + word.trailing_zeros() as usize));
                word &= word - 1;
            }
        }
    }

    pub fn first(&self) -> Option<Cell> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(Cell::from_index(at * 64 + self.0[at].trailing_zeros() as usize))
    }
}

impl BitAndAssign<&Self> for CellSet {
    fn bitand_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word &= other);
    }
}

impl BitOrAssign<&Self> for CellSet {
    fn bitor_assign(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

impl Extend<Cell> for CellSet {
    fn extend<I: IntoIterator<Item = Cell>>(&mut self, cells: I) {
        cells.into_iter().for_each(|cell| self.insert(cell));
    }
}

pub struct Cells {
    words: [u64; WORDS],
    /// A bit for each word that is not empty and not yet begun.
    unread: u32,
    word: u64,
    base: usize,
}

impl Iterator for Cells {
    type Item = Cell;

    #[inline]
    fn next(&mut self) -> Option<Cell> {
        if self.word == 0 {
            let at = take_lowest_bit(&mut self.unread)? % WORDS;
            self.word = self.words[at];
            self.base = at * 64;
        }
        let bit = self.word.trailing_zeros() as usize;
        self.word &= self.word - 1;
        Some(Cell::from_index(self.base + bit))
    }
}

/// The places of the bits that are set, lowest first.
#[inline(always)]
pub fn set_bits(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || take_lowest_bit(&mut bits))
}

#[inline(always)]
fn take_lowest_bit(bits: &mut u32) -> Option<usize> {
    let lowest = (*bits != 0).then(|| bits.trailing_zeros() as usize)?;
    *bits &= *bits - 1;
    Some(lowest)
}
