//! The fast position: what a stone on each empty cell would threaten, kept up move by move.
//!
//! A cell's four lines each have a [`LineClass`] for each colour. The four classes make a [`Code`],
//! which the evaluation weighs, and a [`Threat`], which the search reasons with.

mod cell;
mod class;
mod code;
mod defence;
mod foul;
mod frame;
mod lines;
mod position;
mod relevance;
mod rules;
mod series;
mod spite;
mod tables;
#[cfg(test)]
mod tests;
mod wins;

pub use cell::{Cell, CellSet, Direction, for_each_distance, set_bits};
pub use class::{Classifier, LineClass, ray_id};
pub use code::{Code, Threat};
pub use defence::Defences;
pub use lines::LineWords;
pub use position::Position;
pub use rules::*;
pub use series::{Four, Series};
pub use spite::SpiteFour;
pub use tables::{RayNumbers, ray, ray_count};
