use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::options::{EngineOptions, RunOptions};
use fivefold_files::{Kind, Outputs};
use fivefold_lab::games;
use fivefold_lab::playouts::{self, Plan};

#[derive(clap::Args)]
pub struct Args {
    /// Files from `selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// A new file for the playouts
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Playouts from each game
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..))]
    per_game: u8,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        // A file of games looks just like one of playouts, and may have taken days.
        let output = Outputs::new(&self.games).check_new(&self.output, Kind::SelfPlay)?;
        let plan = Plan {
            per_game: self.per_game.into(),
            seed: self.run.seed,
            jobs: self.run.jobs(),
            eval_config: self.engine.factory()?().eval_config().clone(),
        };
        let (bytes, positions) = playouts::run(&plan, &games::read_files(&self.games, super::warn)?)?;
        output.write(&bytes)?;
        Ok(writeln!(out, "{}: {positions} positions", self.output.display())?)
    }
}
