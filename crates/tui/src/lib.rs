//! The terminal board, and the same game line by line where there is no terminal.

mod action;
mod board_view;
mod input;
mod jobs;
pub mod line_mode;
mod opening;
mod screen;
mod session;
pub mod terminal;
#[cfg(test)]
mod tests;

pub use jobs::JobRunner;
pub use session::{Player, Session};
