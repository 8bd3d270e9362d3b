//! Many games at once: an explorer of their positions, a summary of their reviews, and puzzles from them.
//!
//! ```
//! use fivefold::collection::{Collection, Filter};
//! use fivefold::record::Reader;
//! use fivefold::{Game, Rule, Size, parse_moves};
//!
//! let file = "(;PB[Jüri]PW[Ann]RE[B+];B[hh];W[hi];B[ii])(;PB[Juri]PW[Ben]RE[0];B[hh];W[gh];B[gg])";
//! let mut collection = Collection::new();
//! for record in Reader::new().read_text(file) {
//!     collection.add(&record?, "club.sgf")?;
//! }
//!
//! let filter = Filter { player: Some("juri".into()), ..Filter::default() };
//! let position = Game::from_moves(Rule::Freestyle, Size::default(), &parse_moves("h8 h9")?)?;
//! let found = collection.select(&filter).explore(&position);
//! assert_eq!(found.moves[0].turn, "i9".parse()?);
//! assert_eq!((found.results.games, found.results.black, found.results.draws), (2, 1, 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]

mod collection;
mod date;
mod departures;
mod explorer;
mod filter;
mod game;
mod line;
mod puzzle;
mod scanned;
mod summary;
#[cfg(test)]
mod tests;
mod texts;

pub use collection::Collection;
pub use date::{Date, NotADate};
pub use departures::{Departure, Departures};
pub use explorer::{Exploration, NextMove, Reached, Results};
pub use filter::{Filter, ResultFilter, Selection, opening_named};
pub use game::CollectedGame;
pub use puzzle::{Answer, Attempt, Puzzle, PuzzleFinder, PuzzleKind, Reply, Task};
pub use scanned::Scanned;
pub use summary::{Fault, OpeningTally, Summary, Tally, accuracy, review_from};
