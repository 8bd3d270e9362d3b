use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::batch::write_json;
use super::messages::warn;
use crate::arena::Summary;
use crate::arena::results::{self, Total};
use crate::arena::stats::Tally;
use crate::report::plain;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `match --results`
    #[arg(required = true)]
    results: Vec<PathBuf>,
    /// Print one JSON object for each setting, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: Gate,
}

#[derive(clap::Args)]
pub struct Gate {
    /// Fail if the first engine scores less than this
    #[arg(long, value_name = "PERCENT")]
    need: Option<f64>,
}

impl Gate {
    pub fn check(&self, tally: &Tally) -> Result<()> {
        let need = self.need.unwrap_or(0.0);
        ensure!(100.0 * tally.score() >= need, "the first engine scored less than {need}%");
        Ok(())
    }
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let totals = results::totals(&self.results, &warn)?;
        for (setting, total) in &totals {
            let name = setting.as_ref().map_or("no setting is named".to_owned(), ToString::to_string);
            if self.json {
                write_json(&Summary::new(setting.as_ref(), total, None), out)?;
            } else if setting.is_none() && totals.len() == 1 {
                writeln!(out, "{}", total.tally)?;
            } else {
                writeln!(out, "{}: {}", total.tally, plain::line(&name))?;
            }
            warn_of_repeats(&name, total);
        }
        totals.values().try_for_each(|total| self.gate.check(&total.tally))
    }
}

pub fn warn_of_repeats(name: &str, total: &Total) {
    if total.repeated > 0 {
        let games: u64 = total.tally.games().iter().sum();
        let repeats = format!("{} of {games} games repeat an earlier one", total.repeated);
        warn(name, &format!("{repeats}, so the interval is too narrow; vary the openings or the engines"));
    }
}
