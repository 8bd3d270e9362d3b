//! The `fivefold` program, with a file for each subcommand.

mod analyze;
mod batch;
mod book;
mod collection;
mod convert;
mod games;
mod input;
mod judge;
mod lab;
mod matches;
mod messages;
mod opening;
mod options;
mod play;
mod progress;
mod puzzles;
mod review;
mod show;
mod solve;
mod sources;
mod verify;
mod web;

use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, FromArgMatches, Parser};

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
    /// Check a proof from `solve`, or puzzles, with the plain referee
    Verify(verify::Args),
    /// Give a game's result and Black's forbidden points
    Judge(judge::Args),
    /// Rate each move of a game and find where it was lost, or report on a player's games
    Review(review::Args),
    /// Search a collection by position, player or event
    Games(games::Args),
    /// Find the forced wins and single defences in a collection
    Puzzles(puzzles::Args),
    /// Advise on a step of an opening rule
    Opening(opening::Args),
    /// Read, fill, edit and grow an opening database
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

/// The commands, as `--help` lists them.
const GROUPS: [(&str, &str); 5] = [
    ("Play", "play web"),
    ("Study", "analyze solve verify judge review games puzzles opening book show convert"),
    ("Matches", "match tournament elo openings"),
    ("Lab", "bench learn selfplay playouts export fit train assess tune calibrate"),
    ("Other", "completions help"),
];

/// With the commands in groups, which the parser's own help lacks.
fn command() -> clap::Command {
    let mut tool = Tool::command();
    tool.build();
    let heading = *tool.get_styles().get_header();
    let literal = *tool.get_styles().get_literal();
    let mut listing = String::new();
    for (title, names) in GROUPS {
        let _ = writeln!(listing, "{heading}{title}:{heading:#}");
        for command in names.split(' ').filter_map(|name| tool.find_subcommand(name)) {
            let about = command.get_about().unwrap_or_default();
            let _ = writeln!(listing, "  {literal}{:<13}{literal:#}{about}", command.get_name());
        }
        listing.push('\n');
    }
    let options = format!("{heading}Options:{heading:#}\n{{options}}{{after-help}}");
    Tool::command().help_template(format!("{{about}}\n\n{{usage-heading}} {{usage}}\n\n{listing}{options}"))
}

/// Many programs read standard input unasked, so people pipe into these too.
fn with_stdin_tip(mut error: clap::Error) -> clap::Error {
    let lacks_input = error.kind() == ErrorKind::MissingRequiredArgument
        && error.get(ContextKind::InvalidArg).is_some_and(|missing| missing.to_string().contains("INPUT"));
    if lacks_input && !io::stdin().is_terminal() {
        let tip = "to read positions from standard input, add '-'";
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}

fn main() -> ExitCode {
    fivefold_program::start_logging();
    let out = &mut io::stdout();
    let matches = command().try_get_matches().unwrap_or_else(|error| with_stdin_tip(error).exit());
    let tool = Tool::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let result = match tool {
        Tool::Play(args) => args.run(out),
        Tool::Web(args) => args.run(out),
        Tool::Analyze(args) => args.run(out),
        Tool::Solve(args) => args.run(out),
        Tool::Verify(args) => args.run(out),
        Tool::Judge(args) => args.run(out),
        Tool::Review(args) => args.run(out),
        Tool::Games(args) => args.run(out),
        Tool::Puzzles(args) => args.run(out),
        Tool::Opening(args) => args.run(out),
        Tool::Book(command) => command.run(out),
        Tool::Show(args) => args.run(out),
        Tool::Convert(args) => args.run(out),
        Tool::Completions { shell } => completions(shell, out),
        Tool::Match(args) => args.run(out),
        Tool::Tournament(args) => args.run(out),
        Tool::Elo(args) => args.run(out),
        Tool::Lab(command) => command.run(out),
    };
    match result {
        Err(error) if error.is::<batch::Reported>() => ExitCode::FAILURE,
        _ => fivefold_program::exit_code(result),
    }
}

fn completions(shell: clap_complete::Shell, out: &mut impl Write) -> anyhow::Result<()> {
    // Through memory, because the generator panics if its output fails.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Tool::command(), "fivefold", &mut script);
    Ok(out.write_all(&script)?)
}

#[test]
fn the_arguments_are_consistent_and_each_command_is_in_the_help() {
    command().debug_assert();
    let help = command().render_help().to_string();
    for name in Tool::command().get_subcommands().map(clap::Command::get_name) {
        assert_eq!(help.lines().filter(|line| line.starts_with(&format!("  {name} "))).count(), 1, "{name}");
    }
}
