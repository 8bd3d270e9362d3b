//! `INFO` keys, and the limits that they add up to.

use std::time::Duration;

use super::command::{first_word, number};
use crate::engine::Limits;
use crate::game::Rule;
use crate::search::MAX_DEPTH;

/// Hosts write "no match limit" as 0, 100000000 or 2147483647.
const UNLIMITED_CLOCK_MS: i64 = 100_000_000;

/// A greater difference from our own count is a changed clock, not a slow host.
const MAX_LAG_MS: i64 = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Setting {
    TurnTime(i64),
    MatchTime(i64),
    TimeLeft(i64),
    Increment(i64),
    Depth(i64),
    Nodes(i64),
    Memory(i64),
    Rule(Rule),
    /// A search parameter, for matches between settings.
    Tune(String, i64),
}

impl Setting {
    /// Reads what follows `INFO`. `None` for a key that changes nothing.
    pub fn parse(text: &str) -> Result<Option<Self>, String> {
        let (key, value) = first_word(text);
        let key = key.to_ascii_lowercase();
        let setting = match key.as_str() {
            "timeout_turn" => number(value).map(|ms| Self::TurnTime(ms.max(0))),
            "timeout_match" => number(value).map(Self::MatchTime),
            "time_left" => number(value).map(Self::TimeLeft),
            "time_increment" => number(value).map(Self::Increment),
            "max_depth" => number(value).map(Self::Depth),
            "max_node" => number(value).map(Self::Nodes),
            "max_memory" => number(value).map(Self::Memory),
            "rule" => number(value).and_then(rule).map(Self::Rule),
            _ => {
                return Ok(key
                    .strip_prefix("tune.")
                    .zip(number(value).ok())
                    .map(|(name, n)| Self::Tune(name.into(), n)));
            }
        };
        setting.map(Some).map_err(|why| format!("INFO {key} was ignored: {why}"))
    }
}

/// The bits are 1 for exactly five, 2 for a continuous game, 4 for renju and 8 for caro.
fn rule(bits: i64) -> Result<Rule, String> {
    let known = u8::try_from(bits).ok().filter(|bits| *bits < 16);
    let rule = known.and_then(|bits| Rule::from_code(if bits & 4 == 0 { bits & 9 } else { 4 }));
    rule.ok_or_else(|| format!("{bits} is not a rule; the rules are 0, 1, 4, 8 and 9"))
}

/// Each is `None` until the host sends it.
#[derive(Default)]
pub struct Settings {
    pub rule: Rule,
    pub turn_ms: Option<i64>,
    pub match_ms: Option<i64>,
    pub increment_ms: Option<i64>,
    pub depth: Option<i64>,
    pub nodes: Option<i64>,
    /// From the host, for the coming move.
    told_left_ms: Option<i64>,
    /// By our own count, for hosts that do not say.
    reckoned_left_ms: Option<i64>,
    /// A running average of how much more the host charges for a move than we count.
    lag: Duration,
}

impl Settings {
    pub fn limits(&self) -> Limits {
        let duration = |ms: i64| Duration::from_millis(ms.max(0) as u64);
        let mut limits = Limits::new();
        if let Some(ms) = self.turn_ms {
            limits = limits.move_time(duration(ms));
        }
        if let Some(ms) = self.left_ms() {
            limits = limits.clock(duration(ms), duration(self.increment_ms.unwrap_or(0)));
            limits.lag = self.lag * 5 / 4;
        }
        if let Some(plies) = self.depth.filter(|plies| (1..MAX_DEPTH.into()).contains(plies)) {
            limits = limits.depth(plies as u32);
        }
        if let Some(count) = self.nodes.filter(|&count| count > 0) {
            limits = limits.nodes(count as u64);
        }
        limits
    }

    fn left_ms(&self) -> Option<i64> {
        let has_clock = self.match_ms.is_none_or(|ms| (1..UNLIMITED_CLOCK_MS).contains(&ms));
        let left = self.told_left_ms.or(self.reckoned_left_ms).or(self.match_ms);
        left.filter(|&ms| has_clock && ms < UNLIMITED_CLOCK_MS)
    }

    pub fn tell_time_left(&mut self, ms: i64) {
        if let Some(reckoned) = self.reckoned_left_ms.take() {
            let lag = Duration::from_millis(reckoned.saturating_sub(ms).clamp(0, MAX_LAG_MS) as u64);
            self.lag = (self.lag * 7 + lag) / 8;
        }
        self.told_left_ms = Some(ms);
    }

    pub fn charge_move(&mut self, took: Duration) {
        let gain = self.increment_ms.unwrap_or(0).clamp(0, UNLIMITED_CLOCK_MS) - took.as_millis() as i64;
        self.reckoned_left_ms = self.left_ms().map(|ms| ms.saturating_add(gain));
        self.told_left_ms = None;
    }

    pub fn reset_clock(&mut self) {
        self.reckoned_left_ms = None;
    }
}
