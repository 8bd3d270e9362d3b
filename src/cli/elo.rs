//! The results file of `match`: a line for each pair, with the seed, the pair's index and two scores.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use crate::arena::Pair;
use crate::arena::stats::Tally;
use crate::files;

const TAG: &str = "pair-v1";
const SCORES: [&str; 3] = ["0", "0.5", "1"];

#[derive(clap::Args)]
pub struct Args {
    /// Files from `match --results`
    #[arg(required = true)]
    results: Vec<PathBuf>,
    #[command(flatten)]
    gate: Gate,
}

#[derive(clap::Args)]
pub struct Gate {
    /// Fail if the first engine scores less than this
    #[arg(long, value_name = "PERCENT")]
    need: Option<f64>,
}

impl Gate {
    pub fn check(&self, tally: &Tally) -> Result<()> {
        let need = self.need.unwrap_or(0.0);
        ensure!(100.0 * tally.score() >= need, "the first engine scored less than {need}%");
        Ok(())
    }
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let (mut tally, mut seen) = (Tally::default(), BTreeMap::new());
        for path in &self.results {
            for ((seed, index), half_points) in files::read_lines(path, parse_line)? {
                if let Some(other) = seen.insert((seed, index), path) {
                    bail!("{}: pair {index} of seed {seed} is also in {}", path.display(), other.display());
                }
                tally.add(half_points);
            }
        }
        ensure!(!seen.is_empty(), "the files hold no results");
        writeln!(out, "{tally}")?;
        self.gate.check(&tally)
    }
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
