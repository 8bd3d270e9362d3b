//! The two programs' entry points, and a file for each subcommand.

mod analyze;
mod batch;
mod book;
mod brain;
mod convert;
mod input;
mod judge;
mod lab;
mod matches;
mod messages;
mod opening;
mod options;
mod play;
mod progress;
mod review;
mod show;
mod solve;
mod sources;
mod verify;
mod web;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

pub use brain::brain_main;
use clap::{CommandFactory, Parser};

/// Tools around the Fivefold engine. To play through a GUI or a pipe, run pbrain-fivefold.
#[derive(Parser)]
#[command(name = "fivefold", version)]
#[command(after_help = "A point is a column letter and a row number, such as h8.\n\nExamples:\n  \
    fivefold web\n  fivefold play\n  fivefold analyze h8i9j7 --lines 3\n  \
    fivefold solve game.sgf --ply 30 --proof proof.sgf\n  fivefold judge --json games/*.psq")]
enum Tool {
    /// Play in the terminal, against the engine or another person
    Play(play::Args),
    /// Study and play on a board in the browser
    Web(web::Args),
    /// Show the best moves, their win rates and their lines
    Analyze(analyze::Args),
    /// Decide whether the side to move has a forced win
    Solve(solve::Args),
    /// Check a proof from `solve` with the plain referee
    Verify(verify::Args),
    /// Give a game's result and Black's forbidden points
    Judge(judge::Args),
    /// Rate each move of a game, and find where it was lost
    Review(review::Args),
    /// Advise on a step of an opening rule
    Opening(opening::Args),
    /// Read, fill and grow an opening database
    #[command(subcommand)]
    Book(book::Command),
    /// Draw a position as text or SVG
    Show(show::Args),
    /// Write a game or library as a move string, .psq, SGF or .lib
    Convert(convert::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Play paired games between two Gomocup engines
    Match(matches::duel::Args),
    /// Play a round robin or a gauntlet of engines, and rate them
    Tournament(matches::tournament::Args),
    /// Add up saved results, or rate the players of saved games
    Elo(matches::elo::Args),
    #[command(flatten)]
    Lab(lab::Command),
}

/// The whole of the `fivefold` program.
pub fn tool_main() -> ExitCode {
    start_logging();
    let out = &mut io::stdout();
    exit_code(match Tool::parse() {
        Tool::Play(args) => args.run(out),
        Tool::Web(args) => args.run(out),
        Tool::Analyze(args) => args.run(out),
        Tool::Solve(args) => args.run(out),
        Tool::Verify(args) => args.run(out),
        Tool::Judge(args) => args.run(out),
        Tool::Review(args) => args.run(out),
        Tool::Opening(args) => args.run(out),
        Tool::Book(command) => command.run(out),
        Tool::Show(args) => args.run(out),
        Tool::Convert(args) => args.run(out),
        Tool::Completions { shell } => completions(shell, out),
        Tool::Match(args) => args.run(out),
        Tool::Tournament(args) => args.run(out),
        Tool::Elo(args) => args.run(out),
        Tool::Lab(command) => command.run(out),
    })
}

fn completions(shell: clap_complete::Shell, out: &mut impl Write) -> anyhow::Result<()> {
    // Through memory, because the generator panics if its output fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Tool::command(), "fivefold", &mut script);
    Ok(out.write_all(&script)?)
}

/// Silent unless `RUST_LOG` is set, because Piskvork reads standard error as protocol.
fn start_logging() {
    let _ = env_logger::Builder::from_env(env_logger::Env::default().default_filter_or("off")).try_init();
}

/// A reader that has gone away is no error.
fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    match result {
        Err(error) if error.is::<batch::Reported>() => ExitCode::FAILURE,
        Err(error) if !is_broken_pipe(&error) => {
            messages::error(&format!("{error:#}"));
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}

#[test]
fn the_arguments_are_consistent() {
    Tool::command().debug_assert();
}
