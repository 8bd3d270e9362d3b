//! The Gomocup protocol, as `protocol.md` describes it.
//!
//! One thread reads and parses the input into a queue; the other carries out commands in order,
//! and looks into the queue during a search for a reason to stop.

mod block;
mod command;
mod fields;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
mod monitor;
mod output;
mod parser;
mod queue;
mod quoted;
mod request;
mod session;
mod settings;
mod stones;
#[cfg(test)]
mod tests;
mod yixin;

use std::io::{self, Read, Write};
use std::sync::Arc;

use fivefold_engine::Engine;
use queue::CommandQueue;
use session::Session;
pub use session::Store;

/// Plays until `END` or the end of `input`. Fails only if `output` does, or the last save of a database.
pub fn serve(
    engine: Engine,
    book: Option<Store>,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> io::Result<()> {
    let input = parser::decoded(input);
    let queue = Arc::new(CommandQueue::default());
    let readers_queue = Arc::clone(&queue);
    // Never joined: it may be blocked in a read for as long as the host keeps the pipe open.
    std::thread::Builder::new().name("input".into()).spawn(move || readers_queue.fill_from(input))?;
    Session::new(engine, book, &queue, output).run()
}
