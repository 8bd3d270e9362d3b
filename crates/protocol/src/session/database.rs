//! Yixin-Board's database commands, with the replies that Rapfi gives.

use std::io::Write;
use std::time::Duration;

use anyhow::Result;

use super::{CommandResult, Session, Store};
use crate::command::Command;
use crate::quoted::quoted;
use crate::request::{Edit, Query, Request};
use crate::stones::pair;
use crate::yixin::Yixin;
use fivefold_book::{Book, Entry, SharedBook};
use fivefold_engine::{Analysis, Guidance, Guide};
use fivefold_report::plain;
use fivefold_rules::{Game, Point, Size};

#[derive(Default)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct Database {
    pub store: Store,
    pub is_off: bool,
    is_read_only: bool,
    /// Writing was refused and the host has been told, so only an edit tries again.
    pub is_refused: bool,
    /// The moves of the last query or edit, unless a board has been set up since.
    pub line: Option<Vec<Point>>,
    /// From a step of Soosorv until play goes on. The GUI lists the offers as if they were moves in turn.
    pub expects_offers: bool,
}

impl Database {
    pub fn new(store: Option<Store>) -> Self {
        Self { store: store.unwrap_or_default(), ..Self::default() }
    }

    pub fn in_use(&self) -> Option<&SharedBook> {
        self.store.book().filter(|_| !self.is_off)
    }

    fn read<T>(&self, read: impl FnOnce(&Book) -> T) -> Option<T> {
        self.in_use().map(|book| read(book.lock().file.book()))
    }
}

/// It takes the lock for each question, so that a save need not wait for a search.
impl Guide for Database {
    fn guidance(&self, game: &Game) -> Guidance {
        self.read(|book| book.guidance(game)).unwrap_or_default()
    }
}

