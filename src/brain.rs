//! The engine, speaking the Gomocup protocol on standard input and output.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use fivefold_program::{EngineOptions, exit_code, start_logging};
use fivefold_protocol as protocol;

/// A Gomoku and Renju engine. It reads Gomocup commands on stdin and answers on stdout.
#[derive(Parser)]
#[command(name = "pbrain-fivefold", version)]
#[command(after_help = "Example:\n  printf 'START 15\\nBEGIN\\nTURN 0,0\\nEND\\n' | pbrain-fivefold")]
struct Args {
    /// Take moves from this database; only Yixin-Board's commands change it
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineOptions,
    /// Yixin-Board passes this; there is nothing to switch.
    #[arg(long, hide = true)]
    force_utf8: bool,
}

fn main() -> ExitCode {
    start_logging();
    // The engine survives a fault in its search, but a report on standard error would lose the game.
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    let args = Args::parse();
    let serve = || {
        let book = args.book.as_deref().map(protocol::Store::with_file).transpose()?;
        let mut engine = args.engine.factory()?();
        // The tests run a debug build, in which a fault must show.
        if !cfg!(debug_assertions) {
            engine.survive_faults();
        }
        Ok(protocol::serve(engine, book, io::stdin(), io::stdout())?)
    };
    exit_code(serve())
}
