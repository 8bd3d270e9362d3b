use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::options::count;
use fivefold_lab::selfplay::{self, Contents};

#[derive(clap::Args)]
pub struct Args {
    /// The file to add games to; those of this seed that it holds are not played again
    output: PathBuf,
    /// Games of this seed that the file should hold
    #[arg(long, default_value_t = 1000, value_parser = count())]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    play: super::PlayOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let plan = self.play.plan(self.games, self.nodes);
        let Contents { games, positions, warnings } =
            selfplay::run(&plan, &self.output, self.play.engine.factory()?)?;
        warnings.iter().for_each(|warning| super::warn(warning));
        Ok(writeln!(out, "{}: {games} games, {positions} positions", self.output.display())?)
    }
}
