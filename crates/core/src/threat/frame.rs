//! What one move changes, logged so that it can be undone and an evaluator can follow it.
//!
//! Most cells on a stone's lines are empty, so all are updated, in straight code with constant offsets.
//! That is quicker than looping over the empty ones. Stones and walls come out as zeros.

use bytemuck::{Pod, Zeroable};

use super::cell::{Direction, for_each_distance};
use super::code::Classes;
use super::lines::Lines;
use super::tables::Tables;
use super::{Cell, Code, RuleKind, Threat};
use fivefold_rules::Color;

/// One cell for both colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(super) struct CellState {
    codes: CodePair,
    /// A byte for each line: Black's class in the low four bits, White's in the high four.
    class_pairs: u32,
}

/// Black's code in the low half, White's in the high half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct CodePair(u32);

impl CodePair {
    #[inline(always)]
    pub fn get(self, color: Color) -> Code {
        Code((self.0 >> (16 * color.index())) as u16)
    }

    #[inline(always)]
    fn differs_in_threat(self, other: Self) -> bool {
        let threat_bits = u32::from(Code::THREAT_BITS);
        (self.0 ^ other.0) & (threat_bits << 16 | threat_bits) != 0
    }
}

impl CellState {
    #[inline(always)]
    pub fn new<R: RuleKind>(class_pairs: u32, tables: &Tables) -> Self {
        let code = |color| u32::from(tables.code::<R>(Classes::from_pairs(class_pairs, color), color).0);
        Self { codes: CodePair(code(Color::White) << 16 | code(Color::Black)), class_pairs }
    }

    #[inline(always)]
    pub fn classes(self, color: Color) -> Classes {
        Classes::from_pairs(self.class_pairs, color)
    }

    #[inline(always)]
    pub fn code(self, color: Color) -> Code {
        self.codes.get(color)
    }
}

/// Room for the stone's own cell and ten along each line, rounded up to spare bounds checks.
const LOG_LEN: usize = 64;
/// No cell on a stone's lines is further from it than this in the grid.
const RADIUS: usize = Direction::Diagonal.stride() as usize * 5;

pub(super) type CellStates = [CellState; Cell::COUNT];
pub(super) type ThreatCounts = [[u16; Threat::LIMIT]; 2];

/// One move, and all that it takes to undo it.
pub(super) struct Frame {
    /// The stone's own cell comes first. See [`slot`] for the others.
    old: [CellState; LOG_LEN],
    new: [CodePair; LOG_LEN],
    /// A bit for each cell that moved to another threat.
    threat_changes: u64,
    pub counts_before: ThreatCounts,
    pub stone: Cell,
}

/// The place in the log of a cell on one of the stone's lines. Nearer cells come first.
#[inline(always)]
const fn slot(direction: Direction, distance: isize) -> usize {
    1 + 8 * (distance.unsigned_abs() - 1) + 2 * direction as usize + (distance > 0) as usize
}

/// For each place in the log, how far its cell is from the stone in the grid.
static OFFSETS: [i16; LOG_LEN] = {
    let mut offsets = [0; LOG_LEN];
    let mut i = 0;
    while i < 4 * 11 {
        let direction = Direction::ALL[i % 4];
        let distance = i as isize / 4 - 5;
        if distance != 0 {
            offsets[slot(direction, distance)] = (direction.stride() * distance) as i16;
        }
        i += 1;
    }
    offsets
};

/// The part of the grid with `stone` at [`RADIUS`].
#[inline(always)]
fn around(cells: &mut CellStates, stone: Cell) -> &mut [CellState] {
    &mut cells[stone.index() - RADIUS..][..=2 * RADIUS]
}

/// The place in [`around`] of a cell on one of the stone's lines.
#[inline(always)]
const fn place(direction: Direction, distance: isize) -> usize {
    RADIUS.wrapping_add_signed(direction.stride() * distance)
}

impl Frame {
    pub fn new() -> Self {
        Self {
            old: [CellState::default(); LOG_LEN],
            new: [CodePair::default(); LOG_LEN],
            threat_changes: 0,
            counts_before: ThreatCounts::default(),
            stone: Cell::NONE,
        }
    }

    /// The codes of each cell that the move may have changed, before and after.
    #[inline(always)]
    pub fn changes<R: RuleKind>(&self) -> impl ExactSizeIterator<Item = (CodePair, CodePair)> {
        self.old[..=8 * R::REACH].iter().zip(&self.new).map(|(old, &new)| (old.codes, new))
    }

    /// Updates and logs the cells that see the new stone.
    #[inline(always)]
    pub fn record<R: RuleKind>(&mut self, stone: Cell, lines: &Lines<R>, cells: &mut CellStates) {
        let cells = around(cells, stone);
        let tables = lines.tables;
        self.stone = stone;
        self.old[0] = std::mem::take(&mut cells[RADIUS]);
        Direction::for_each(
            #[inline(always)]
            |direction| {
                let line = lines.words.window(stone, direction, 2 * R::REACH);
                let shift = 8 * direction as usize;
                for_each_distance(
                    R::REACH,
                    #[inline(always)]
                    |distance| {
                        let state = &mut cells[place(direction, distance)];
                        self.old[slot(direction, distance)] = *state;
                        let window = line >> (2 * R::REACH.wrapping_add_signed(distance));
                        let pair = u32::from(tables.class_pair_if_empty::<R>(window));
                        let new =
                            CellState::new::<R>(state.class_pairs & !(0xFF << shift) | pair << shift, tables);
                        *state = new;
                        self.new[slot(direction, distance)] = new.codes;
                    },
                );
            },
        );
        let differs = |slot: usize| u64::from(self.old[slot].codes.differs_in_threat(self.new[slot]));
        let slots = 0..self.changes::<R>().len();
        self.threat_changes = slots.rev().fold(0, |bits, slot| 2 * bits + differs(slot));
    }

    #[inline(always)]
    pub fn restore<R: RuleKind>(&self, cells: &mut CellStates) {
        let cells = around(cells, self.stone);
        cells[RADIUS] = self.old[0];
        Direction::for_each(
            #[inline(always)]
            |direction| {
                for_each_distance(R::REACH, |distance| {
                    cells[place(direction, distance)] = self.old[slot(direction, distance)];
                });
            },
        );
    }

    /// Visits each cell that changed a threat, once for each colour, with its old threat and its new one.
    #[inline(always)]
    pub fn for_each_threat_change(&self, mut visit: impl FnMut(Cell, usize, usize, usize)) {
        let mut unvisited = self.threat_changes;
        while unvisited != 0 {
            let slot = unvisited.trailing_zeros() as usize % LOG_LEN;
            let cell = Cell::from_index(self.stone.index().wrapping_add_signed(OFFSETS[slot].into()));
            let old = self.old[slot].codes;
            let new = self.new[slot];
            for color in Color::BOTH {
                visit(cell, color.index(), old.get(color).threat_index(), new.get(color).threat_index());
            }
            unvisited &= unvisited - 1;
        }
    }
}
