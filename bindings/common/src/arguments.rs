//! Checking numbers. The engine would clamp one that is out of range, which hides a caller's mistake.

use std::ops::RangeInclusive;
use std::time::Duration;

use crate::{Error, Result};
use fivefold_engine::{Engine, Limits, SolveOptions};

/// A float holds every whole number up to this.
const MAX_WHOLE: u64 = (1 << 53) - 1;

pub fn whole(name: &str, value: f64, range: RangeInclusive<u64>) -> Result<u64> {
    let (least, most) = range.into_inner();
    if value.fract() == 0.0 && (least as f64..=most as f64).contains(&value) {
        return Ok(value as u64);
    }
    let most = if most == MAX_WHOLE { "2^53 - 1".to_owned() } else { most.to_string() };
    Err(Error::BadArgument(format!("{name} must be a whole number from {least} to {most}, not {value}")))
}

fn optional(name: &str, value: Option<f64>, range: RangeInclusive<u64>) -> Result<Option<u64>> {
    value.map(|value| whole(name, value, range)).transpose()
}

pub struct Settings {
    pub level: f64,
    pub seed: Option<f64>,
    pub threads: f64,
    pub memory_mb: Option<f64>,
}

impl Settings {
    pub fn apply(&self, mut engine: Engine) -> Result<Engine> {
        engine.set_level(whole("level", self.level, 1..=Engine::MAX_LEVEL.into())? as u8);
        engine.set_threads(whole("threads", self.threads, 1..=Engine::MAX_THREADS as u64)? as usize);
        if let Some(seed) = optional("seed", self.seed, 0..=MAX_WHOLE)? {
            engine.set_seed(seed);
        }
        if let Some(megabytes) = optional("memory_mb", self.memory_mb, 32..=1 << 20)? {
            engine.set_memory_limit(megabytes << 20);
        }
        Ok(engine)
    }
}

/// The first limit that is reached ends the work.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub nodes: Option<f64>,
    /// In seconds; infinity is no limit.
    pub time: Option<f64>,
    pub depth: Option<f64>,
}

impl Effort {
    pub(crate) fn or_time(self, seconds: f64) -> Self {
        let is_unlimited = self.nodes.is_none() && self.depth.is_none();
        Self { time: self.time.or(is_unlimited.then_some(seconds)), ..self }
    }

    pub(crate) fn limits(self) -> Result<Limits> {
        let depth = optional("depth", self.depth, 1..=Limits::MAX_DEPTH.into())?.map(|depth| depth as u32);
        let limits = self.duration()?.into_iter().fold(Limits::new(), Limits::move_time);
        let limits = self.node_count()?.into_iter().fold(limits, Limits::nodes);
        Ok(depth.into_iter().fold(limits, Limits::depth))
    }

    pub(crate) fn solve_options(self) -> Result<SolveOptions> {
        let options = self.duration()?.into_iter().fold(SolveOptions::new(), SolveOptions::time);
        Ok(self.node_count()?.into_iter().fold(options, SolveOptions::nodes))
    }

    fn node_count(self) -> Result<Option<u64>> {
        optional("nodes", self.nodes, 1..=MAX_WHOLE)
    }

    fn duration(self) -> Result<Option<Duration>> {
        match self.time {
            Some(seconds @ 0.0..) => Ok(Some(Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX))),
            Some(other) => Err(Error::BadArgument(format!("time must be 0 or more seconds, not {other}"))),
            None => Ok(None),
        }
    }
}
