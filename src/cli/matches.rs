use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::batch::write_json;
use super::elo::{Gate, warn_of_repeats};
use super::messages::{note, warn};
use super::options::{RunOptions, count};
use super::progress::catch_interrupt;
use crate::arena::results::{self, PairResult, Total};
use crate::arena::stats::Sprt;
use crate::arena::{
    self, Archive, Conditions, EngineConfig, Forfeit, Host, Log, MatchPlan, SIDES, Summary, command,
    opening_steps, openings,
};
use crate::files::{Kind, Outputs};
use crate::game::opening::{Opening, OpeningRule};
use crate::game::{Color, Rule, Size};
use crate::report::plain;

const MAX_MS: u64 = u32::MAX as u64;

type BySide = [u64; 2];

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, each side has 4000 ms a game and 1000 ms a move.\nA limit may be two numbers, such as --nodes 2000,1000: one for each engine."
)]
pub struct Args {
    /// The command that starts the first engine; scores are its
    first: String,
    /// The command that starts the second
    second: String,
    /// freestyle, standard, renju, caro (Gomocup's 9) or caro6 (its 8) [default: freestyle, or the opening rule's]
    #[arg(long)]
    rule: Option<Rule>,
    /// A side from 5 to 22, or two such as 22x9
    #[arg(long, default_value = "15")]
    size: Size,
    /// swap2 or soosorv8: the engines make the openings, and each opens one game of a pair
    #[arg(long, value_name = "R", value_parser = parse_opening_rule, conflicts_with = "openings")]
    opening_rule: Option<OpeningRule>,
    /// Games to play, rounded up to whole pairs
    #[arg(long, default_value_t = 200, value_parser = count())]
    games: u64,
    /// Games in any form of record, such as h8i9j7 or offsets on each line; without it, openings are generated
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Time for each move
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_limits(text, 0, MAX_MS))]
    turn_ms: Option<BySide>,
    /// Time for each side's whole game
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_limits(text, 1, MAX_MS))]
    match_ms: Option<BySide>,
    /// Time added to that after each move
    #[arg(long, value_name = "MS", value_parser = |text: &str| parse_limits(text, 0, MAX_MS))]
    increment_ms: Option<BySide>,
    /// Nodes for each move
    #[arg(long, value_parser = |text: &str| parse_limits(text, 1, u64::MAX))]
    nodes: Option<BySide>,
    /// How late a move may be before it forfeits
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    grace_ms: u32,
    /// Call a draw at this many stones
    #[arg(long, value_name = "STONES", default_value_t = 200)]
    draw_at: usize,
    /// Send `INFO KEY VALUE` to the first engine; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    first_info: Vec<String>,
    /// Likewise for the second
    #[arg(long, value_name = "KEY=VALUE")]
    second_info: Vec<String>,
    /// Stop once a gain of HIGH Elo is told from one of LOW
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_sprt, allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    /// Save each game in this folder as a .psq file, or under an opening rule as SGF
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Add a line for each pair to this file, for `fivefold elo`; a rerun plays only the pairs that it lacks
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Add all that the engines are told and say to this file, with times
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,
    /// Print the result as one JSON object, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    run: RunOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut plan = self.plan()?;
        let mut outputs = Outputs::new(&self.openings);
        if let Some(path) = &self.log {
            outputs.check(path, Kind::Report)?;
            plan.conditions.host.log = Some(Arc::new(Log::open(path)?));
        }
        let append = |path| outputs.append(path, Kind::Results);
        let archive = self.save.as_deref().map(|folder| Archive::open(folder, &plan)).transpose()?;
        let mut results_file = self.results.as_deref().map(append).transpose()?;
        let earlier = self.results.as_deref().map(|path| earlier_results(path, &plan)).transpose()?;
        let total = arena::run(&plan, &earlier.unwrap_or_default(), |pair, result| {
            if let Some(file) = &mut results_file {
                file.write_all(result.to_line()?.as_bytes()).context("the results file")?;
            }
            for first in Color::BOTH {
                if let Some(forfeit) = &pair.games[first.index()].forfeit {
                    self.print_forfeit(pair.game_number(first), forfeit, out)?;
                }
                if let Some(archive) = &archive {
                    archive.save(&plan, pair, first)?;
                }
            }
            plan.conditions.host.log.as_deref().map_or(Ok(()), Log::check)
        })?;
        let games: u64 = total.tally.games().iter().sum();
        if games > 0 {
            self.print(&plan, &total, out)?;
        }
        warn_of_repeats("the match", &total);
        ensure!(!plan.is_interrupted(), "interrupted after {games} of {} games", 2 * plan.pairs);
        self.gate.check(&total.tally)
    }

    fn print_forfeit(&self, number: u64, forfeit: &Forfeit, out: &mut impl Write) -> Result<()> {
        let game = format!("game {number}");
        let verdict = format!("the {} engine forfeits: {}", SIDES[forfeit.offender], forfeit.reason);
        if self.json {
            [&verdict].into_iter().chain(&forfeit.evidence).for_each(|line| note(&game, line));
            return Ok(());
        }
        writeln!(out, "{game}: {}", plain::line(&verdict))?;
        Ok(forfeit.evidence.iter().try_for_each(|line| writeln!(out, "  {}", plain::line(line)))?)
    }

    fn print(&self, plan: &MatchPlan, total: &Total, out: &mut impl Write) -> Result<()> {
        if self.json {
            return write_json(&Summary::new(Some(&plan.setting()), total, self.sprt), out);
        }
        let Total { tally, forfeits, .. } = total;
        writeln!(out, "{} {}: {tally}, forfeits {} and {}", plan.rule, plan.size, forfeits[0], forfeits[1])?;
        if let Some(sprt) = self.sprt {
            let verdict = sprt.verdict_name(tally);
            let ratio = sprt.log_likelihood_ratio(tally);
            writeln!(out, "SPRT {verdict}: LLR {ratio:.2}, bounds at {:.2} either way", Sprt::BOUND)?;
        }
        Ok(())
    }

    fn plan(&self) -> Result<MatchPlan> {
        let (turn_ms, match_ms) = match (self.turn_ms, self.match_ms, self.nodes) {
            (None, None, None) => (Some([1000; 2]), Some([4000; 2])),
            (turn_ms, match_ms, _) => (turn_ms, match_ms),
        };
        ensure!(self.increment_ms.is_none() || match_ms.is_some(), "--increment-ms needs --match-ms");
        let engine = |side: usize, command: &String, info: &[String]| {
            anyhow::Ok(EngineConfig {
                command: command.clone(),
                info: info.iter().map(|pair| pair.replacen('=', " ", 1)).collect(),
                turn_ms: turn_ms.map(|ms| ms[side]),
                match_ms: match_ms.map(|ms| ms[side]),
                increment_ms: self.increment_ms.map_or(0, |ms| ms[side]),
                nodes: self.nodes.map(|nodes| nodes[side]),
                checksum: Some(
                    command::checksum(command).with_context(|| format!("cannot start {command:?}"))?,
                ),
            })
        };
        let rule = self.rule.or(self.opening_rule.map(OpeningRule::usual_rule)).unwrap_or_default();
        if let Some(opening_rule) = self.opening_rule {
            Opening::new(opening_rule, rule, self.size)?;
        }
        let openings = match &self.openings {
            Some(path) => openings::read_file(path, rule, self.size)?,
            None => Vec::new(),
        };
        Ok(MatchPlan {
            engines: [engine(0, &self.first, &self.first_info)?, engine(1, &self.second, &self.second_info)?],
            rule,
            size: self.size,
            conditions: Conditions {
                grace: Duration::from_millis(self.grace_ms.into()),
                draw_at: self.draw_at,
                host: Host { log: None, is_interrupted: catch_interrupt()? },
            },
            openings,
            opening_rule: self.opening_rule,
            pairs: self.games.div_ceil(2),
            seed: self.run.seed,
            jobs: self.run.jobs(),
            sprt: self.sprt,
        })
    }
}

/// The pairs of this match that an earlier run left in the file.
fn earlier_results(path: &Path, plan: &MatchPlan) -> Result<BTreeMap<u64, PairResult>> {
    // Standard output may be a file too, which holds more than results.
    if !path.is_file() || path.starts_with("/dev/fd") || path.parent() == Some(Path::new("/dev")) {
        return Ok(BTreeMap::new());
    }
    let earlier = plan.own_results(results::read(path, &warn)?);
    if !earlier.is_empty() {
        let text = format!("{} of the {} pairs are here already", earlier.len(), plan.pairs);
        note(&path.display().to_string(), &text);
    }
    Ok(earlier)
}

fn parse_limits(text: &str, least: u64, most: u64) -> Result<BySide> {
    let (first, second) = text.split_once(',').unwrap_or((text, text));
    let limits = [first.trim().parse()?, second.trim().parse()?];
    // "1,000" is a thousand to many people.
    ensure!(
        second == "0" || !second.starts_with('0') || first == text,
        "a comma parts the two engines' limits"
    );
    ensure!(
        limits.iter().all(|limit| (least..=most).contains(limit)),
        "a limit must be from {least} to {most}"
    );
    Ok(limits)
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
