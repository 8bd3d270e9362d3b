//! A network's weights, laid out for inference.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::head::Head;
use super::mixing::Mixer;
use super::policy::Policy;
use super::refinement::Refiner;
use super::{CHANNELS, Layers, MIXING_HIDDEN, Shape};
use crate::eval::weights::Weights;
use crate::memory::HugePageBox;
use fivefold_rules::Color;

pub type Row = [i8; CHANNELS];

/// A shape's row for Black and for White, in one cache line.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct RowPair(pub [Row; 2]);

pub(super) type Rows = [RowPair; Shape::LIMIT];

pub struct Network {
    /// [`Shape::ROWS`] rows for both colours, or that many for Black and then for White.
    pub codebook: Vec<Row>,
    pub layers: Box<Layers<i16>>,
    pub patterns: Arc<Weights>,
    pub(super) head: Box<Head>,
    /// `None` if it would change nothing.
    pub(super) mixer: Option<Box<Mixer>>,
    /// `None` if it has not learned to read the moves.
    pub(super) refiner: Option<Box<Refiner>>,
    /// By the side to move.
    pub(super) policies: Box<[Policy; 2]>,
    pub(super) by_shape: HugePageBox<Rows>,
}

impl Network {
    pub fn new(codebook: Vec<Row>, layers: Box<Layers<i16>>, patterns: Arc<Weights>) -> Self {
        let mut by_shape = HugePageBox::<Rows>::zeroed();
        for shape in Shape::all().filter(|shape| shape.rows() != [0; 2]) {
            let row = |color: Color| {
                (color.index() * Shape::ROWS + usize::from(shape.rows()[color.index()])) % codebook.len()
            };
            by_shape[shape.index()] = RowPair(Color::BOTH.map(|color| codebook[row(color)]));
        }
        let has_mixing = layers.mixing.output != [0; MIXING_HIDDEN];
        let refines = layers.from_moves.as_flattened().iter().any(|&weight| weight != 0);
        Self {
            head: Box::new(Head::new(&layers)),
            mixer: has_mixing.then(|| Box::new(Mixer::new(&layers.mixing))),
            refiner: refines.then(|| Box::new(Refiner::new(&layers))),
            policies: Box::new(Color::BOTH.map(|mover| Policy::new(&layers, mover))),
            by_shape,
            codebook,
            layers,
            patterns,
        }
    }

    /// Whether the colours share a codebook (1) or not (2).
    pub fn books(&self) -> usize {
        self.codebook.len() / Shape::ROWS
    }

    pub fn has_mixing(&self) -> bool {
        self.mixer.is_some()
    }

    pub fn refines(&self) -> bool {
        self.refiner.is_some()
    }
}
