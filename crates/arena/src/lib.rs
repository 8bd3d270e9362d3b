//! Paired matches and tournaments between Gomocup engines, their statistics and their files.

mod adjudication;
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
pub mod standings;
pub mod stats;
mod summary;
pub mod workers;

pub use adjudication::{Adjudication, Threshold};
pub use archive::Archive;
pub use config::EngineConfig;
pub use connection::Refusal;
pub use log::Log;
pub use process::Host;
pub use referee::Conditions;
pub use runner::{MatchPlan, Pair, run};
pub use summary::Summary;
