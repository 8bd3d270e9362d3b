//! The opening database: Yixin and Rapfi's `.db`, with one entry for each position.
//!
//! `docs/book.md` describes the format. A [`Book`] is one in memory, and a [`BookFile`] keeps one on disk.

mod charset;
mod entry;
mod error;
mod export;
mod file;
mod format;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod grow;
mod guidance;
mod import;
mod links;
mod lock;
mod marks;
mod model;
mod position;
mod prune;
mod shared;
mod table;
#[cfg(test)]
mod tests;
mod text;
#[cfg(test)]
mod text_tests;
#[cfg(test)]
mod tree_tests;

pub use entry::Entry;
pub use error::BookError;
pub use file::{BookFile, SAVE_INTERVAL};
pub use grow::Grower;
pub use guidance::Guidance;
pub use model::{Book, BookMove};
pub use prune::{Deletion, Selection};
pub use shared::SharedBook;
