//! The plain referee: rules written for clarity, against which every fast path is checked.

mod board;
mod color;
mod error;
mod foul;
mod history;
mod outcome;
mod point;
mod rule;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

pub(crate) use board::Board;
pub use color::Color;
pub use error::GameError;
pub use foul::Foul;
pub use history::Game;
pub use outcome::Outcome;
pub use point::{Point, Size};
pub(crate) use point::{format_moves, parse_moves, split_moves};
pub use rule::Rule;
