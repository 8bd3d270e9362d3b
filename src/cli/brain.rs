//! The protocol program.

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

use super::options::EngineOptions;
use crate::protocol;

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

/// The whole of the `pbrain-fivefold` program.
pub fn brain_main() -> ExitCode {
    super::start_logging();
    // The engine survives a fault in its search, but a report on standard error would lose the game.
    std::panic::set_hook(Box::new(|panic| log::error!("{panic}")));
    let args = Args::parse();
    let serve = || {
        let book = args.book.as_deref().map(protocol::Store::with_file).transpose()?;
        Ok(protocol::serve(args.engine.factory()?(), book, io::stdin(), io::stdout())?)
    };
    super::exit_code(serve())
}
