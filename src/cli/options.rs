//! Options that several subcommands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use super::files;
use crate::engine::Engine;
use crate::eval::weights::Weights;
use crate::game::{Rule, Size};

#[derive(clap::Args)]
pub struct BoardOptions {
    /// freestyle, standard, renju, caro (Gomocup's 9) or caro6 (its 8)
    #[arg(long, default_value = "freestyle")]
    pub rule: Rule,
    /// A side from 5 to 22, or two such as 22x9
    #[arg(long, default_value = "15")]
    pub size: Size,
}

#[derive(clap::Args)]
pub struct RunOptions {
    /// Runs with different seeds do different work, and their outputs merge
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Games to play at once
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: u16,
}

impl RunOptions {
    pub fn jobs(&self) -> usize {
        self.jobs.into()
    }
}

/// A count from 1 to ten million; lists of that length are held in memory.
pub fn count() -> impl clap::builder::TypedValueParser<Value = u64> {
    clap::value_parser!(u64).range(1..=10_000_000)
}

#[derive(clap::Args)]
pub struct EngineOptions {
    /// Evaluate with these pattern weights, from `fivefold fit`
    #[arg(long, value_name = "FILE")]
    patterns: Option<PathBuf>,
}

impl EngineOptions {
    /// Reads the files once, for any number of engines.
    pub fn factory(&self) -> Result<impl Fn() -> Engine + Sync + use<>> {
        let weights = self
            .patterns
            .as_deref()
            .map(|path| files::read(path, Weights::from_bytes))
            .transpose()?
            .map(Arc::new);
        Ok(move || {
            let mut engine = Engine::new();
            engine.weights.clone_from(&weights);
            engine
        })
    }
}
