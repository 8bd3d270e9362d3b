//! `INFO` keys, and the limits that they add up to.

use std::time::Duration;

use super::fields::{first_word, number};
use fivefold_engine::Limits;
use fivefold_rules::Rule;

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
    /// In kilobytes.
    HashSize(i64),
    Threads(i64),
    Level(i64),
    Pondering(i64),
    Detail(i64),
    GameType(i64),
    DistinctFifths(bool),
    UseDatabase(bool),
    ReadOnlyDatabase(bool),
    /// 1 for exactly five, 2 for a continuous game, 4 for renju and 8 for caro.
    Rule(u8),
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
            "hash_size" => number(value).map(Self::HashSize),
            "thread_num" => number(value).map(Self::Threads),
            "level" => number(value).and_then(level).map(Self::Level),
            "pondering" => number(value).map(Self::Pondering),
            "show_detail" => number(value).map(Self::Detail),
            "game_type" => number(value).map(Self::GameType),
            "nbestsym" => number(value).map(|flag| Self::DistinctFifths(flag != 0)),
            "usedatabase" => number(value).map(|flag| Self::UseDatabase(flag != 0)),
            "database_readonly" => number(value).map(|flag| Self::ReadOnlyDatabase(flag != 0)),
            "rule" => number(value).and_then(rule).map(Self::Rule),
            _ => {
                let parameter = key.strip_prefix("tune.").zip(number(value).ok());
                return Ok(parameter.map(|(name, value)| Self::Tune(name.into(), value)));
            }
        };
        setting.map(Some).map_err(|why| format!("INFO {key} was ignored: {why}"))
    }
}

fn level(level: i64) -> Result<i64, String> {
    if (1..=10).contains(&level) { Ok(level) } else { Err(format!("{level} is not a level from 1 to 10")) }
}

fn rule(bits: i64) -> Result<u8, String> {
    let known = u8::try_from(bits).ok().filter(|bits| *bits < 16);
    known.ok_or_else(|| {
        format!("{bits} is not a rule; the rules are 0, 1, 4, 8 and 9, plus 2 for a continuous game")
    })
}

/// Each option is `None` until the host sends it.
#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct Settings {
    rule_bits: u8,
    pub has_rule: bool,
    pub uses_yixin_commands: bool,
    /// The host has sent one that a match has no use for, so its searches are a person's analysis.
    pub is_analysing: bool,
    /// Yixin-Board always sends a node limit, but its users expect the table to last.
    pub keeps_table: bool,
    pub is_against_human: bool,
    pub ponders: bool,
    pub wants_distinct_fifths: bool,
    pub detail: i64,
    turn_ms: Option<i64>,
    match_ms: Option<i64>,
    increment_ms: Option<i64>,
    depth: Option<i64>,
    nodes: Option<i64>,
    /// From the host, for the coming move.
    reported_left_ms: Option<i64>,
    /// By our own count, for hosts that do not send.
    estimated_left_ms: Option<i64>,
    /// A running average of how much more the host charges for a move than we count.
    lag: Duration,
}

impl Settings {
    /// Takes the settings that are not the engine's own.
    pub fn set(&mut self, setting: &Setting) {
        match *setting {
            Setting::TurnTime(ms) => self.turn_ms = Some(ms),
            Setting::MatchTime(ms) => {
                self.match_ms = Some(ms);
                self.reset_clock();
            }
            Setting::TimeLeft(ms) => self.set_time_left(ms),
            Setting::Increment(ms) => self.increment_ms = Some(ms),
            Setting::Depth(plies) => self.depth = Some(plies),
            Setting::Nodes(count) => self.nodes = Some(count),
            Setting::Pondering(flag) => self.ponders = flag != 0,
            Setting::Detail(bits) => self.detail = bits.max(0) & 3,
            Setting::GameType(kind) => self.is_against_human = kind == 0,
            Setting::DistinctFifths(flag) => self.wants_distinct_fifths = flag,
            Setting::Rule(bits) => {
                self.rule_bits = bits;
                self.has_rule = true;
            }
            Setting::Memory(_)
            | Setting::HashSize(_)
            | Setting::Threads(_)
            | Setting::Level(_)
            | Setting::UseDatabase(_)
            | Setting::ReadOnlyDatabase(_)
            | Setting::Tune(..) => {}
        }
    }

    pub fn rule(&self) -> Rule {
        let is_renju = self.rule_bits & 4 != 0 || (self.rule_bits == 2 && self.uses_yixin_commands);
        if is_renju { Rule::Renju } else { Rule::from_code(self.rule_bits & 9).unwrap_or_default() }
    }

    /// To Yixin-Board a plain 2 is renju.
    pub fn is_continuous(&self) -> bool {
        self.rule_bits & 2 != 0 && !(self.rule_bits == 2 && self.uses_yixin_commands)
    }

    pub fn limits(&self) -> Limits {
        let duration = |ms: i64| Duration::from_millis(ms.max(0) as u64);
        let mut limits = Limits::new().for_host(self.lag * 5 / 4);
        if let Some(ms) = self.turn_ms {
            limits = limits.move_time(duration(ms));
        }
        if let Some(ms) = self.left_ms() {
            limits = limits.clock(duration(ms), duration(self.increment_ms.unwrap_or(0)));
        }
        if let Some(plies) = self.depth.filter(|plies| (1..Limits::MAX_DEPTH.into()).contains(plies)) {
            limits = limits.depth(plies as u32);
        }
        if let Some(count) = self.nodes.filter(|&count| count > 0) {
            limits = limits.nodes(count as u64);
        }
        if self.keeps_table { limits.reuse_table() } else { limits }
    }

    /// How long a move may wait for something else than its search.
    pub fn spare_time(&self) -> Duration {
        let allowed = self.turn_ms.into_iter().chain(self.left_ms().map(|ms| ms / 10)).min();
        allowed.map_or(Duration::MAX, |ms| Duration::from_millis(ms.max(0) as u64 / 2))
    }

    fn left_ms(&self) -> Option<i64> {
        let has_clock = self.match_ms.is_none_or(|ms| (1..UNLIMITED_CLOCK_MS).contains(&ms));
        let left = self.reported_left_ms.or(self.estimated_left_ms).or(self.match_ms);
        left.filter(|&ms| has_clock && ms < UNLIMITED_CLOCK_MS)
    }

    fn set_time_left(&mut self, ms: i64) {
        if let Some(estimated) = self.estimated_left_ms.take() {
            let lag = Duration::from_millis(estimated.saturating_sub(ms).clamp(0, MAX_LAG_MS) as u64);
            self.lag = (self.lag * 7 + lag) / 8;
        }
        self.reported_left_ms = Some(ms);
    }

    pub fn charge_move(&mut self, took: Duration) {
        let gain = self.increment_ms.unwrap_or(0).clamp(0, UNLIMITED_CLOCK_MS) - took.as_millis() as i64;
        self.estimated_left_ms = self.left_ms().map(|ms| ms.saturating_add(gain));
        self.reported_left_ms = None;
    }

    pub fn reset_clock(&mut self) {
        self.estimated_left_ms = None;
    }
}
