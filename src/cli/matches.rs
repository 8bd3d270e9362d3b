use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::elo::{self, Gate};
use super::options::{BoardOptions, RunOptions, count};
use crate::arena::stats::Sprt;
use crate::arena::{self, Conditions, Entrant, Pair, Plan};
use crate::files;
use crate::game::{Color, Game, parse_moves};
use crate::record::{Record, to_psq};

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
        if let Some(folder) = &self.save {
            fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
        }
        let open = |path: &Path| {
            files::ensure_distinct(path, self.openings.as_slice())?;
            OpenOptions::new()
                .append(true)
                .create(true)
                .open(path)
                .with_context(|| path.display().to_string())
        };
        let mut results = self.results.as_deref().map(open).transpose()?;
        let mut forfeits = [0; 2];
        let tally = arena::run(&plan, |pair| {
            for first in Color::BOTH {
                let number = 2 * pair.index + first.index() as u64 + 1;
                if let Some((culprit, why)) = &pair.games[first.index()].forfeit {
                    forfeits[*culprit] += 1;
                    writeln!(
                        out,
                        "game {number}: the {} engine forfeits: {why}",
                        ["first", "second"][*culprit]
                    )?;
                }
                if let Some(folder) = &self.save {
                    files::write(
                        &folder.join(format!("{}-{number:05}.psq", plan.seed)),
                        psq(&plan, pair, first)?.as_bytes(),
                    )?;
                }
            }
            Ok(results
                .as_mut()
                .map_or(Ok(()), |file| file.write_all(elo::format_line(plan.seed, pair).as_bytes()))?)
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

    fn plan(&self) -> Result<Plan> {
        let entrant = |command: &String, info: &[String]| Entrant {
            command: command.clone(),
            info: info.iter().map(|pair| pair.replacen('=', " ", 1)).collect(),
        };
        let millis = |ms: u32| Duration::from_millis(ms.into());
        let (turn_ms, match_ms) = match (self.turn_ms, self.match_ms, self.nodes) {
            (None, None, None) => (Some(1000), Some(4000)),
            (turn_ms, match_ms, _) => (turn_ms, match_ms),
        };
        Ok(Plan {
            entrants: [entrant(&self.first, &self.first_info), entrant(&self.second, &self.second_info)],
            rule: self.board.rule,
            size: self.board.size,
            conditions: Conditions {
                turn: turn_ms.map(millis),
                clock: match_ms.map(millis),
                nodes: self.nodes,
                grace: millis(self.grace_ms),
                draw_at: self.draw_at,
            },
            openings: self
                .openings
                .as_deref()
                .map(|path| self.read_openings(path))
                .transpose()?
                .unwrap_or_default(),
            pairs: self.games.div_ceil(2),
            seed: self.run.seed,
            jobs: self.run.jobs(),
            sprt: self.sprt,
        })
    }

    fn read_openings(&self, path: &Path) -> Result<Vec<Game>> {
        let openings = files::read_lines(path, |line| {
            let game = Game::from_moves(self.board.rule, self.board.size, &parse_moves(line)?)?;
            game.ensure_ongoing()?;
            Ok(game)
        })?;
        ensure!(!openings.is_empty(), "{} holds no opening", path.display());
        Ok(openings)
    }
}

fn parse_sprt(text: &str) -> Result<Sprt> {
    let (low, high) = text.split_once(',').context("expected two Elo gains, such as 0,20")?;
    let sprt = Sprt { low: low.trim().parse()?, high: high.trim().parse()? };
    ensure!(sprt.low < sprt.high, "the first gain must be below the second");
    Ok(sprt)
}

/// The game in which the first engine played `first`, as Piskvork saves games.
fn psq(plan: &Plan, pair: &Pair, first: Color) -> Result<String> {
    let played = &pair.games[first.index()];
    let names = [first, !first].map(|color| plan.entrants[color.index()].command.clone());
    Ok(to_psq(&Record::of(&played.game, names), &played.times, played.winner)?)
}
