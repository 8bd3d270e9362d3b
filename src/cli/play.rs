use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::input::{Setting, read_text};
use super::options::{allows_color, parse_time};
use crate::record::{self, Fouls, Record};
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
        let name = self.file.as_ref().map_or_else(String::new, |path| path.display().to_string());
        let game = self
            .record()
            .and_then(|record| Ok(self.setting.applied_to(record).game(None, Fouls::StandUnlessLast)?))
            .context(name)?;
        let session = Session::new(game, [self.black, self.white], self.level);
        let runner = JobRunner::new(self.time, self.seed);
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            terminal::run(session, runner, allows_color())
        } else {
            line_mode::run(session, runner, io::stdin().lock(), out)
        }
    }

    fn record(&self) -> Result<Record> {
        let Some(path) = &self.file else { return Ok(Record::default()) };
        let text = read_text(path)?;
        let mut records =
            record::read(&text, self.setting.applied_to(Record::default()).size.unwrap_or_default());
        let first = records.next().context("the file holds no game")??;
        ensure!(records.next().is_none(), "the file holds more than one game");
        Ok(first)
    }
}
