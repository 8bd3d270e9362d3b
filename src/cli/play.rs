use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::book::{BookOption, note_other_board};
use super::messages::note;
use super::options::{allows_color, parse_time};
use super::sources::Setting;
use crate::game::Game;
use crate::game::opening::{Opening, OpeningRule};
use crate::record::{Fouls, Record};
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
    /// taraguchi10, soosorv8, yamaguchi, rif, swap2, swap, swap1, pro or longpro; Black opens [default: the file's]
    #[arg(long, value_name = "R")]
    opening_rule: Option<OpeningRule>,
    #[command(flatten)]
    book: BookOption,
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
        let (game, opening) = match &self.file {
            Some(path) => self.resume(path).with_context(|| path.display().to_string())?,
            None => self.start(&self.setting.empty_record()?, &mut Vec::new())?,
        };
        let book = self.book.open()?;
        book.iter().for_each(|book| note_other_board("--book", book, &game));
        let session = Session::new(game, [self.black, self.white], self.level).with_opening(opening);
        let runner = JobRunner::new(self.time, self.seed).with_book(book);
        if io::stdin().is_terminal() && io::stdout().is_terminal() {
            terminal::run(session, runner, allows_color())
        } else {
            line_mode::run(session, runner, io::stdin().lock(), out)
        }
    }

    fn resume(&self, path: &Path) -> Result<(Game, Option<Opening>)> {
        let record = self.setting.read_only_record(path)?;
        let mut notes = record.notes().to_vec();
        let start = self.start(&record, &mut notes);
        notes.iter().for_each(|text| note(&path.display().to_string(), text));
        start
    }

    fn start(&self, record: &Record, notes: &mut Vec<String>) -> Result<(Game, Option<Opening>)> {
        let rule = record.rule().or(self.opening_rule.map(OpeningRule::usual_rule)).unwrap_or_default();
        let game = record.replay(rule, None, Fouls::StandUnlessLast, notes)?;
        let opening = super::opening::leading_to(&game, record, self.opening_rule)?;
        Ok((game, opening))
    }
}
