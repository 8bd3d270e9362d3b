//! Pattern weights: their layout, their file format and the embedded sets.
//!
//! A file is `FFPW`, a version and a block count as `u16`, then that many blocks of `i16`, then the CRC-32
//! of all before it; all little-endian. A block serves the side to move. Only renju has two, Black's first.

use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, ensure};

use crate::game::{Color, Rule};
use crate::threat::Code;

const MAGIC: &[u8] = b"FFPW";
const VERSION: u16 = 1;
const HEADER_LEN: usize = 8;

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
    /// By a code's colour, then the code: its worth with Black to move and with White to move.
    cell_values: Box<[[[i16; 2]; Code::LIMIT]; 2]>,
}

impl Weights {
    /// From one block for both colours, or one for each.
    pub fn new(blocks: Vec<Block>) -> Self {
        let mut weights = Self { blocks, cell_values: Box::new([[[0; 2]; Code::LIMIT]; 2]) };
        for (owner, mover) in
            Color::BOTH.into_iter().flat_map(|owner| Color::BOTH.map(|mover| (owner, mover)))
        {
            let start = layout::VALUE[usize::from(owner != mover)];
            for code in 0..Code::COUNT {
                weights.cell_values[owner.index()][code][mover.index()] = weights.block(mover)[start + code];
            }
        }
        weights
    }

    pub fn embedded(rule: Rule) -> Arc<Self> {
        static SETS: [OnceLock<Arc<Weights>>; Rule::ALL.len()] = [const { OnceLock::new() }; Rule::ALL.len()];
        let bytes: &[u8] = match rule {
            Rule::Freestyle => include_bytes!("../../weights/freestyle.bin"),
            Rule::Standard => include_bytes!("../../weights/standard.bin"),
            Rule::Renju => include_bytes!("../../weights/renju.bin"),
            Rule::Caro6 | Rule::Caro => include_bytes!("../../weights/caro.bin"),
        };
        let load = || Arc::new(Self::from_bytes(bytes).expect("a test loads every embedded set"));
        SETS[rule.index()].get_or_init(load).clone()
    }

    #[inline]
    pub fn block(&self, mover: Color) -> &Block {
        &self.blocks[mover.index().min(self.blocks.len() - 1)]
    }

    #[inline]
    pub fn cell_value(&self, code: Code, owner: Color) -> [i32; 2] {
        self.cell_values[owner.index()][code.index()].map(i32::from)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = [MAGIC, &VERSION.to_le_bytes(), &(self.blocks.len() as u16).to_le_bytes()].concat();
        bytes.extend(self.blocks.iter().flatten().flat_map(|weight| weight.to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.starts_with(MAGIC), "not a Fivefold pattern-weight file");
        let (body, checksum) =
            bytes.split_last_chunk().filter(|(body, _)| body.len() >= HEADER_LEN).context("cut short")?;
        let number = |at: usize| u16::from_le_bytes([body[at], body[at + 1]]);
        ensure!(number(4) == VERSION, "pattern-weight format {} is not known to this release", number(4));
        ensure!(
            crc32fast::hash(body) == u32::from_le_bytes(*checksum),
            "damaged or cut short: wrong checksum"
        );
        let (count, block_len) = (usize::from(number(6)), 2 * layout::LEN);
        ensure!(matches!(count, 1 | 2) && body.len() == HEADER_LEN + count * block_len, "wrong length");
        let block =
            |block: usize| std::array::from_fn(|i| number(HEADER_LEN + block * block_len + 2 * i) as i16);
        Ok(Self::new((0..count).map(block).collect()))
    }
}
