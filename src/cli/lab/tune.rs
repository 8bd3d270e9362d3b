use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use crate::options::count;
use fivefold_core::search::{Params, Tunable};
use fivefold_engine::Limits;
use fivefold_files::{Kind, Outputs};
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
    /// Tune only these, separated by commas; fewer settle in fewer games [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', hide_possible_values = true, value_parser = names())]
    parameters: Vec<String>,
    /// Keep the games in this new file, for `train`
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    #[command(flatten)]
    play: super::PlayOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let limits = match self.turn_ms {
            Some(ms) => Limits::new().move_time(Duration::from_millis(ms)),
            None => Limits::new().nodes(self.nodes).reuse_table(),
        };
        // Games may have taken days.
        let mut outputs = Outputs::new(None::<&PathBuf>);
        let record = self.record.as_ref().map(|path| outputs.check_new(path, Kind::SelfPlay)).transpose()?;
        let is_wanted = |each: &&Tunable| {
            self.parameters.is_empty() || self.parameters.iter().any(|name| name == each.name)
        };
        let tunables: Vec<_> = Params::TUNABLES.iter().filter(is_wanted).collect();
        let plan = self.play.plan(self.pairs, self.nodes);
        let tuned = tune::run(&plan, &tunables, &limits, self.play.engine.factory()?)?;
        record.map(|file| file.write(&tuned.games)).transpose()?;
        for (tunable, value) in tunables.iter().zip(tuned.values) {
            writeln!(out, "{} {value}", tunable.name)?;
        }
        Ok(())
    }
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(Params::TUNABLES.iter().map(|tunable| tunable.name))
}
