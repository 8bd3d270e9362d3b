//! Paired matches between any two Gomocup engines, their statistics and their files.

mod archive;
mod config;
pub mod opening_steps;
pub mod openings;
mod player;
mod process;
mod referee;
pub mod results;
mod runner;
pub mod stats;
mod summary;
pub mod workers;

pub use archive::Archive;
pub use config::EngineConfig;
pub use referee::Conditions;
pub use runner::{MatchPlan, Pair, run};
pub use summary::Summary;
