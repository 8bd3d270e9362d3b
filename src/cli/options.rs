//! Options that several subcommands share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::files;
use crate::engine::Engine;
use crate::eval::network::Network;
use crate::eval::weights::Weights;
use crate::eval::{Judge, Source};
use crate::game::{Rule, Size};
use crate::simd::Simd;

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
    /// Evaluate with this network, from `fivefold train`
    #[arg(long, value_name = "FILE", group = "weights")]
    net: Option<PathBuf>,
    /// Evaluate with these pattern weights alone, from `fivefold fit`
    #[arg(long, value_name = "FILE", group = "weights")]
    patterns: Option<PathBuf>,
    /// Evaluate with the embedded pattern weights alone
    #[arg(long, group = "weights")]
    no_net: bool,
    /// scalar, avx2 or avx512; all give the same results [default: the fastest]
    #[arg(long, value_name = "SET", value_parser = parse_simd)]
    simd: Option<Simd>,
}

impl EngineOptions {
    /// Reads the files once, for any number of engines.
    pub fn factory(&self) -> Result<impl Fn() -> Engine + Sync + use<>> {
        let source = match (&self.net, &self.patterns) {
            (Some(path), _) => Source::Network(Arc::new(files::read(path, Network::from_bytes)?)),
            (_, Some(path)) => Source::Patterns(Arc::new(files::read(path, Weights::from_bytes)?)),
            _ if self.no_net => Source::EmbeddedPatterns,
            _ => Source::Embedded,
        };
        let judge = Judge { source, simd: self.simd.unwrap_or_default() };
        Ok(move || {
            let mut engine = Engine::new();
            engine.judge = judge.clone();
            engine
        })
    }
}

fn parse_simd(name: &str) -> Result<Simd> {
    let names = Simd::available().map(Simd::name).collect::<Vec<_>>().join(", ");
    Simd::available()
        .find(|simd| simd.name() == name)
        .with_context(|| format!("this processor has only {names}"))
}
