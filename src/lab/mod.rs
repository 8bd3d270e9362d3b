//! The tools that measure the engine and make its weights. Every one is seeded.

mod adam;
pub mod bench;
pub mod fit;
pub mod games;
mod labels;
pub mod selfplay;
pub mod train;
pub mod tune;
