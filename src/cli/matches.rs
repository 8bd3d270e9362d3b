use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::elo::Gate;
use super::options::{BoardOptions, RunOptions, count};
use crate::arena::stats::Sprt;
use crate::arena::{self, Archive, Conditions, EngineConfig, MatchPlan, openings, results};
use crate::files::{Kind, Outputs};
use crate::game::Color;
use crate::report::plain;

#[derive(clap::Args)]
#[command(after_help = "With no limit given, each side has 4000 ms a game and 1000 ms a move.")]
pub struct Args {
    /// The command that starts the first engine; scores are its
    first: String,
    /// The command that starts the second
    second: String,
    #[command(flatten)]
    board: BoardOptions,
    /// Games to play, rounded up to whole pairs
    #[arg(long, default_value_t = 200, value_parser = count())]
    games: u64,
    /// Move strings such as h8i9j7, one on each line; without it, openings are generated
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Time for each move
    #[arg(long, value_name = "MS")]
    turn_ms: Option<u32>,
    /// Time for each side's whole game
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32).range(1..))]
    match_ms: Option<u32>,
    /// Nodes for each move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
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
    /// Save each game in this folder as a .psq file
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Add a line for each pair to this file, for `fivefold elo`
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    run: RunOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let plan = self.plan()?;
        let append = |path| Outputs::new(&self.openings).append(path, Kind::Results);
        let archive = self.save.as_deref().map(|folder| Archive::open(folder, plan.seed)).transpose()?;
        let mut results_file = self.results.as_deref().map(append).transpose()?;
        let mut forfeits = [0; 2];
        let tally = arena::run(&plan, |pair| {
            for first in Color::BOTH {
                let number = pair.game_number(first);
                if let Some((offender, why)) = &pair.games[first.index()].forfeit {
                    forfeits[*offender] += 1;
                    let which = ["first", "second"][*offender];
                    writeln!(out, "game {number}: the {which} engine forfeits: {}", plain::line(why))?;
                }
                if let Some(archive) = &archive {
                    archive.save(&plan, pair, first)?;
                }
            }
            if let Some(file) = &mut results_file {
                file.write_all(results::format_line(plan.seed, pair).as_bytes())?;
            }
            Ok(())
        })?;
        writeln!(out, "{} {}: {tally}, forfeits {} and {}", plan.rule, plan.size, forfeits[0], forfeits[1])?;
        if let Some(sprt) = self.sprt {
            let verdict =
                sprt.verdict(&tally).map_or("undecided", |passed| if passed { "passed" } else { "failed" });
            writeln!(
                out,
                "SPRT {verdict}: LLR {:.2}, bounds at {:.2} either way",
                sprt.log_likelihood_ratio(&tally),
                Sprt::BOUND
            )?;
        }
        self.gate.check(&tally)
    }

    fn plan(&self) -> Result<MatchPlan> {
        let engine = |command: &String, info: &[String]| EngineConfig {
            command: command.clone(),
            info: info.iter().map(|pair| pair.replacen('=', " ", 1)).collect(),
        };
        let millis = |ms: u32| Duration::from_millis(ms.into());
        let (turn_ms, match_ms) = match (self.turn_ms, self.match_ms, self.nodes) {
            (None, None, None) => (Some(1000), Some(4000)),
            (turn_ms, match_ms, _) => (turn_ms, match_ms),
        };
        let openings = match &self.openings {
            Some(path) => openings::read_file(path, self.board.rule, self.board.size)?,
            None => Vec::new(),
        };
        Ok(MatchPlan {
            engines: [engine(&self.first, &self.first_info), engine(&self.second, &self.second_info)],
            rule: self.board.rule,
            size: self.board.size,
            conditions: Conditions {
                turn: turn_ms.map(millis),
                clock: match_ms.map(millis),
                nodes: self.nodes,
                grace: millis(self.grace_ms),
                draw_at: self.draw_at,
            },
            openings,
            pairs: self.games.div_ceil(2),
            seed: self.run.seed,
            jobs: self.run.jobs(),
            sprt: self.sprt,
        })
    }
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let (low, high) = text.split_once(',').context("expected two Elo gains, such as 0,20")?;
    let sprt = Sprt { low: low.trim().parse()?, high: high.trim().parse()? };
    ensure!(sprt.low < sprt.high, "the first gain must be below the second");
    Ok(sprt)
}
