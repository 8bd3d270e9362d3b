use std::io::Write;

use anyhow::Result;

use crate::options::EngineOptions;
use fivefold_engine::bench;

#[derive(clap::Args)]
pub struct Args {
    /// Plies to search each position to
    #[arg(long, default_value_t = bench::DEPTH, value_parser = clap::value_parser!(u32).range(1..100))]
    depth: u32,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let totals = bench::run(self.depth, self.engine.factory()?())?;
        writeln!(out, "nodes {}", totals.nodes)?;
        writeln!(out, "nodes/s {:.0}", totals.nodes as f64 / totals.time.as_secs_f64())?;
        Ok(writeln!(out, "signature {:08x}", totals.signature)?)
    }
}
