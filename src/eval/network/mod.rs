//! The network: a codebook of line shapes, pooled over tiles into a small head.
//!
//! Each empty cell sums the rows of its four [`Shape`]s, as each colour sees them, and keeps the positive
//! part. For the value, cells are summed over tiles, each tile passes one shared layer, and the board's totals
//! pass two more to give win, draw and loss. The policy is a dot product with a cell's sums; those layers set
//! its weights, so that it knows whether to attack or defend, and where.
//! Both outputs build on the pattern weights, which see one cell further and know each rule's fouls.
//!
//! Shapes without a stone have no row, and the biases before pooling are never positive, so an untouched
//! part of the board adds nothing: one network serves every size.

mod accumulator;
mod dense;
pub mod features;
mod head;
mod layers;
mod model;
mod policy;

pub use accumulator::Accumulator;
pub use features::Shape;
pub use layers::Layers;
pub use model::Network;

/// Numbers that describe a cell to one colour.
pub const CHANNELS: usize = 32;
/// Both colours' channels.
pub const WIDTH: usize = 2 * CHANNELS;
pub const TILE_OUTPUTS: usize = 16;
/// Facts about the whole position, from [`features::context`].
pub const CONTEXT: usize = 16;
pub const INPUTS: usize = WIDTH + TILE_OUTPUTS + CONTEXT;
pub const HIDDEN: usize = 32;

/// What 1.0 is in a row, in a layer's input and in a weight.
pub const ROW_ONE: i32 = 64;
pub const INPUT_ONE: i32 = 512;
pub const WEIGHT_ONE: i32 = 1024;
/// The board's sum is divided by this more than a tile's.
pub const BOARD_DIVISOR: i32 = 4;
