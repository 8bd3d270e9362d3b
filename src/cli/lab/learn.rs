use std::env;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::options::{RunOptions, count};
use fivefold_lab::learn::{self, Opponent, Plan, Row};
use fivefold_rules::Rule;

#[derive(clap::Args)]
pub struct Args {
    /// Holds the games, the networks and the table of progress; a run in it is resumed
    folder: PathBuf,
    /// Learn only this rule's network; may be repeated [default: all]
    #[arg(long = "rule", value_name = "RULE")]
    rules: Vec<Rule>,
    /// Stop when each network has finished this many generations [default: never]
    #[arg(long, value_name = "N")]
    generations: Option<u16>,
    /// Games in a generation, shared out among all five rules
    #[arg(long, default_value_t = 120_000, value_parser = count())]
    games: u64,
    /// Nodes for each move of self-play
    #[arg(long, default_value_t = 3000, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Train on the games of this many generations
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..))]
    window: u32,
    /// Passes over those games
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    epochs: u16,
    /// The learning rate at the start; on few positions a higher one fits their noise
    #[arg(long, default_value_t = 0.001)]
    rate: f32,
    /// Games in each match that tests a candidate
    #[arg(long, default_value_t = 1000, value_parser = count())]
    gate_games: u64,
    /// Nodes for each move in them
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    gate_nodes: u64,
    /// Also gate on this engine: a candidate must score no less against it than the best network does
    #[arg(long, value_name = "COMMAND")]
    opponent: Option<String>,
    /// Nodes for each of its moves; choose them so that it scores about half
    #[arg(long, value_name = "N", default_value_t = 150_000, requires = "opponent", value_parser = clap::value_parser!(u64).range(1..))]
    opponent_nodes: u64,
    #[command(flatten)]
    run: RunOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        super::check_rate(self.rate)?;
        let own_program =
            env::current_exe()?.with_file_name(format!("pbrain-fivefold{}", env::consts::EXE_SUFFIX));
        let opponent =
            self.opponent.map(|command| Opponent { command, nodes: self.opponent_nodes, own_program });
        opponent.iter().try_for_each(Opponent::check)?;
        let plan = Plan {
            opponent,
            rules: self.rules,
            generations: self.generations.unwrap_or(u16::MAX).into(),
            games: self.games,
            nodes: self.nodes,
            window: self.window,
            epochs: self.epochs.into(),
            rate: self.rate,
            gate_pairs: self.gate_games.div_ceil(2),
            gate_nodes: self.gate_nodes,
            seed: self.run.seed,
            jobs: self.run.jobs(),
        };
        learn::run(&plan, &self.folder, super::warn, |row| {
            let Row { lineage, generation, moves, gate_elo, elo: [elo, low, high], .. } = row;
            write!(
                out,
                "{} {generation}: {moves} moves, {} at {gate_elo:+} Elo",
                lineage.name,
                row.verdict()
            )?;
            writeln!(out, "; {elo:+} [{low:+}, {high:+}] since the start")?;
            Ok(out.flush()?)
        })
    }
}
