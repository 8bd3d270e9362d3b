//! The opening database: Yixin and Rapfi's `.db`, with one entry for each position.
//!
//! `docs/book.md` describes the format. A [`Book`] is one in memory, and a [`BookFile`] keeps one on disk.

mod entry;
mod error;
mod file;
mod format;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod grow;
mod guidance;
mod lock;
mod model;
mod position;
mod prune;
mod records;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use entry::Entry;
pub use error::BookError;
pub use file::{BookFile, SAVE_INTERVAL};
pub use grow::Grower;
pub use guidance::Guidance;
pub use model::{Book, BookMove};
pub use prune::{Deletion, Selection};
