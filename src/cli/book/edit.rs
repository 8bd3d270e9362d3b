//! A person's edits of one move.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Place, note_other_board};
use crate::sources::Setting;
use fivefold_book::{Book, BookFile, Mark};
use fivefold_report::games::{count, move_string};
use fivefold_report::plain;
use fivefold_rules::Game;

/// The last move of a line, in a database.
#[derive(clap::Args)]
#[command(after_help = "If no rule is given or stated, it is the one that most of the database has.")]
pub struct Line {
    /// A .db file
    #[arg(value_name = "DATABASE")]
    path: PathBuf,
    /// A move string such as h8i9j7, or a game file; it is its last move that is meant
    #[arg(value_name = "INPUT")]
    source: OsString,
    #[command(flatten)]
    setting: Setting,
}

#[derive(clap::Args)]
pub struct Marking {
    #[command(flatten)]
    line: Line,
    #[arg(ignore_case = true)]
    mark: MarkName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum MarkName {
    /// It must be played; shown as !
    #[value(alias = "!")]
    Play,
    /// It must not; shown as x
    #[value(alias = "x")]
    Avoid,
    /// It wins
    #[value(alias = "w")]
    Win,
    /// It loses
    #[value(alias = "l")]
    Loss,
    /// It draws
    #[value(alias = "d")]
    Draw,
    /// Takes the mark off
    None,
}

#[derive(clap::Args)]
pub struct Commenting {
    #[command(flatten)]
    line: Line,
    /// It goes below any comment that is there
    text: String,
    /// Put it in the place of that comment; with empty text, this removes the comment
    #[arg(long)]
    replace: bool,
}

impl Marking {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let (mark, words) = match self.mark {
            MarkName::Play => (Some(Mark::Play), "must be played"),
            MarkName::Avoid => (Some(Mark::Avoid), "must not be played"),
            MarkName::Win => (Some(Mark::Win), "wins"),
            MarkName::Loss => (Some(Mark::Loss), "loses"),
            MarkName::Draw => (Some(Mark::Draw), "draws"),
            MarkName::None => (None, "has no mark"),
        };
        self.line.edit(out, |book, game| {
            ensure!(!game.history().is_empty(), "there is no move to mark");
            book.add_line(game)?;
            book.set_mark(game, mark)?;
            Ok(words.to_owned())
        })
    }
}

impl Commenting {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let text = self.text.trim();
        ensure!(self.replace || !text.is_empty(), "the comment is empty; to remove one, add --replace");
        self.line.edit(out, |book, game| {
            book.add_line(game)?;
            let old = book.entry(game).filter(|_| !self.replace).map(|entry| book.comment(&entry));
            let comment = match old.filter(|old| !old.is_empty()) {
                Some(old) if format!("\n{old}\n").contains(&format!("\n{text}\n")) => old,
                Some(old) => format!("{old}\n{text}"),
                None => text.to_owned(),
            };
            book.set_comment(game, &comment)?;
            Ok(match comment.lines().count() {
                0 => "has no comment".to_owned(),
                lines => format!("has a comment of {}", count(lines, "line")),
            })
        })
    }
}

impl Line {
    pub fn delete(self, out: &mut impl Write) -> Result<()> {
        std::fs::metadata(&self.path).with_context(|| self.path.display().to_string())?;
        self.edit(out, |book, game| {
            let mut before = game.clone();
            let turn = before.undo_move().context("there is no move to delete")?;
            let is_labelled = book.moves(&before).iter().any(|known| turn == known.point.into());
            ensure!(book.entry(game).is_some() || is_labelled, "the database does not have that move");
            Ok(format!("is deleted, with {} in all", count(book.delete_move(game)?, "position")))
        })
    }

    /// `change` says what has become of the move. If it fails, nothing is saved.
    fn edit(
        self,
        out: &mut impl Write,
        change: impl FnOnce(&mut Book, &Game) -> Result<String>,
    ) -> Result<()> {
        let mut file = BookFile::open_or_new(&self.path, self.setting.encoding)?;
        let mut place = Place { path: self.path, sources: vec![self.source], setting: self.setting };
        let book = file.book_mut()?;
        let (name, game) = place.game(book)?;
        note_other_board(&name, book, &game);
        let news = change(book, &game).with_context(|| name.clone())?;
        file.save()?;
        let mut before = game;
        let subject = match before.undo_move() {
            Some(turn) if before.history().is_empty() => turn.to_string(),
            Some(turn) => format!("{turn} after {}", move_string(&before)),
            None => "the position".to_owned(),
        };
        let path = plain::line(&place.path.display().to_string());
        Ok(writeln!(out, "{path}: {subject} {news}, under {}", before.rule())?)
    }
}
