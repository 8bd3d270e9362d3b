use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use crate::options::count;
use fivefold_core::search::Params;
use fivefold_engine::Limits;
use fivefold_lab::tune;

#[derive(clap::Args)]
pub struct Args {
    /// Pairs of games to play
    #[arg(long, default_value_t = 5000, value_parser = count())]
    pairs: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 20_000)]
    nodes: u64,
    /// Limit each move by time instead, which weighs the cost of a node but does not repeat exactly
    #[arg(long, value_name = "MS", conflicts_with = "nodes")]
    turn_ms: Option<u64>,
    #[command(flatten)]
    play: super::PlayOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let limits = match self.turn_ms {
            Some(ms) => Limits::new().move_time(Duration::from_millis(ms)),
            None => Limits::new().nodes(self.nodes).reuse_table(),
        };
        let plan = self.play.plan(self.pairs, self.nodes);
        for (tunable, value) in
            Params::TUNABLES.iter().zip(tune::run(&plan, &limits, self.play.engine.factory()?)?)
        {
            writeln!(out, "{} {value}", tunable.name)?;
        }
        Ok(())
    }
}
