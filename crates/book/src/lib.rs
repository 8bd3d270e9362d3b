//! The opening database: Yixin and Rapfi's `.db`, with one entry for each position.
//!
//! `docs/book.md` describes the format. A [`Book`] is one in memory, and a [`BookFile`] keeps one on disk.
//!
//! ```
//! use fivefold::book::Book;
//! use fivefold::{AnalysisOptions, Engine, Game, Limits, Rule, Size, parse_moves};
//!
//! let mut book = Book::default();
//! book.import(&"(;RU[Renju];B[hh];W[ij]LB[aa:!])".parse()?, Rule::Renju, usize::MAX)?;
//! let live = Game::from_moves(Rule::Renju, Size::default(), &parse_moves("h8 i10")?)?.into();
//! let decision = Engine::new().decide(&live, &Limits::new(), &AnalysisOptions::new(), &book, &mut || false)?;
//! assert_eq!(decision.choices(), ["a1".parse()?]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod charset;
mod entry;
mod error;
mod export;
mod file;
mod format;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
mod grow;
mod guidance;
mod import;
mod links;
mod marks;
mod model;
mod position;
mod prune;
mod repertoire;
mod shared;
mod table;
#[cfg(test)]
mod tests;
mod text;

pub use entry::Entry;
pub use error::BookError;
pub use file::{BookFile, SAVE_INTERVAL};
pub use grow::Grower;
pub use model::{Book, BookMove};
pub use prune::{Deletion, Selection};
pub use repertoire::Mark;
pub use shared::SharedBook;
