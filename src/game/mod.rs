//! The plain referee: rules written for clarity, against which every fast path is checked.

mod board;
mod color;
mod error;
mod foul;
mod moves;
pub mod opening;
mod outcome;
mod point;
mod rule;
mod state;
mod symmetry;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub(crate) use board::Board;
pub use color::Color;
pub use error::GameError;
pub use foul::Foul;
pub use moves::{Move, parse_moves};
pub(crate) use moves::{format_moves, split_moves};
pub use outcome::Outcome;
pub use point::{Point, Size};
pub use rule::Rule;
pub use state::Game;
pub use symmetry::{PositionKey, Symmetry};