impl<W: Write> Session<'_, W> {
    pub(super) fn use_database(&mut self, is_on: bool) {
        self.database.is_off = !is_on;
        self.release_database();
    }

    pub(super) fn protect_database(&mut self, is_read_only: bool) {
        self.database.is_read_only = is_read_only;
        self.release_database();
    }

    pub(super) fn limit_memory(&mut self, limit: Option<u64>) {
        self.database.store.set_limit(limit);
        self.divide_memory();
    }

    /// Gives the engine what the database leaves of the host's limit.
    pub(super) fn divide_memory(&mut self) {
        self.database.store.unload_if_too_large();
        self.reserve_memory(self.database.store.bytes());
    }

    /// Shrinks the engine's table before a database of that size is read.
    pub(super) fn reserve_memory(&mut self, bytes: u64) {
        if let Some(left) = self.database.store.left_for_engine(bytes) {
            self.engine.set_memory_limit(left);
        }
    }

    /// Comes before each use of the database.
    pub(super) fn load_database(&mut self, patience: Duration) -> CommandResult {
        if !self.database.is_off {
            self.divide_memory();
            self.database.store.load(patience);
        }
        let messages = self.database.store.take_messages();
        Ok(messages.iter().try_for_each(|message| self.output.send(format_args!("MESSAGE {message}")))?)
    }

    /// `INFO` has no reply, so a failure waits for the next database command.
    fn release_database(&mut self) {
        self.database.is_refused = false;
        if let Some(book) =
            self.database.store.book().filter(|_| self.database.is_off || self.database.is_read_only)
        {
            let mut state = book.lock();
            state.failure = state.file.stop_writing().err().map(|error| format!("{error:#}"));
        }
    }

    pub(super) fn query_database(&mut self, query: Query, moves: &[Point]) -> CommandResult {
        self.load_database(Duration::MAX)?;
        if self.database.in_use().is_none() {
            return Ok(());
        }
        let game = self.position(moves)?;
        self.database.line = Some(moves.to_vec());
        let lines = self.database.read(|book| match query {
            Query::Moves => move_lines(book, &game),
            Query::MovesAndComment => [move_lines(book, &game), vec![comment_line(book, &game)]].concat(),
            Query::Entry => vec![entry_line(book, &game)],
            Query::Comment => vec![comment_line(book, &game)],
        });
        lines
            .iter()
            .flatten()
            .try_for_each(|line| self.output.send(format_args!("MESSAGE DATABASE {line}")))?;
        // With fewer stones than an opening has, a new game has begun.
        self.database.expects_offers &= moves.len() >= 3;
        let is_line = !moves.is_empty() && (moves.len() <= 5 || !self.database.expects_offers);
        // As in Rapfi, playing through a line enters it.
        if matches!(query, Query::Moves | Query::MovesAndComment) && is_line {
            self.write_unasked(|book| book.edit(&game, |_| {}))?;
        }
        Ok(())
    }

    pub(super) fn edit_database(&mut self, edit: &Edit, moves: &[Point]) -> CommandResult {
        if !self.may_edit()? {
            return Ok(());
        }
        let game = self.position(moves)?;
        self.database.line = Some(moves.to_vec());
        match *edit {
            Edit::Entry { label, value, depth } => {
                self.write(|book| {
                    Ok(book.edit(&game, |entry| {
                        entry.label = label.unwrap_or(entry.label);
                        entry.value = value.unwrap_or(entry.value);
                        entry.depth = depth.unwrap_or(entry.depth);
                        entry.bound = if value.or(depth).is_some() { Entry::EXACT } else { entry.bound };
                    })?)
                })?;
                self.query_database(Query::Entry, moves)
            }
            Edit::Comment(ref comment) => self.write(|book| Ok(book.set_comment(&game, comment)?)),
            Edit::BoardText(point, ref text) => {
                let mut after = game.clone();
                after.play(point).map_err(|_| format!("{} is not a free point", pair(point)))?;
                self.write(|book| {
                    book.set_board_text(&game, point, text)?;
                    if !text.is_empty() {
                        book.edit(&after, |_| {})?;
                    }
                    Ok(())
                })
            }
            Edit::Delete => self.write(|book| Ok(book.remove(&game).map(drop)?)),
            Edit::DeleteBelow(deletion) => {
                let count = self.write(|book| Ok(book.prune(&game, deletion)?))?;
                self.output.send(format_args!("MESSAGE deleted {count} positions"))?;
                self.query_database(Query::Moves, moves)
            }
        }
    }

    /// Only the GUI's analysis is kept, so any number of engines can share a database in a match.
    pub(super) fn store_analysis(
        &mut self,
        game: &Game,
        analysis: &Analysis,
        is_whole: bool,
    ) -> CommandResult {
        if self.settings.is_analysing {
            self.write_unasked(|book| book.store(game, analysis, is_whole))?;
        }
        Ok(())
    }

    /// Says why not, if not.
    pub(super) fn may_edit(&mut self) -> CommandResult<bool> {
        self.load_database(Duration::MAX)?;
        let why = match self.database.in_use() {
            None => "no database is open",
            Some(_) if self.database.is_read_only => "the database is read-only",
            Some(_) => return Ok(true),
        };
        self.output.send(format_args!("MESSAGE {why}"))?;
        Ok(false)
    }

    pub(super) fn write<T>(&mut self, change: impl FnOnce(&mut Book) -> Result<T>) -> CommandResult<T> {
        let book = self.database.store.book().ok_or_else(|| "no database is open".to_owned())?;
        let value = book.lock().file.book_mut().and_then(change).map_err(|error| describe(&error))?;
        self.database.is_refused = false;
        Ok(value)
    }

    /// A change that nobody asked for, so it never fails a command.
    pub(super) fn write_unasked(
        &mut self,
        change: impl FnOnce(&mut Book) -> Result<(), fivefold_book::BookError>,
    ) -> CommandResult {
        let Some(book) = self.database.in_use() else { return Ok(()) };
        // The lock is not held while the host is written to, since a host that does not read would stop all saves.
        let failure = book.lock().failure.take();
        if let Some(why) = failure {
            self.output.send(format_args!("ERROR the database is not saved: {}", plain::line(&why)))?;
        }
        if self.database.is_read_only || self.database.is_refused {
            return Ok(());
        }
        // The change itself fails only for a position that a database cannot hold.
        let refusal = book.lock().file.book_mut().map(change).err();
        if let Some(error) = refusal {
            self.database.is_refused = true;
            self.output.send(format_args!("MESSAGE the database is only read: {}", describe(&error)))?;
        }
        Ok(())
    }

    /// The GUI lets a game go on after a foul, and asks before its first `START`.
    pub(super) fn position(&self, moves: &[Point]) -> Result<Game, String> {
        let size = self.stones.as_ref().map_or_else(Size::default, crate::stones::Stones::size);
        let mut game = Game::new(self.settings.rule(), size);
        for &point in moves {
            game.pardon_foul();
            game.play(point).map_err(|_| format!("{} cannot be played", pair(point)))?;
        }
        Ok(game)
    }
}

/// Whether a command changes the database, or how a later one that does is understood.
pub fn bears_on_edits(command: &Command) -> bool {
    matches!(
        command,
        Command::Start(_)
            | Command::Set(_)
            | Command::Yixin(Yixin::Request(Request::Edit(_), _) | Yixin::File(_) | Yixin::SaveDatabase)
    )
}

fn move_lines(book: &Book, game: &Game) -> Vec<String> {
    let mut lines = vec!["REFRESH".to_owned()];
    for known in book.moves(game) {
        let entry = known.entry.unwrap_or_default();
        let letters = entry.tag().into_bytes().into_iter().take(4).map(i32::from);
        let tag = letters.reduce(|packed, letter| packed << 8 | letter).unwrap_or(-1);
        let has_comment = u8::from(!book.comment(&entry).is_empty());
        let Point { x, y } = known.point;
        lines.push(format!(
            "{x} {y} {tag} {} {} {} {has_comment} {}",
            entry.value, entry.depth, entry.bound, known.text
        ));
    }
    lines.push("DONE".to_owned());
    lines
}

fn entry_line(book: &Book, game: &Game) -> String {
    book.entry(game).map_or_else(
        || "ONE 0 0 0 0".to_owned(),
        |entry| {
            format!(
                "ONE {} {} {} {} {}",
                entry.label as i8,
                entry.value,
                entry.depth,
                entry.bound,
                entry.tag()
            )
        },
    )
}

fn comment_line(book: &Book, game: &Game) -> String {
    format!("TEXT {}", quoted(&book.comment(&book.entry(game).unwrap_or_default())))
}

pub fn describe(error: &anyhow::Error) -> String {
    plain::line(&format!("{error:#}"))
}
