//! Pattern weights: their layout and their file.
//!
//! Inside an [`Envelope`] marked `FFPW` are blocks of `i16`. A block serves the side to move.
//! Only renju has two, Black's first.

use anyhow::{Result, ensure};

use super::envelope::{Envelope, Opened, read_i16s, write_i16s};
use crate::game::Color;
use crate::threat::Code;

const ENVELOPE: Envelope = Envelope { magic: b"FFPW", version: 1, kind: "pattern-weight" };

/// Value weights are summed in units this much finer than a value.
pub const VALUE_FINENESS: i32 = 8;

/// Where each table starts in a block. The first six are indexed by [`Code`].
pub mod layout {
    use super::Code;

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
}

pub type Block = [i16; layout::LEN];

pub struct Weights {
    blocks: Vec<Block>,
    /// By a code's colour, then the code: its worth with Black to move, plus 2^32 times that with White to move.
    cell_values: Box<[[i64; Code::LIMIT]; 2]>,
}

impl Weights {
    /// From one block for both colours, or one for each.
    pub fn new(blocks: Vec<Block>) -> Self {
        let mut weights = Self { blocks, cell_values: bytemuck::zeroed_box() };
        for (owner, mover) in
            Color::BOTH.into_iter().flat_map(|owner| Color::BOTH.map(|mover| (owner, mover)))
        {
            let start = layout::VALUE[usize::from(owner != mover)];
            // Code 0 is also that of a stone, which is worth nothing.
            for code in 1..Code::COUNT {
                weights.cell_values[owner.index()][code] +=
                    i64::from(weights.block(mover)[start + code]) << (32 * mover.index());
            }
        }
        weights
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

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Opened { count, contents, .. } = ENVELOPE.open(bytes)?;
        ensure!(contents.len() == count * size_of::<Block>(), "wrong length");
        let mut blocks = vec![[0; layout::LEN]; count];
        read_i16s(contents, blocks.as_flattened_mut());
        Ok(Self::new(blocks))
    }
}
