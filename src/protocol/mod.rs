//! The Gomocup protocol, as `protocol.md` describes it.
//!
//! One thread reads and parses the input into an inbox; the other carries out commands in order,
//! and looks into the inbox during a search for a reason to stop.

mod block;
mod command;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
#[cfg(test)]
mod gui_tests;
mod inbox;
mod monitor;
mod parser;
mod session;
mod settings;
mod stones;
#[cfg(test)]
mod tests;
mod voice;
mod yixin;

use std::io::{self, Read, Write};
use std::sync::Arc;

use crate::engine::Engine;
use inbox::Inbox;
use session::Session;

/// Plays until `END` or the end of `input`. Fails only if `output` does.
pub fn serve(engine: Engine, input: impl Read + Send + 'static, output: impl Write) -> io::Result<()> {
    let inbox = Arc::new(Inbox::default());
    let filler = Arc::clone(&inbox);
    // Never joined: it may be blocked in a read for as long as the host keeps the pipe open.
    std::thread::Builder::new().name("input".into()).spawn(move || filler.fill_from(input))?;
    Session::new(engine, &inbox, output).run()
}
