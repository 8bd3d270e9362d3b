use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::options::EngineOptions;
use fivefold_lab::assess::{self, Assessment};
use fivefold_lab::games;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `selfplay`, best at many nodes and never trained on
    #[arg(required = true)]
    games: Vec<PathBuf>,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let eval_config = self.engine.factory()?().eval_config().clone();
        let Assessment {
            value_loss,
            plain_value_loss,
            squared_error,
            policy_loss,
            top_move,
            coverage,
            distances,
        } = assess::run(&games::read_files(&self.games, super::warn)?, &eval_config);
        ensure!(value_loss.count > 0, "the games hold no position that a search would evaluate");
        writeln!(out, "positions {}", value_loss.count)?;
        writeln!(out, "value loss {:.4}, squared error {:.4}", value_loss.get(), squared_error.get())?;
        writeln!(out, "plain value loss {:.4}", plain_value_loss.get())?;
        writeln!(out, "policy loss {:.4}, top move {:.1}%", policy_loss.get(), 100.0 * top_move.get())?;
        for (side, name) in ["downside", "upside"].into_iter().enumerate() {
            let percent = 100.0 * coverage[side].get();
            writeln!(out, "{name} {:.0}, holds {percent:.1}% of the searches", distances[side].get())?;
        }
        Ok(())
    }
}
