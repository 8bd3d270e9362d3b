//! The two programs' entry points, and a file for each subcommand.

mod bench;
mod brain;
mod elo;
mod files;
mod fit;
mod matches;
mod openings;
mod options;
mod selfplay;
mod train;
mod tune;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

pub use brain::brain_main;
use clap::Parser;

/// Tools around the Fivefold engine. To play through a GUI or a pipe, run pbrain-fivefold.
#[derive(Parser)]
#[command(name = "fivefold", version)]
enum Tool {
    /// Search a fixed set of positions; print nodes, nodes/s and a signature
    Bench(bench::Args),
    /// Play paired games between two Gomocup engines
    Match(matches::Args),
    /// Add up the results that runs of `match` saved
    Elo(elo::Args),
    /// Print random openings that a search finds balanced
    Openings(openings::Args),
    /// Record games of the engine against itself, or resume doing so
    Selfplay(selfplay::Args),
    /// Fit pattern weights to self-play games
    Fit(fit::Args),
    /// Train a network on self-play games
    Train(train::Args),
    /// Tune the search parameters by SPSA
    Tune(tune::Args),
}

/// The whole of the `fivefold` program.
pub fn tool_main() -> ExitCode {
    start_logging();
    let out = &mut io::stdout();
    exit_code(match Tool::parse() {
        Tool::Bench(args) => args.run(out),
        Tool::Match(args) => args.run(out),
        Tool::Elo(args) => args.run(out),
        Tool::Openings(args) => args.run(out),
        Tool::Selfplay(args) => args.run(out),
        Tool::Fit(args) => args.run(out),
        Tool::Train(args) => args.run(out),
        Tool::Tune(args) => args.run(out),
    })
}

/// Silent unless `RUST_LOG` is set, because Piskvork reads standard error as protocol.
fn start_logging() {
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).try_init();
}

/// A reader that has gone away is no error.
fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Err(error)
            if error
                .downcast_ref::<io::Error>()
                .is_none_or(|error| error.kind() != ErrorKind::BrokenPipe) =>
        {
            let _ = io::Write::write_all(&mut io::stderr(), format!("error: {error:#}\n").as_bytes());
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}
