//! Pattern weights: their layout and their file.
//!
//! Inside an [`Envelope`] marked `FFPW` are blocks of `i16`. A block serves the side to move.
//! Only renju has two, Black's first.

use super::envelope::{Envelope, FileError, Opened, read_i16s, write_i16s};
use crate::threat::{Cell, Code};
use fivefold_rules::Color;

const ENVELOPE: Envelope = Envelope { magic: b"FFPW", version: 1, kind: "pattern-weight" };

/// Value weights are summed in units this much finer than a value.
pub const VALUE_FINENESS: i32 = 8;

/// Where each table starts in a block. The first six are indexed by [`Code`].
pub mod layout {
    use super::{Cell, Code};

    /// The worth of an empty cell: the mover's code there, then the opponent's.
    pub const VALUE: [usize; 2] = [0, Code::COUNT];
    /// The prior of a move, likewise; first with no threat to answer, then with one.
    pub const PRIOR: [[usize; 2]; 2] =
        [[2 * Code::COUNT, 3 * Code::COUNT], [4 * Code::COUNT, 5 * Code::COUNT]];
    pub const CODE_TABLES: usize = 6;
    /// The worth of the kinds of threat that each side has anywhere.
    pub const THREATS: usize = CODE_TABLES * Code::COUNT;
    /// The prior of a move by its offset from the last move, then from the one before.
    pub const OFFSET: [usize; 2] = [THREATS + 1024, THREATS + 1024 + 64];
    pub const LEN: usize = THREATS + 1024 + 128;

    /// The place of an offset in its table: below 64, and the same for all far cells.
    pub fn offset_class(grid_offset: usize) -> usize {
        const ORIGIN: Cell = Cell::from_index(Cell::COUNT / 2 + 16);
        let (dx, dy) = Cell::from_index(grid_offset + ORIGIN.index()).gaps(ORIGIN);
        if dx.max(dy) > 4 { 0 } else { 8 * dx.max(dy) + dx.min(dy) }
    }
}

pub type Block = [i16; layout::LEN];

pub struct Weights {
    blocks: Vec<Block>,
    /// By a code's colour, then the code: its worth with Black to move, plus 2^32 times that with White to move.
    cell_values: Box<[[i64; Code::LIMIT]; 2]>,
    /// By the side to move, then by whether it has a threat to answer.
    priors: Box<[[PriorWeights; 2]; 2]>,
}

/// A block's prior weights, laid out so that each takes one look-up.
#[derive(Clone, Copy, bytemuck::Zeroable)]
pub struct PriorWeights {
    /// By a code's colour, then the code.
    pub by_code: [[i16; Code::LIMIT]; 2],
    /// By the offset in the grid from the last move, then from the one before.
    pub by_offset: [[i16; Cell::COUNT]; 2],
}

impl Weights {
    /// From one block for both colours, or one for each.
    pub fn new(blocks: Vec<Block>) -> Self {
        let mut cell_values: Box<[[i64; Code::LIMIT]; 2]> = bytemuck::zeroed_box();
        let mut priors: Box<[[PriorWeights; 2]; 2]> = bytemuck::zeroed_box();
        for (mover, block) in Color::BOTH.into_iter().zip(blocks.iter().cycle()) {
            for (owner, start) in [mover, !mover].into_iter().zip(layout::VALUE) {
                // Code 0 is also that of a stone, which is worth nothing.
                for code in 1..Code::COUNT {
                    cell_values[owner.index()][code] +=
                        i64::from(block[start + code]) << (32 * mover.index());
                }
            }
            for (priors, starts) in priors[mover.index()].iter_mut().zip(layout::PRIOR) {
                for (owner, start) in [mover, !mover].into_iter().zip(starts) {
                    priors.by_code[owner.index()][..Code::COUNT]
                        .copy_from_slice(&block[start..][..Code::COUNT]);
                }
                let by_offset =
                    |start: usize| std::array::from_fn(|at| block[start + layout::offset_class(at)]);
                priors.by_offset = layout::OFFSET.map(by_offset);
            }
        }
        Self { blocks, cell_values, priors }
    }

    #[inline]
    pub fn priors(&self, mover: Color, threatened: bool) -> &PriorWeights {
        &self.priors[mover.index()][usize::from(threatened)]
    }

    #[inline]
    pub fn block(&self, mover: Color) -> &Block {
        &self.blocks[mover.index().min(self.blocks.len() - 1)]
    }

    /// For both sides to move at once, so that one addition serves both sums.
    #[inline]
    pub fn cell_value(&self, code: Code, owner: Color) -> i64 {
        self.cell_values[owner.index()][code.index()]
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        ENVELOPE.seal(self.blocks.len(), &write_i16s(self.blocks.as_flattened()).collect::<Vec<_>>())
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let Opened { count, contents, .. } = ENVELOPE.open(bytes)?;
        if contents.len() != count * size_of::<Block>() {
            return Err(FileError::WrongLength);
        }
        let mut blocks = vec![[0; layout::LEN]; count];
        read_i16s(contents, blocks.as_flattened_mut());
        Ok(Self::new(blocks))
    }
}
