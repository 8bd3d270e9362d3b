//! The JSON interface behind the analysis board, and its two hosts: an HTTP server and a WebAssembly module.
//!
//! The page holds the record and sends what each question needs, so nothing is kept here but an engine's table
//! and the open collections.
//! A *call* is answered at once. A *search* reports its progress until it ends or is stopped.
//! The interface is private to the page in `web/`, whose `js/types.js` has the same shapes.

pub mod calls;
mod collections;
mod explorer;
mod files;
mod flat;
mod link;
mod message;
mod opening;
mod position;
mod puzzles;
pub mod searches;
#[cfg(feature = "server")]
pub mod server;
mod solving;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use collections::Shelf;
use fivefold_book::Book;

/// What a command line can bring. The default is for none.
#[derive(Default)]
pub struct Extras {
    pub book: Option<Book>,
    /// The first game to show.
    input: Option<files::Input>,
    collection: Option<Arc<Shelf>>,
}

/// The page, as one search sees it.
pub trait Listener {
    fn report(&self, line: &[u8]);

    fn should_stop(&self) -> bool;
}
