use std::collections::BTreeMap;
use std::io::Write;
use std::ops::ControlFlow;

use anyhow::Result;

use crate::options::{BoardOptions, RunOptions, count};
use fivefold_arena::openings::{Balance, seeded};
use fivefold_arena::workers;
use fivefold_rules::format_moves;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    board: BoardOptions,
    /// How many to print
    #[arg(long, default_value_t = 100, value_parser = count())]
    count: u64,
    /// Nodes for the search that judges each
    #[arg(long, default_value_t = Balance::FOR_MATCHES.nodes)]
    nodes: u64,
    /// The largest score that counts as balanced; 100 is a 62% win rate
    #[arg(long, default_value_t = Balance::FOR_MATCHES.margin, value_parser = clap::value_parser!(i32).range(0..))]
    margin: i32,
    #[command(flatten)]
    run: RunOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let balance = Balance { nodes: self.nodes, margin: self.margin };
        let generate = |&index: &u64| {
            Ok((index, seeded(self.board.rule, self.board.size, balance, self.run.seed, index)?))
        };
        // Printed in order, so that the output does not depend on the number of jobs.
        let mut waiting = BTreeMap::new();
        let mut printed = 0;
        workers::run(
            &(0..self.count).collect::<Vec<_>>(),
            self.run.jobs(),
            || generate,
            |(index, game), bar| {
                waiting.insert(index, game);
                while let Some(game) = waiting.remove(&printed) {
                    bar.suspend(|| writeln!(out, "{}", format_moves(game.moves(), "")))?;
                    printed += 1;
                }
                Ok(ControlFlow::Continue(()))
            },
        )
    }
}
