//! The positions that a subcommand is given, as records and as games.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::messages::note;
use super::sources::{self, Setting, Visit};
use fivefold_book::Book;
use fivefold_records::{Fouls, Record, RecordError};
use fivefold_rules::{Color, Game, Outcome, Rule, parse_moves};

#[derive(Clone, clap::Args)]
pub struct Inputs {
    /// A move string such as h8i9j7; game files or folders; or - for one position on each line of stdin
    #[arg(value_name = "INPUT", required_unless_present_any = ["black", "white"], conflicts_with_all = ["black", "white", "to_move"])]
    sources: Vec<OsString>,
    #[command(flatten)]
    setting: Setting,
    /// Stop after this many moves of the game
    #[arg(long, value_name = "N")]
    pub ply: Option<usize>,
    /// Black's stones in a composed position
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// White's stones in a composed position
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// Who moves in a composed position [default: White if Black has more stones]
    #[arg(long, ignore_case = true, value_parser = ["black", "white"])]
    to_move: Option<String>,
    #[arg(skip = Fouls::Lose)]
    pub fouls: Fouls,
}

pub struct Input {
    pub record: Record,
    /// Its main line.
    pub game: Game,
}

impl Inputs {
    /// For a command that has other uses for `--black` and `--white`.
    pub fn new(
        sources: Vec<OsString>,
        setting: Setting,
        ply: Option<usize>,
        stones: [Option<String>; 2],
        to_move: Option<String>,
    ) -> Self {
        let [black, white] = stones;
        Self { sources, setting, ply, black, white, to_move, fouls: Fouls::Lose }
    }

    /// A blank line of standard input then stands for the empty board, and a comment is echoed.
    pub fn answer_every_line(&mut self) {
        self.setting.visits_every_line = true;
    }

    /// What states no rule or size then has those of `book`, on which alone it is of use.
    pub fn follow(&mut self, book: Option<&Book>) {
        self.setting.usual = book.and_then(Book::usual_board).unzip();
    }

    pub fn with_whole_names(&self, is_wanted: bool) -> Self {
        let mut inputs = self.clone();
        inputs.setting.keeps_whole_names = is_wanted;
        inputs
    }

    fn for_each(&self, visit: Visit) -> Result<()> {
        if self.sources.is_empty() {
            return visit("the composed position", self.composed());
        }
        self.setting.for_each(&self.sources, &mut |name, record| {
            record.iter().flat_map(Record::notes).for_each(|text| note(name, text));
            visit(name, record)
        })
    }

    /// Visits every record. `single` names the option, if any, that allows only one.
    pub fn for_each_of(&self, single: Option<&str>, visit: Visit) -> Result<()> {
        let Some(option) = single else { return self.for_each(visit) };
        let mut found = None;
        self.for_each(&mut |name, record| {
            ensure!(found.is_none(), "{option} takes one game, but there are more; choose with --game");
            found = Some((name.to_owned(), record));
            Ok(())
        })?;
        let (name, record) = found.context("there is no game in the input")?;
        visit(&name, record)
    }

    /// Whether there are several, and one stands just after `path` on the command line.
    pub fn go_on_after(&self, path: &Path) -> bool {
        let arguments: Vec<_> = std::env::args_os().collect();
        self.sources.len() > 1
            && arguments.windows(2).any(|pair| pair[0] == path && self.sources.contains(&pair[1]))
    }

    pub fn sources(&self) -> (&[OsString], &Setting) {
        (&self.sources, &self.setting)
    }

    /// False also where looking would use the input up, as with a pipe.
    pub fn are_several(&self) -> bool {
        let is_stream = |source: &OsString| {
            source == "-" || Path::new(source).metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir())
        };
        if self.sources.is_empty() || self.setting.game.is_some() || self.sources.iter().any(is_stream) {
            return false;
        }
        let mut count = 0;
        let mut quiet = self.setting.clone();
        quiet.is_quiet = true;
        let _ = quiet.for_each(&self.sources, &mut |_, _| {
            count += 1;
            ensure!(count < 2, "that is enough");
            Ok(())
        });
        count > 1
    }

    /// The files that no output may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        sources::paths(&self.sources)
    }

    pub fn load(&self, name: &str, record: Record) -> Result<Input> {
        let mut notes = Vec::new();
        let game = record.replay(record.rule().unwrap_or_default(), self.ply, self.fouls, &mut notes);
        // The commands that let fouls stand give no verdict on the game.
        if record.rule().is_none() && (self.fouls == Fouls::Lose || game.is_err()) {
            notes.extend(self.doubt(&record, &game));
        }
        notes.iter().for_each(|text| note(name, text));
        Ok(Input { game: game?, record })
    }

    /// What else the verdict could be, for a record that states no rule.
    fn doubt(&self, record: &Record, freestyle: &Result<Game, RecordError>) -> Option<String> {
        let verdict =
            |game: &Result<Game, _>| game.as_ref().ok().map(|game| game.outcome().map(Outcome::winner));
        let describe = |(rule, name)| {
            let game = record.replay(rule, self.ply, self.fouls, &mut Vec::new());
            (verdict(&game) != verdict(freestyle)).then(|| match game.map(|game| game.outcome().cloned()) {
                Ok(Some(outcome)) => format!("under {name}, {outcome}"),
                Ok(None) => format!("under {name}, the game goes on"),
                Err(error) => format!("under {name}, {error}"),
            })
        };
        let rules = [(Rule::Renju, "renju"), (Rule::Standard, "standard (exactly five)")];
        let others: Vec<_> = rules.into_iter().filter_map(describe).collect();
        (!others.is_empty()).then(|| {
            format!("no rule is stated, so this is freestyle; {}; choose with --rule", others.join("; "))
        })
    }

    fn composed(&self) -> Result<Record> {
        let mut stones = Vec::new();
        for (list, color) in [&self.black, &self.white].into_iter().zip(Color::BOTH) {
            let points = parse_moves(list.as_deref().unwrap_or_default())
                .with_context(|| format!("{color}'s stones"))?;
            stones.extend(points.into_iter().map(|point| (point, color)));
        }
        let has_more_black = 2 * stones.iter().filter(|stone| stone.1 == Color::Black).count() > stones.len();
        let by_count = if has_more_black { Color::White } else { Color::Black };
        let to_move = self.to_move.as_deref().map(str::parse).transpose()?.unwrap_or(by_count);
        self.setting.composed(stones, Some(to_move))
    }
}
