//! The results file of a match. Each line holds one pair and all that it was played under, so that files merge
//! with `cat`, and a line that was cut short harms no other.
//!
//! Version 2 is `pair-v2` and a JSON object. Version 1 is `pair-v1 SEED PAIR SCORE SCORE`, and names no setting.

use std::collections::{BTreeMap, HashSet};
use std::fmt::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::stats::Tally;
use super::{Adjudication, EngineConfig};
use fivefold_files as files;
use fivefold_rules::Game;

const VERSION_1: &str = "pair-v1";
const VERSION_2: &str = "pair-v2 ";
const SCORES: [&str; 3] = ["0", "0.5", "1"];

/// What must be the same for results to add up.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Setting {
    pub first: EngineConfig,
    pub second: EngineConfig,
    #[serde(flatten)]
    pub rules: Rules,
}

/// The part of a [`Setting`] that all the engines of a tournament share.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Rules {
    pub rule: String,
    pub size: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opening_rule: Option<String>,
    /// Not known for games from records.
    pub draw_at: Option<usize>,
    #[serde(default, skip_serializing_if = "Adjudication::is_off")]
    pub adjudication: Adjudication,
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {} against {}", self.rules, self.first, self.second)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { rule, size, opening_rule, draw_at, adjudication } = self;
        let opening_rule = opening_rule.as_ref().map(|name| format!(" {name}")).unwrap_or_default();
        let draw_at = draw_at.map(|stones| format!(", drawn at {stones}")).unwrap_or_default();
        write!(f, "{rule} {size}{opening_rule}{draw_at}{adjudication}")
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PairResult {
    pub seed: u64,
    pub pair: u64,
    /// The first engine's, as Black and as White.
    pub half_points: [usize; 2],
    /// By each engine.
    pub forfeits: [u64; 2],
    /// The [`fingerprint`] of each game that was played to its end.
    pub games: Vec<String>,
    /// That of the list of openings, unless the seed made them.
    pub openings: Option<String>,
    pub setting: Option<Setting>,
    /// In the order of `half_points`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub records: Option<[GameRecord; 2]>,
    /// Of each engine in bytes, or 0 where it is not known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub peak_memory: Option<[u64; 2]>,
}

/// Enough to replay a game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameRecord {
    /// After any swaps.
    pub first_is_black: bool,
    /// Parted by spaces.
    pub moves: String,
    pub ending: String,
}

impl PairResult {
    /// The same pair with the second engine as the first.
    pub fn swapped(mut self) -> Self {
        self.half_points = [2 - self.half_points[1], 2 - self.half_points[0]];
        self.forfeits.reverse();
        self.peak_memory.iter_mut().for_each(|peaks| peaks.reverse());
        self.setting.iter_mut().for_each(|setting| std::mem::swap(&mut setting.first, &mut setting.second));
        if let Some(records) = &mut self.records {
            records.reverse();
            records.iter_mut().for_each(|record| record.first_is_black ^= true);
        }
        self
    }

    /// In ASCII, so that a cut inside a character cannot change how the file is decoded.
    pub fn to_line(&self) -> Result<String> {
        let mut line = VERSION_2.to_owned();
        for unit in serde_json::to_string(self)?.encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..=b'~') => line.push(byte.into()),
                _ => write!(line, "\\u{unit:04x}")?,
            }
        }
        Ok(line + "\n")
    }
}

/// FNV-1a of the moves. It is stored, so it must never change.
pub fn fingerprint<'a>(games: impl IntoIterator<Item = &'a Game>) -> String {
    let bytes = |game: &'a Game| game.moves().iter().flat_map(|point| [point.x, point.y]).chain([u8::MAX]);
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
    format!("{:016x}", games.into_iter().flat_map(bytes).fold(0xCBF2_9CE4_8422_2325, step))
}

/// The sum of the pairs of one setting.
#[derive(Default)]
pub struct Total {
    pub tally: Tally,
    pub forfeits: [u64; 2],
    /// Games that had the very moves of an earlier one.
    pub repeated: u64,
    games: HashSet<String>,
}

impl Total {
    pub fn game_count(&self) -> u64 {
        self.tally.games().iter().sum()
    }

    pub fn add(&mut self, result: &PairResult) {
        self.tally.add(result.half_points);
        for (sum, count) in self.forfeits.iter_mut().zip(result.forfeits) {
            *sum += count;
        }
        for game in &result.games {
            self.repeated += u64::from(!self.games.insert(game.clone()));
        }
    }
}

/// Tells a file's name, and what was skipped in it.
pub type Warn<'a> = &'a dyn Fn(&str, &str);

pub fn read(path: &Path, warn: Warn) -> Result<Vec<PairResult>> {
    let lines = files::read_lines(path, parse_line)?;
    let cut = lines.iter().filter(|line| line.is_cut).count();
    if cut > 0 {
        let pairs = if cut == 1 { "1 pair".to_owned() } else { format!("{cut} pairs") };
        warn(&path.display().to_string(), &format!("skipped {pairs} whose line was cut short"));
    }
    Ok(lines.into_iter().filter_map(|line| line.result).collect())
}

