//! One side of a match: its engine, and its limits.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::replies::after_word;

const SIDES: [&str; 2] = ["first", "second"];
/// In bytes, unless an engine's settings name another.
pub const MAX_MEMORY: u64 = 350 << 20;

/// Stored in results files under these names.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EngineConfig {
    /// Only in a tournament.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    pub command: String,
    /// `key value` pairs, sent as `INFO` before each game.
    pub info: Vec<String>,
    pub turn_ms: Option<u64>,
    pub match_ms: Option<u64>,
    /// Added to the clock after each move.
    pub increment_ms: u64,
    pub nodes: Option<u64>,
    /// Tells one build from another: see [`super::command::checksum`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checksum: Option<String>,
}

impl EngineConfig {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.command)
    }

    /// What a sentence calls it, if it plays as `side` 0 or 1.
    pub fn title(&self, side: usize) -> String {
        self.name.clone().unwrap_or_else(|| format!("the {} engine", SIDES[side]))
    }

    /// What the log calls it.
    pub fn label(&self, side: usize) -> &str {
        self.name.as_deref().unwrap_or(SIDES[side])
    }

    /// In bytes.
    pub fn max_memory(&self) -> Option<u64> {
        let told = |pair: &String| after_word("max_memory ", pair)?.trim().parse().ok();
        Some(self.info.iter().rev().find_map(told).unwrap_or(MAX_MEMORY)).filter(|&bytes| bytes > 0)
    }

    pub fn turn(&self) -> Option<Duration> {
        self.turn_ms.map(Duration::from_millis)
    }

    /// All the time that the clock has given, once the engine has made that many `moves`.
    pub fn clock_after(&self, moves: usize) -> Option<Duration> {
        self.match_ms.map(|ms| Duration::from_millis(ms + self.increment_ms * moves as u64))
    }
}

impl fmt::Display for EngineConfig {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let limits = [
            self.match_ms.map(|ms| format!("{ms} ms a game")),
            (self.increment_ms > 0).then(|| format!("{} ms more a move", self.increment_ms)),
            self.turn_ms.map(|ms| format!("{ms} ms a move")),
            self.nodes.map(|nodes| format!("{nodes} nodes")),
            self.checksum.as_ref().map(|checksum| format!("build {checksum}")),
        ];
        let details: Vec<_> = limits.into_iter().flatten().chain(self.info.iter().cloned()).collect();
        write!(f, "{} ({})", self.name(), details.join(", "))
    }
}
