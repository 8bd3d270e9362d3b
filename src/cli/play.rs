use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::messages::note;
use super::options::{allows_color, parse_time};
use super::sources::Setting;
use crate::game::Game;
use crate::record::Fouls;
use crate::tui::{JobRunner, Player, Session, line_mode, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold play\n  fivefold play --black engine --white human --level 6 --rule renju\n  \
    printf 'h8\\nhint\\nquit\\n' | fivefold play"
)]
pub struct Args {
    /// A saved game to resume
    file: Option<PathBuf>,
    #[command(flatten)]
    setting: Setting,
    /// Who plays Black
    #[arg(long, default_value = "human", ignore_case = true)]
    black: Player,
    /// Who plays White
    #[arg(long, default_value = "engine", ignore_case = true)]
    white: Player,
    /// From 1, with no look-ahead, to 10, full strength
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// The most that the engine thinks about a move
    #[arg(long, default_value = "1s", value_parser = parse_time)]
    time: Duration,
    /// Makes the engine answer the same moves in the same way
    #[arg(long)]
    seed: Option<u64>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let game = match &self.file {
            Some(path) => self.resume(path).with_context(|| path.display().to_string())?,
            None => self.setting.empty_record()?.game()?,
        };
        let session = Session::new(game, [self.black, self.white], self.level);
        let runner = JobRunner::new(self.time, self.seed);
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            terminal::run(session, runner, allows_color())
        } else {
            line_mode::run(session, runner, io::stdin().lock(), out)
        }
    }

    fn resume(&self, path: &Path) -> Result<Game> {
        let record = self.setting.read_only_record(path)?;
        let mut notes = record.notes().to_vec();
        let game = record.replay(record.rule().unwrap_or_default(), None, Fouls::StandUnlessLast, &mut notes);
        notes.iter().for_each(|text| note(&path.display().to_string(), text));
        Ok(game?)
    }
}
