//! The subcommands that measure the engine and make its weights.

mod assess;
mod bench;
mod calibrate;
mod fit;
mod learn;
mod openings;
mod playouts;
mod selfplay;
mod train;
mod tune;

use std::io::Write;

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
            Self::Fit(args) => args.run(out),
            Self::Train(args) => args.run(out),
            Self::Assess(args) => args.run(out),
            Self::Tune(args) => args.run(out),
            Self::Calibrate(args) => args.run(out),
        }
    }
}

fn warn(warning: &str) {
    // Losing a warning is better than losing the run.
    let _ = writeln!(std::io::stderr(), "warning: {warning}");
}
