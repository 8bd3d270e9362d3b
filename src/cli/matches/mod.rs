//! The commands that play engines against each other, and add up their results.

pub mod duel;
pub mod elo;
mod entries;
mod options;
mod play;
mod standings;
pub mod tournament;
