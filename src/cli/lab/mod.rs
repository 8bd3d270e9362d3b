//! The subcommands that measure the engine and make its weights.

mod assess;
mod bench;
mod calibrate;
mod export;
mod fit;
pub mod games;
mod learn;
mod openings;
mod playouts;
mod selfplay;
mod train;
mod tune;

use std::io::Write;

use crate::options::{BoardOptions, EngineOptions, RunOptions};
use fivefold_lab::Plan;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Search a fixed set of positions; print nodes, nodes/s and a signature
    Bench(bench::Args),
    /// Print random openings that a search finds balanced
    Openings(openings::Args),
    /// Play, train and gate networks for every rule, until stopped
    Learn(learn::Args),
    /// Record games of the engine against itself, or resume doing so
    Selfplay(selfplay::Args),
    /// Branch lines of plausible moves off self-play games, for a teacher to label
    Playouts(playouts::Args),
    /// Print self-play games as JSON lines, with each move's score
    Export(export::Args),
    /// Fit pattern weights to self-play games
    Fit(fit::Args),
    /// Train a network on self-play games
    Train(train::Args),
    /// Compare a network's first guesses with the searches in self-play games
    Assess(assess::Args),
    /// Tune the search parameters by SPSA
    Tune(tune::Args),
    /// Compare win rates with the results of games
    Calibrate(calibrate::Args),
}

impl Command {
    pub fn run(self, out: &mut impl Write) -> anyhow::Result<()> {
        match self {
            Self::Bench(args) => args.run(out),
            Self::Openings(args) => args.run(out),
            Self::Learn(args) => args.run(out),
            Self::Selfplay(args) => args.run(out),
            Self::Playouts(args) => args.run(out),
            Self::Export(args) => args.run(out),
            Self::Fit(args) => args.run(out),
            Self::Train(args) => args.run(out),
            Self::Assess(args) => args.run(out),
            Self::Tune(args) => args.run(out),
            Self::Calibrate(args) => args.run(out),
        }
    }
}

/// The options of every command that plays the engine against itself.
#[derive(clap::Args)]
struct PlayOptions {
    #[command(flatten)]
    board: BoardOptions,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl PlayOptions {
    fn plan(&self, count: u64, nodes: u64) -> Plan {
        let BoardOptions { rule, size } = self.board;
        Plan { rule, size, nodes, count, seed: self.run.seed, jobs: self.run.jobs() }
    }
}

fn warn(warning: &str) {
    fivefold_program::print_message(&format!("warning: {warning}"));
}

fn check_rate(rate: f32) -> anyhow::Result<()> {
    anyhow::ensure!(rate > 0.0 && rate <= 1.0, "the rate must be above 0 and at most 1");
    Ok(())
}
