//! Paired matches between any two Gomocup engines, their statistics and their files.

mod archive;
pub mod openings;
mod process;
mod referee;
pub mod results;
mod runner;
pub mod stats;
pub mod workers;

pub use archive::Archive;
pub use referee::{Conditions, EngineConfig};
pub use runner::{MatchPlan, Pair, run};
