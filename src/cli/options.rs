//! Options that several subcommands share.

use std::time::Duration;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressFinish};

use fivefold_engine::{Engine, Limits};
pub use fivefold_program::EngineOptions;
use fivefold_rules::{Rule, Size};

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
pub struct SearchOptions {
    /// Search for this long, such as 500ms or 2m
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Enter this many positions; with one thread the result repeats exactly
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search this many plies deep; likewise
    #[arg(long, value_name = "D", value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: Option<u32>,
    /// Threads to search with
    #[arg(long, value_name = "T", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: u16,
}

impl SearchOptions {
    pub fn threads(&self) -> usize {
        self.threads.into()
    }

    pub fn apply(&self, mut engine: Engine, default_time: Duration) -> (Engine, Limits) {
        engine.set_threads(self.threads.into());
        let counts_work = self.nodes.is_some() || self.depth.is_some();
        let mut limits = Limits::new();
        if let Some(time) = self.time.or((!counts_work).then_some(default_time)) {
            limits = limits.move_time(time);
        }
        if let Some(nodes) = self.nodes {
            limits = limits.nodes(nodes);
        }
        if let Some(depth) = self.depth {
            limits = limits.depth(depth);
        }
        (engine, limits)
    }
}

pub fn parse_time(text: &str) -> Result<Duration> {
    let time = humantime::parse_duration(text)?;
    ensure!(time <= Duration::from_secs(365 * 24 * 3600), "the limit is a year");
    Ok(time)
}

/// Turns on standard error until it is dropped, and only at a terminal.
pub fn spinner(name: &str) -> ProgressBar {
    let spinner =
        ProgressBar::new_spinner().with_message(name.to_owned()).with_finish(ProgressFinish::AndClear);
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

pub fn allows_color() -> bool {
    std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
