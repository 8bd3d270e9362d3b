//! Paired matches between any two Gomocup engines, their statistics and their files.

mod archive;
pub mod command;
mod config;
mod connection;
mod log;
pub mod opening_steps;
pub mod openings;
mod player;
mod process;
mod referee;
mod replies;
pub mod results;
mod runner;
pub mod stats;
mod summary;
pub mod workers;

pub use archive::Archive;
pub use config::EngineConfig;
pub use log::Log;
pub use process::Host;
pub use referee::{Conditions, Forfeit};
pub use runner::{MatchPlan, Pair, run};
pub use summary::Summary;

/// What the two engines are called.
pub const SIDES: [&str; 2] = ["first", "second"];
