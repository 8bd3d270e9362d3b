//! The options that a match and a tournament share.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::entries::Entry;
use crate::options::{RunOptions, count};
use crate::progress::catch_interrupt;
use fivefold_arena::stats::Sprt;
use fivefold_arena::{
    Adjudication, Conditions, EngineConfig, Host, MatchPlan, Threshold, opening_steps, openings,
};
use fivefold_rules::opening::{Opening, OpeningRule};
use fivefold_rules::{Rule, Size};

pub const MAX_MS: u64 = u32::MAX as u64;
const MAX_GAMES: u64 = 10_000_000;

/// One number for all the engines, or one for each.
#[derive(Clone)]
struct Limit(Vec<u64>);

#[derive(clap::Args)]
pub struct Options {
    /// freestyle, standard, renju, caro (Gomocup's 9) or caro6 (its 8) [default: freestyle, or the opening rule's]
    #[arg(long)]
    rule: Option<Rule>,
    /// A side from 5 to 22, or two such as 22x9
    #[arg(long, default_value = "15")]
    size: Size,
    /// swap2 or soosorv8: the engines make the openings, and each opens one game of a pair
    #[arg(long, value_name = "R", value_parser = parse_opening_rule, conflicts_with = "openings")]
    opening_rule: Option<OpeningRule>,
    /// Games between two engines, rounded up to whole pairs
    #[arg(long, default_value_t = 200, value_parser = count())]
    games: u64,
    /// Games in any form of record, such as h8i9j7 or offsets on each line; without it, openings are generated
    #[arg(long, value_name = "FILE")]
    pub openings: Option<PathBuf>,
    /// Time for each move
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_limits(text, 0, MAX_MS))]
    turn_ms: Option<Limit>,
    /// Time for each side's whole game
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_limits(text, 1, MAX_MS))]
    match_ms: Option<Limit>,
    /// Time added to that after each move
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_limits(text, 0, MAX_MS))]
    increment_ms: Option<Limit>,
    /// Nodes for each move
    #[arg(long, value_parser = |text: &str| parse_limits(text, 1, u64::MAX))]
    nodes: Option<Limit>,
    /// How late a move may be before it forfeits
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    grace_ms: u32,
    /// Call a draw at this many stones
    #[arg(long, value_name = "STONES", default_value_t = 200)]
    draw_at: usize,
    /// End a game once both engines give one side this score for so many moves each
    #[arg(long, value_name = "SCORE,MOVES[,STONES]", value_parser = |text: &str| parse_threshold(text, 1, 0))]
    adjudicate_win: Option<Threshold>,
    /// Draw it once both stay within this score, from so many stones on [default: 60 stones]
    #[arg(long, value_name = "SCORE,MOVES[,STONES]", value_parser = |text: &str| parse_threshold(text, 0, 60))]
    adjudicate_draw: Option<Threshold>,
    /// Stop once a gain of HIGH Elo is told from one of LOW
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_sprt, allow_hyphen_values = true)]
    pub sprt: Option<Sprt>,
    /// Save each game in this folder as SGF, or in a match without an opening rule as .psq
    #[arg(long, value_name = "FOLDER")]
    pub save: Option<PathBuf>,
    /// Add a line for each pair to this file, for `fivefold elo`; a rerun plays only the pairs that it lacks
    #[arg(long, value_name = "FILE")]
    pub results: Option<PathBuf>,
    /// Add all that the engines are told and say to this file, with times
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
    /// Print the result as JSON, on one line
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub gate: Gate,
    #[command(flatten)]
    pub run: RunOptions,
}

#[derive(clap::Args)]
pub struct Gate {
    /// Fail if the first engine scores less than this
    #[arg(long, value_name = "PERCENT")]
    pub need: Option<f64>,
}

impl Gate {
    pub fn check(&self, score: f64) -> Result<()> {
        let need = self.need.unwrap_or(0.0);
        ensure!(100.0 * score >= need, "the first engine scored less than {need}%");
        Ok(())
    }
}

