//! The efficiently updatable network (NNUE): a codebook of line shapes, pooled over tiles into a small head.
//!
//! Each empty cell sums the rows of its four [`Shape`]s, as each colour sees them, and keeps the positive
//! part. For the value, cells are summed over tiles, each tile passes one shared layer, and the board's totals
//! pass two more to give win, draw and loss, and the value's uncertainty.
//! The policy is a dot product with a cell's sums; those layers set its weights, so that it knows whether to
//! attack or defend, and where. The likeliest moves then take in their neighbours: see `mixing.rs`.
//! What those moves found also refines the value: see `refinement.rs`.
//! Both outputs build on the pattern weights, which see one cell further and know each rule's fouls.
//!
//! Shapes without a stone have no row, and the biases before pooling are never positive, so an untouched
//! part of the board adds nothing: one network serves every size.

mod accumulator;
mod dense;
pub mod embedded;
pub mod features;
mod file;
mod head;
mod inference;
mod layers;
mod mixing;
mod model;
mod outputs;
mod policy;
mod refinement;

pub use features::Shape;
pub use inference::NetworkEvaluator;
pub use layers::{Layers, MixingLayers, OutputLayers, TENSORS, UNREFINED_TENSORS, Widths};
pub use model::{Network, Row};

/// Numbers that describe a cell to one colour.
pub const CHANNELS: usize = 32;
/// Both colours' channels.
pub const WIDTH: usize = 2 * CHANNELS;
pub const TILE_OUTPUTS: usize = 16;
/// Facts about the whole position, from [`features::context`].
pub const CONTEXT: usize = 16;
pub const INPUTS: usize = WIDTH + TILE_OUTPUTS + CONTEXT;
/// The first hidden layer, which the policy reads too, and the second.
pub const HIDDEN: usize = 32;
pub const SECOND_HIDDEN: usize = 32;
/// The channels that a move reads from each neighbour: the first half of each colour's.
pub const MIXED: usize = CHANNELS;
pub const MIXING_HIDDEN: usize = 32;
/// What the refined value reads of the mixed moves: the mean of their hidden layers, and the maximum.
pub const POOLED: usize = 2 * MIXING_HIDDEN;
/// Only moves whose prior lies within this of the best are mixed.
pub const SHORTLIST_GAP: i32 = 3 * super::PRIOR_UNIT;

/// What 1.0 is in a row, in a layer's input and in a weight.
pub const ROW_ONE: i32 = 64;
pub const INPUT_ONE: i32 = 512;
pub const WEIGHT_ONE: i32 = 1024;
/// The board's sum is divided by this more than a tile's.
pub const BOARD_DIVISOR: i32 = 4;
