use std::io::Write;

use anyhow::{Result, ensure};

use crate::options::count;
use fivefold_core::search::reported_percent;
use fivefold_lab::calibrate::{self, Band};

#[derive(clap::Args)]
pub struct Args {
    /// Games to play
    #[arg(long, default_value_t = 1000, value_parser = count())]
    games: u64,
    /// Nodes for each move
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    play: super::PlayOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let plan = self.play.plan(self.games, self.nodes);
        let forecasts = calibrate::forecasts(&plan, self.play.engine.factory()?)?;
        ensure!(!forecasts.is_empty(), "every position was proven at once; play more games");
        let in_use = reported_percent(plan.rule);
        writeln!(out, "scale in use {in_use}%, best fit {}%", calibrate::best_scale(&forecasts))?;
        for Band { positions, promised, scored } in calibrate::bands(&forecasts, in_use) {
            let [promised, scored] = [promised, scored].map(|share| 100.0 * share);
            writeln!(out, "promised {promised:.1}%, scored {scored:.1}%, in {positions} positions")?;
        }
        Ok(())
    }
}
