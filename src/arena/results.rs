//! The results file of a match: a line for each pair, with the seed, the pair's index and two scores.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::Pair;
use super::stats::Tally;
use crate::files;

const TAG: &str = "pair-v1";
const SCORES: [&str; 3] = ["0", "0.5", "1"];

/// Adds up the files, and refuses a pair that stands twice.
pub fn total(paths: &[PathBuf]) -> Result<Tally> {
    let mut tally = Tally::default();
    let mut seen = BTreeMap::new();
    for path in paths {
        for ((seed, index), half_points) in files::read_lines(path, parse_line)? {
            if let Some(other) = seen.insert((seed, index), path) {
                bail!("{}: pair {index} of seed {seed} is also in {}", path.display(), other.display());
            }
            tally.add(half_points);
        }
    }
    ensure!(!seen.is_empty(), "the files hold no results");
    Ok(tally)
}

pub fn format_line(seed: u64, pair: &Pair) -> String {
    let [first, second] = pair.half_points().map(|points| SCORES[points]);
    format!("{TAG} {seed} {} {first} {second}\n", pair.index)
}

fn parse_line(line: &str) -> Result<((u64, u64), [usize; 2])> {
    let parse = || {
        let [tag, seed, index, first, second] = line.split_whitespace().collect::<Vec<_>>()[..] else {
            return None;
        };
        let points = |text| SCORES.iter().position(|&score| score == text);
        tag.eq_ignore_ascii_case(TAG)
            .then_some(((seed.parse().ok()?, index.parse().ok()?), [points(first)?, points(second)?]))
    };
    parse().with_context(|| format!("expected `{TAG} SEED PAIR SCORE SCORE`, with scores of 0, 0.5 or 1"))
}
