//! A network's weights and their file.
//!
//! Inside an [`Envelope`] marked `FFNN`: one codebook of `i8` rows for both colours or one for each,
//! the [`Layers`] as `i16`, and then a whole pattern-weight file, since the network builds on those.
//! Version 1 ends the layers before `board_policy`; the rest is read as zeros, which change nothing.

use std::mem::offset_of;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result};
use bytemuck::Zeroable;

use super::head::Head;
use super::policy::Policy;
use super::{CHANNELS, Layers, Shape};
use crate::eval::envelope::{Envelope, Opened, read_i16s, write_i16s};
use crate::eval::weights::Weights;
use crate::game::{Color, Rule};

const ENVELOPE: Envelope = Envelope { magic: b"FFNN", version: 2, kind: "network" };

pub type Row = [i8; CHANNELS];

/// A shape's row for Black and for White, in one cache line.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct RowPair(pub [Row; 2]);

pub struct Network {
    /// [`Shape::ROWS`] rows for both colours, or that many for Black and then for White.
    pub codebook: Vec<Row>,
    pub head: Box<Head>,
    pub patterns: Arc<Weights>,
    /// By the side to move.
    pub(super) policies: Box<[Policy; 2]>,
    pub(super) by_shape: Box<[RowPair; Shape::LIMIT]>,
}

impl Network {
    pub fn new(codebook: Vec<Row>, layers: &Layers<i16>, patterns: Arc<Weights>) -> Self {
        let mut by_shape: Box<[RowPair; Shape::LIMIT]> = bytemuck::zeroed_box();
        for shape in Shape::all().filter(|shape| shape.rows() != [0; 2]) {
            let row = |color: Color| {
                (color.index() * Shape::ROWS + usize::from(shape.rows()[color.index()])) % codebook.len()
            };
            by_shape[shape.index()] = RowPair(Color::BOTH.map(|color| codebook[row(color)]));
        }
        let policies = Box::new(Color::BOTH.map(|mover| Policy::new(layers, mover)));
        Self { codebook, head: Box::new(Head::new(layers)), patterns, policies, by_shape }
    }

    pub fn embedded(rule: Rule) -> Arc<Self> {
        static NETWORKS: [OnceLock<Arc<Network>>; Rule::ALL.len()] =
            [const { OnceLock::new() }; Rule::ALL.len()];
        let bytes: &[u8] = match rule {
            Rule::Freestyle => include_bytes!("../../../weights/freestyle.net"),
            Rule::Standard => include_bytes!("../../../weights/standard.net"),
            Rule::Renju => include_bytes!("../../../weights/renju.net"),
            Rule::Caro6 | Rule::Caro => include_bytes!("../../../weights/caro.net"),
        };
        let load = || Arc::new(Self::from_bytes(bytes).expect("a test loads every embedded network"));
        NETWORKS[rule.index()].get_or_init(load).clone()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let mut contents = bytemuck::cast_slice(&self.codebook).to_vec();
        contents.extend(write_i16s(self.head.layers.flat()));
        contents.extend(self.patterns.to_bytes());
        ENVELOPE.seal(self.codebook.len() / Shape::ROWS, &contents)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Opened { version, count: books, contents } = ENVELOPE.open(bytes)?;
        let layer_bytes =
            if version == 1 { offset_of!(Layers<i16>, board_policy) } else { size_of::<Layers<i16>>() };
        let (codebook, rest) =
            contents.split_at_checked(books * Shape::ROWS * CHANNELS).context("wrong length")?;
        let (numbers, patterns) = rest.split_at_checked(layer_bytes).context("wrong length")?;
        let mut layers = Layers::zeroed();
        read_i16s(numbers, layers.flat_mut());
        let patterns = Weights::from_bytes(patterns).context("its pattern weights")?;
        Ok(Self::new(bytemuck::cast_slice(codebook).to_vec(), &layers, Arc::new(patterns)))
    }
}
