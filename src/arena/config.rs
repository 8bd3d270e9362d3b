//! One side of a match: its engine, and its limits.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// Stored in results files under these names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct EngineConfig {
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
        write!(f, "{} ({})", self.command, details.join(", "))
    }
}
