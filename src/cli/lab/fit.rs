use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use fivefold_core::eval::weights::Weights;
use fivefold_files::{self as files, Kind, Outputs};
use fivefold_lab::{fit, games};
use fivefold_rules::Rule;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `selfplay`; with none, the starting weights are written as they are
    games: Vec<PathBuf>,
    /// Where to write the weights
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Start from these weights, not from a rough formula
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// The rule that the weights are for; under renju each colour gets its own
    #[arg(long, default_value = "freestyle")]
    rule: Rule,
    /// Passes over the games
    #[arg(long, default_value_t = 6)]
    epochs: u16,
    /// Sets the order of the samples
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let output = Outputs::new(&self.games).check(&self.output, Kind::Patterns)?;
        let start = self.from.map_or_else(
            || Ok(fit::seed_weights()),
            |path| files::read(&path, |bytes| Ok(Weights::from_bytes(bytes)?)),
        )?;
        let records = games::read_files(&self.games, super::warn)?;
        let (weights, losses) = fit::fit(self.rule, &start, &records, self.epochs.into(), self.seed);
        output.write(&weights.to_bytes())?;
        if let Some(losses) = losses {
            writeln!(out, "held-out loss: value {:.4}, prior {:.4}", losses.value, losses.prior)?;
        }
        Ok(())
    }
}
