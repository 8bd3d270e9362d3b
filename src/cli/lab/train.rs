use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::eval::network::Network;
use crate::eval::weights::Weights;
use crate::files::{self, Kind, Outputs};
use crate::game::Rule;
use crate::lab::games;
use crate::lab::train::{self, Epoch, Plan, curve};

#[derive(clap::Args)]
pub struct Args {
    /// Files from `selfplay`
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Where to write the network, after every epoch
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Start from this network or checkpoint, not from noise
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Build on the pattern weights in this file or network, not on those of --from or else the embedded ones
    #[arg(long, value_name = "FILE")]
    patterns: Option<PathBuf>,
    /// The rule that the network is for; under renju each colour gets its own codebook
    #[arg(long, default_value = "freestyle")]
    rule: Rule,
    /// Passes over the games
    #[arg(long, default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The learning rate at the start
    #[arg(long, default_value_t = 0.004)]
    rate: f32,
    /// Draw the losses in this SVG file
    #[arg(long, value_name = "FILE")]
    curve: Option<PathBuf>,
    /// Sets the first weights and the order of the samples
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Threads to train with
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..))]
    jobs: u8,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        ensure!(self.rate > 0.0 && self.rate <= 1.0, "the rate must be above 0 and at most 1");
        let mut outputs = Outputs::new(self.games.iter().chain(&self.from).chain(&self.patterns));
        let output = outputs.check(&self.output, Kind::Network)?;
        let curve = self.curve.as_ref().map(|path| outputs.check(path, Kind::Report)).transpose()?;
        let start = self
            .from
            .as_deref()
            .map(|path| files::read(path, |bytes| Ok(Network::from_bytes(bytes)?)))
            .transpose()?;
        let patterns = match (&self.patterns, &start) {
            (Some(path), _) => files::read(path, patterns_in)?,
            (None, Some(start)) => start.patterns.clone(),
            (None, None) => Network::embedded(self.rule).patterns.clone(),
        };
        let plan = Plan {
            rule: self.rule,
            start: start.as_ref(),
            patterns,
            epochs: self.epochs.into(),
            rate: self.rate,
            seed: self.seed,
            threads: self.jobs.into(),
        };
        train::run(&plan, &games::read_files(&self.games, super::warn)?, |network, epochs| {
            output.write(&network.to_bytes())?;
            if let Some(curve) = &curve {
                curve.write(curve::svg(epochs).as_bytes())?;
            }
            let Epoch { training, held_out } = epochs[epochs.len() - 1];
            write!(
                out,
                "epoch {}: value {:.4}, policy {:.4}; ",
                epochs.len(),
                training.value,
                training.policy
            )?;
            write!(out, "held out: value {:.4}, policy {:.4}", held_out.value, held_out.policy)?;
            Ok(writeln!(out, ", {:.4} unmixed", held_out.unmixed_policy)?)
        })?;
        Ok(())
    }
}

fn patterns_in(bytes: &[u8]) -> Result<Arc<Weights>> {
    Ok(match Kind::of(bytes) {
        Some(Kind::Network) => Network::from_bytes(bytes)?.patterns,
        _ => Arc::new(Weights::from_bytes(bytes)?),
    })
}
