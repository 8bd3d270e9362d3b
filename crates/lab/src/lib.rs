//! The tools that measure the engine and make its weights. Every one is seeded.

mod adam;
pub mod assess;
pub mod calibrate;
pub mod fit;
pub mod games;
mod labels;
pub mod learn;
mod losses;
mod player;
pub mod playouts;
mod plot;
pub mod selfplay;
mod starts;
pub mod train;
pub mod tune;

pub use player::Plan;