/// Refuses a pair that stands twice.
pub fn read_all(paths: &[PathBuf], warn: Warn) -> Result<Vec<PairResult>> {
    let mut all = Vec::new();
    let mut seen = BTreeMap::new();
    for path in paths {
        for result in read(path, warn)? {
            let PairResult { seed, pair, .. } = result;
            if let Some(other) =
                seen.insert((seed, pair, result.openings.clone(), result.setting.clone()), path)
            {
                bail!("{}: pair {pair} of seed {seed} is also in {}", path.display(), other.display());
            }
            all.push(result);
        }
    }
    Ok(all)
}

pub fn totals(results: &[PairResult]) -> BTreeMap<&Option<Setting>, Total> {
    let mut totals: BTreeMap<_, Total> = BTreeMap::new();
    results.iter().for_each(|result| totals.entry(&result.setting).or_default().add(result));
    totals
}

struct Line {
    /// It holds the beginning of a pair, as a full disk leaves it.
    is_cut: bool,
    result: Option<PairResult>,
}

fn parse_line(line: &str) -> Result<Line> {
    let whole = |result| Line { is_cut: false, result: Some(result) };
    match parse_pair(line) {
        Ok(result) => Ok(result.map_or(Line { is_cut: true, result: None }, whole)),
        // `cat` joins a cut line to the first of the next file.
        Err(error) => match line.rfind("pair-v").filter(|&at| at > 0).map(|at| line.split_at(at)) {
            Some((cut, rest)) if matches!(parse_pair(cut), Ok(None)) => {
                Ok(Line { is_cut: true, result: parse_pair(rest)? })
            }
            _ => Err(error),
        },
    }
}

/// `None` if the text is only the beginning of a pair.
fn parse_pair(text: &str) -> Result<Option<PairResult>> {
    if VERSION_2.starts_with(text) {
        return Ok(None);
    }
    let Some(json) = text.strip_prefix(VERSION_2) else { return parse_version_1(text) };
    let result: PairResult = match serde_json::from_str(json) {
        Err(error) if error.is_eof() => return Ok(None),
        parsed => parsed.context("this is not a pair's result")?,
    };
    let is_possible = result.half_points.iter().all(|&points| points <= 2)
        && result.forfeits.iter().all(|&count| count <= 2);
    ensure!(is_possible, "a pair has two games, of at most two half points each");
    Ok(Some(result))
}

fn parse_version_1(text: &str) -> Result<Option<PairResult>> {
    let words: Vec<_> = text.split_whitespace().collect();
    let tag = words.first().copied().unwrap_or_default();
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
    if !tag.eq_ignore_ascii_case(VERSION_1) {
        let version = tag.strip_prefix("pair-v").filter(|version| version.parse::<u32>().is_ok());
        ensure!(version.is_none(), "this version of results is not known to this release");
        bail!("expected a line that starts with {VERSION_1} or {}", VERSION_2.trim());
    }
    if words[1..].iter().all(is_number) && (words.len() < 5 || words[4..] == ["0."]) {
        return Ok(None);
    }
    let parse = || {
        let [_, seed, pair, first, second] = words[..] else { return None };
        let points = |text| SCORES.iter().position(|&score| score == text);
        Some(PairResult {
            seed: seed.parse().ok()?,
            pair: pair.parse().ok()?,
            half_points: [points(first)?, points(second)?],
            forfeits: [0; 2],
            games: Vec::new(),
            openings: None,
            setting: None,
            records: None,
            peak_memory: None,
        })
    };
    let expected = || format!("expected `{VERSION_1} SEED PAIR SCORE SCORE`, with scores of 0, 0.5 or 1");
    parse().with_context(expected).map(Some)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_cut_at_any_byte_costs_that_pair_alone() {
        let stored = include_str!("../../../tests/fixtures/v2-results.txt").lines().next().unwrap();
        let result = parse_pair(stored).unwrap().unwrap();
        assert_eq!(result.to_line().unwrap().trim_end(), stored);
        for end in 1..stored.len() {
            let alone = parse_line(stored[..end].trim_end()).unwrap();
            assert!(alone.is_cut && alone.result.is_none(), "{end}");
            let joined = parse_line(&format!("{}{stored}", &stored[..end])).unwrap();
            assert!(joined.is_cut && joined.result.as_ref() == Some(&result), "{end}");
        }
        assert!(["pair-v1 3", "pair-v1 3 4 1 0."].iter().all(|cut| parse_line(cut).unwrap().is_cut));
        let impossible = stored.replace("\"half_points\":[2", "\"half_points\":[3");
        for bad in ["my notes", "pair-v3 {}", "pair-v1 3 4 1 2", "pair-v2 {}", &impossible] {
            assert!(parse_line(bad).is_err(), "{bad}");
        }
    }
}
