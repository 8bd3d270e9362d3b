//! The subcommands for a database.

mod departures;
mod edit;
mod export;
mod grow;
mod import;
mod merge;
mod show;

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::messages::note;
use super::sources::Setting;
use fivefold_book::{Book, BookFile};
use fivefold_records::Fouls;
use fivefold_rules::Game;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the known moves of a position
    Show(show::Args),
    /// Add libraries and games
    Import(import::Args),
    /// Write what follows a position as .lib or SGF
    Export(export::Args),
    /// Add other databases
    Merge(merge::Args),
    /// Extend the most useful lines by search
    Grow(grow::Args),
    /// Mark a move as one to play or to avoid, or with its result
    Mark(edit::Marking),
    /// Comment on a move
    Comment(edit::Commenting),
    /// Delete a move, and what only it leads to
    Delete(edit::Line),
    /// List the moves by which a collection's games first leave the database
    Departures(departures::Args),
}

impl Command {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        match self {
            Self::Show(args) => args.run(out),
            Self::Import(args) => args.run(out),
            Self::Export(args) => args.run(),
            Self::Merge(args) => args.run(out),
            Self::Grow(args) => args.run(out),
            Self::Mark(args) => args.run(out),
            Self::Comment(args) => args.run(out),
            Self::Delete(line) => line.delete(out),
            Self::Departures(args) => args.run(out),
        }
    }
}

/// A database, and a position in it.
#[derive(clap::Args)]
#[command(after_help = "If no rule is given or stated, it is the one that most of the database has.")]
struct Place {
    /// A .db file of Yixin, Rapfi or Fivefold
    #[arg(value_name = "DATABASE")]
    path: PathBuf,
    /// A move string such as h8i9j7, or a game file [default: the empty board]
    #[arg(value_name = "INPUT")]
    sources: Vec<OsString>,
    #[command(flatten)]
    setting: Setting,
}

impl Place {
    fn open(&self) -> Result<Book> {
        open(&self.path, self.setting.encoding)
    }

    /// Its name, and the position.
    fn game(&mut self, book: &Book) -> Result<(String, Game)> {
        self.setting.usual = book.usual_board().unzip();
        let mut found = None;
        let empty = [OsString::new()];
        self.setting.for_each(
            if self.sources.is_empty() { &empty } else { &self.sources },
            &mut |name, record| {
                ensure!(found.is_none(), "one position is expected, but there are more");
                let game = record.and_then(|record| {
                    record.notes().iter().for_each(|text| note(name, text));
                    let rule = record.rule().unwrap_or_default();
                    Ok(record.replay(rule, None, Fouls::StandUnlessLast, &mut Vec::new())?)
                });
                found = Some((name.to_owned(), game.with_context(|| name.to_owned())?));
                Ok(())
            },
        )?;
        found.context("there is no game in the input")
    }
}

/// `--book`, for the commands that only read.
#[derive(clap::Args)]
pub struct BookOption {
    /// Take moves from this database, which is not changed
    #[arg(long, value_name = "FILE", help_heading = None)]
    book: Option<PathBuf>,
}

impl BookOption {
    pub fn open(&self) -> Result<Option<Book>> {
        self.book.as_deref().map(|path| open(path, None)).transpose()
    }
}

fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Book> {
    let book = BookFile::open_as(path, encoding)?.into_book();
    book.doubt().iter().for_each(|text| note(&path.display().to_string(), text));
    Ok(book)
}

/// A database that seems to know nothing has most often been asked about the wrong rule.
pub fn note_other_board(name: &str, book: &Book, game: &Game) {
    if book.entry(game).is_none()
        && let Some((rule, size)) = book.usual_board().filter(|&board| board != (game.rule(), game.size()))
    {
        note(
            name,
            &format!("this is {} {}, but the database is mostly {rule} {size}", game.rule(), game.size()),
        );
    }
}

fn summary(file: &BookFile, before: usize) -> String {
    let count = file.book().count();
    let name = fivefold_report::plain::line(&file.path().display().to_string());
    format!("{name}: {count} positions, {} of them new", count.saturating_sub(before))
}
