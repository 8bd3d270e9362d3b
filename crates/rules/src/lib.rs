//! The plain referee: rules written for clarity, against which every fast path is checked.

#![warn(missing_docs)]

mod board;
mod color;
mod error;
mod foul;
mod key;
mod legal;
mod live;
mod moves;
pub mod opening;
mod outcome;
mod point;
mod rule;
mod state;
mod symmetry;
#[cfg(any(test, feature = "testing"))]
#[doc(hidden)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use board::Board;
pub use color::Color;
pub use error::GameError;
pub use foul::Foul;
pub use key::{Orientations, PositionKey};
pub use live::LiveGame;
pub use moves::{Move, parse_moves};
pub use moves::{format_moves, split_moves};
pub use outcome::Outcome;
pub use point::{Point, Size};
pub use rule::Rule;
pub use state::Game;
pub use symmetry::Symmetry;
