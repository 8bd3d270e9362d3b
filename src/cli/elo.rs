use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::arena::results;
use crate::arena::stats::Tally;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `match --results`
    #[arg(required = true)]
    results: Vec<PathBuf>,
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
        let tally = results::total(&self.results)?;
        writeln!(out, "{tally}")?;
        self.gate.check(&tally)
    }
}