impl Options {
    /// A plan for each of the `pairings` of `entries`.
    pub fn plans(&self, entries: Vec<Entry>, pairings: &[[usize; 2]]) -> Result<Vec<MatchPlan>> {
        let engines = self.engines(entries)?;
        let rule = self.rule.or(self.opening_rule.map(OpeningRule::usual_rule)).unwrap_or_default();
        if let Some(opening_rule) = self.opening_rule {
            Opening::new(opening_rule, rule, self.size)?;
        }
        let openings = self.openings.as_ref().map(|path| openings::read_file(path, rule, self.size));
        let openings: Arc<[_]> = openings.transpose()?.unwrap_or_default().into();
        let conditions = Conditions {
            grace: Duration::from_millis(self.grace_ms.into()),
            draw_at: self.draw_at,
            adjudication: Adjudication { win: self.adjudicate_win, draw: self.adjudicate_draw },
            host: Host { log: None, is_interrupted: catch_interrupt()? },
        };
        let pairs = self.games.div_ceil(2);
        ensure!(pairs * pairings.len() as u64 <= MAX_GAMES / 2, "the limit is {MAX_GAMES} games in all");
        let plan = |pairing: &[usize; 2]| MatchPlan {
            engines: pairing.map(|engine| engines[engine].clone()),
            rule,
            size: self.size,
            conditions: conditions.clone(),
            openings: openings.clone(),
            opening_rule: self.opening_rule,
            pairs,
            seed: self.run.seed,
            sprt: self.sprt,
        };
        Ok(pairings.iter().map(plan).collect())
    }

    /// An entry's own limits come before the command line's.
    fn engines(&self, entries: Vec<Entry>) -> Result<Vec<EngineConfig>> {
        let count = entries.len();
        let engine = |(at, mut entry): (usize, Entry)| {
            let given = |limit: &Option<Limit>| match limit.as_ref().map(|limit| &limit.0[..]) {
                None => Ok(None),
                Some(&[all]) => Ok(Some(all)),
                Some(each) if each.len() == count => Ok(Some(each[at])),
                Some(each) => bail!("a limit has {} numbers for {count} engines", each.len()),
            };
            entry.turn_ms = entry.turn_ms.or(given(&self.turn_ms)?);
            entry.match_ms = entry.match_ms.or(given(&self.match_ms)?);
            entry.increment_ms = entry.increment_ms.or(given(&self.increment_ms)?);
            entry.nodes = entry.nodes.or(given(&self.nodes)?);
            entry.into_config()
        };
        entries.into_iter().enumerate().map(engine).collect()
    }
}

fn parse_limits(text: &str, least: u64, most: u64) -> Result<Limit> {
    let limits: Vec<u64> = text.split(',').map(|part| part.trim().parse()).collect::<Result<_, _>>()?;
    // "1,000" is a thousand to many people.
    let is_grouped = text.split(',').skip(1).any(|part| part != "0" && part.starts_with('0'));
    ensure!(!is_grouped, "a comma parts the engines' limits");
    ensure!(
        limits.iter().all(|limit| (least..=most).contains(limit)),
        "a limit must be from {least} to {most}"
    );
    Ok(Limit(limits))
}

fn parse_threshold(text: &str, least_score: u32, usual_stones: u16) -> Result<Threshold> {
    let (score, moves, stones) = match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [score, moves] => (score.parse()?, moves.parse()?, usual_stones),
        [score, moves, stones] => (score.parse()?, moves.parse()?, stones.parse()?),
        _ => bail!("expected a score and a number of moves, such as 900,3"),
    };
    ensure!(score >= least_score && moves > 0, "the score must be at least {least_score}, and the moves 1");
    Ok(Threshold { score, moves, stones })
}

fn parse_opening_rule(text: &str) -> Result<OpeningRule> {
    let rule = text.parse().ok().filter(|rule| opening_steps::RULES.contains(rule));
    rule.context("engines have a protocol only for swap2 and soosorv8")
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let (low, high) = text.split_once(',').context("expected two Elo gains, such as 0,20")?;
    let sprt = Sprt { low: low.trim().parse()?, high: high.trim().parse()? };
    ensure!(sprt.low < sprt.high, "the first gain must be below the second");
    Ok(sprt)
}
