use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use fivefold_lab::selfplay::{self, Contents, Plan};

use crate::options::{BoardOptions, EngineOptions, RunOptions, count};

#[derive(clap::Args)]
pub struct Args {
    /// The file to add games to; those of this seed that it holds are not played again
    output: PathBuf,
    #[command(flatten)]
    board: BoardOptions,
    /// Games of this seed that the file should hold
    #[arg(long, default_value_t = 1000, value_parser = count())]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    run: RunOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let BoardOptions { rule, size } = self.board;
        let plan = Plan {
            rule,
            size,
            nodes: self.nodes,
            seed: self.run.seed,
            games: self.games as u32,
            jobs: self.run.jobs(),
        };
        let Contents { games, positions, warnings } =
            selfplay::run(&plan, &self.output, self.engine.factory()?)?;
        warnings.iter().for_each(|warning| super::warn(warning));
        Ok(writeln!(out, "{}: {games} games, {positions} positions", self.output.display())?)
    }
}
