use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use fastrand::Rng;

use fivefold_core::eval::nnue::Network;
use fivefold_core::eval::weights::Weights;
use fivefold_files::{self as files, Kind, Outputs};
use fivefold_lab::games;
use fivefold_lab::train::{self, Checkpoint, Epoch, Learner, Plan, curve};
use fivefold_rules::Rule;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `selfplay`, or playouts that a teacher has labelled
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Where to write the network, after every epoch
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    /// Also write the exact state there; if the file holds this run, resume it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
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
    /// The rate at the end; above 0 for a stage that another will go on from
    #[arg(long, value_name = "RATE", default_value_t = 0.0)]
    final_rate: f32,
    /// Positions in a step; many threads need a larger batch
    #[arg(long, value_name = "N", default_value_t = train::BATCH, value_parser = clap::value_parser!(u16).range(1..))]
    batch: u16,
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
        super::check_rate(self.rate)?;
        ensure!((0.0..=self.rate).contains(&self.final_rate), "the final rate must be from 0 to the rate");
        let mut outputs = Outputs::new(self.games.iter().chain(&self.from).chain(&self.patterns));
        let output = outputs.check(&self.output, Kind::Network)?;
        let mut check =
            |path: &Option<PathBuf>, kind| path.as_ref().map(|path| outputs.check(path, kind)).transpose();
        let checkpoint = check(&self.checkpoint, Kind::Checkpoint)?;
        let curve = check(&self.curve, Kind::Report)?;
        let plan = Plan {
            epochs: self.epochs.into(),
            rate: self.rate,
            final_rate: self.final_rate,
            holds_out: true,
            batch: self.batch.into(),
            seed: self.seed,
            threads: self.jobs.into(),
        };
        let learner = self.learner()?;
        let games = games::read_files(&self.games, super::warn)?;
        let mut state = Checkpoint::new(learner, plan.fingerprint(&games));
        let mut report = |state: &Checkpoint| {
            output.write(&state.learner.network().to_bytes())?;
            if let Some(curve) = &curve {
                curve.write(curve::svg(&state.epochs).as_bytes())?;
            }
            write_losses(out, &state.epochs)
        };
        if let Some(path) = self.checkpoint.as_ref().filter(|path| path.is_file()) {
            state = files::read(path, |bytes| state.resumed_from(bytes))?;
            report(&state)?;
        }
        train::run(&plan, &games, &mut state, |state| {
            if let Some(checkpoint) = &checkpoint {
                checkpoint.write(&state.bytes())?;
            }
            report(state)
        })
    }

    fn learner(&self) -> Result<Learner> {
        let rng = &mut Rng::with_seed(self.seed);
        let mut learner = match &self.from {
            Some(path) => files::read(path, |bytes| {
                Ok(if Kind::of(bytes) == Some(Kind::Checkpoint) {
                    Checkpoint::from_bytes(bytes)?.learner.for_rule(self.rule, rng)
                } else {
                    Learner::from_network(self.rule, &Network::from_bytes(bytes)?, rng)
                })
            })?,
            None => Learner::from_noise(self.rule, Network::embedded(self.rule).patterns.clone(), rng),
        };
        if let Some(path) = &self.patterns {
            learner.patterns = files::read(path, patterns_in)?;
        }
        Ok(learner)
    }
}

/// Those of the last epoch.
fn write_losses(out: &mut impl Write, epochs: &[Epoch]) -> Result<()> {
    let Some(Epoch { training, held_out }) = epochs.last() else { return Ok(()) };
    write!(out, "epoch {}: value {:.4}, policy {:.4}; ", epochs.len(), training.value, training.policy)?;
    write!(out, "held out: value {:.4}, policy {:.4}", held_out.value, held_out.policy)?;
    Ok(writeln!(out, ", {:.4} unmixed", held_out.unmixed_policy)?)
}

fn patterns_in(bytes: &[u8]) -> Result<Arc<Weights>> {
    Ok(match Kind::of(bytes) {
        Some(Kind::Network) => Network::from_bytes(bytes)?.patterns,
        _ => Arc::new(Weights::from_bytes(bytes)?),
    })
}
