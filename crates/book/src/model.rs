//! A database in memory: its queries and edits.

use std::collections::HashSet;
use std::io::{Read, Seek, Write};

use encoding_rs::Encoding;

use super::charset::{self, Charset};
use super::entry::{Entry, MAX_TEXT_BYTES, a_ply_earlier, a_ply_later, is_real};
use super::error::{BookError, Result};
use super::format::{self, Form};
use super::position::{HEAD_BYTES, Key, Position, RULES};
use super::table::Table;
use super::text;
use fivefold_engine::Analysis;
use fivefold_rules::{Game, Point, Rule, Size};

/// A database in memory.
pub struct Book {
    pub(super) table: Table,
    form: Form,
    pub(super) charset: Charset,
    /// Since it was read or saved.
    pub(super) is_changed: bool,
    /// It has been changed at some time, and so has what Rapfi needs to keep it as it is.
    is_ready_for_rapfi: bool,
}

/// A point that has an entry for its move, a board text, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookMove {
    /// In the asker's orientation.
    pub point: Point,
    /// That of the position after it.
    pub entry: Option<Entry>,
    /// What the board shows on its point.
    pub text: String,
}

impl BookMove {
    /// For the side that makes it.
    pub(super) fn worth(&self) -> Option<i32> {
        self.entry.as_ref()?.worth().map(a_ply_earlier)
    }

    pub(super) fn letter(&self) -> Option<char> {
        self.entry.as_ref()?.letter()
    }
}

impl Default for Book {
    fn default() -> Self {
        Self::from_table(Table::default(), Form::default(), None)
    }
}

impl Book {
    /// `encoding` is that of the text, unless the file is UTF-8 and says so.
    pub fn read(source: impl Read + Seek, encoding: Option<&'static Encoding>) -> Result<Self> {
        format::read(source).map(|(table, form)| Self::from_table(table, form, encoding))
    }

    /// As a `.db` file.
    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        format::write(&self.table, self.form, out)
    }

    fn from_table(table: Table, form: Form, encoding: Option<&'static Encoding>) -> Self {
        let charset = Charset::of(&table, encoding);
        Self { table, form, charset, is_changed: false, is_ready_for_rapfi: false }
    }

    /// With no entries, but the form and the encoding of this one.
    pub(super) fn emptied(&self) -> Self {
        Self { form: self.form, charset: self.charset, ..Self::default() }
    }

    /// Why the text may show wrong, if it may.
    pub fn doubt(&self) -> Option<String> {
        self.charset.doubt()
    }

    /// The bytes that it takes in memory.
    pub fn memory(&self) -> u64 {
        self.table.memory()
    }

    /// The number of positions.
    pub fn count(&self) -> usize {
        self.table.iter().filter(|record| record.0 != charset::KEY).count()
    }

    /// The rule and the board that most entries are for.
    pub fn usual_board(&self) -> Option<(Rule, Size)> {
        let mut runs: Vec<(&[u8], usize)> = Vec::new();
        for head in self.table.iter().filter_map(|record| record.0.get(..HEAD_BYTES)) {
            match runs.last_mut() {
                Some(run) if run.0 == head => run.1 += 1,
                _ => runs.push((head, 1)),
            }
        }
        runs.sort_by_key(|run| run.1);
        runs.into_iter().rev().find_map(|(head, _)| {
            Some((*RULES.get(usize::from(head[0]))?, Size::new(head[1].into(), head[2].into()).ok()?))
        })
    }

    pub(super) fn get(&self, key: &Key) -> Option<Entry> {
        self.table.get(key).map(Entry::from_bytes)
    }

    /// That of the position, in any orientation.
    pub fn entry(&self, game: &Game) -> Option<Entry> {
        self.get(&Position::of(game).ok()?.key().ok()?)
    }

    /// The text of `entry`, less its texts for the board.
    pub fn comment(&self, entry: &Entry) -> String {
        text::tidy(&self.charset.decode(text::comment(&entry.text)))
    }

    /// The legal moves that are known or labelled, row by row.
    pub fn moves(&self, game: &Game) -> Vec<BookMove> {
        let Ok(position) = Position::of(game) else { return Vec::new() };
        let own = position.key().ok().and_then(|key| self.get(&key)).unwrap_or_default();
        let mut moves = self.moves_among(game.board().empty_points().collect(), &position, &own);
        moves.retain(|known| game.is_legal(known.point));
        moves
    }

    /// The same, best first, and only one of those that mirror each other.
    pub fn distinct_moves(&self, game: &Game) -> Vec<BookMove> {
        Position::of(game).map(|position| best_first(self.moves(game), &position)).unwrap_or_default()
    }

    /// Those of the empty `points` that have an entry, and all that have a text in `own`, row by row.
    pub(super) fn moves_among(
        &self,
        mut points: Vec<Point>,
        position: &Position,
        own: &Entry,
    ) -> Vec<BookMove> {
        let texts: Vec<_> = text::board_texts(&own.text).collect();
        let labelled = texts.iter().flat_map(|text| position.points_at(text.0));
        points.extend(labelled.filter(|&point| position.stone(point).is_none()));
        points.sort_unstable_by_key(|point| (point.y, point.x));
        points.dedup();
        let known = |point| {
            let entry = position.key_after(point).and_then(|key| self.get(&key));
            let places = if texts.is_empty() { Vec::new() } else { position.places_of(point) };
            let text = places.iter().find_map(|place| texts.iter().find(|text| text.0 == *place));
            let text = text
                .map(|text| self.charset.decode(text.1).replace(char::is_control, ""))
                .unwrap_or_default();
            (entry.is_some() || !text.is_empty()).then_some(BookMove { point, entry, text })
        };
        points.into_iter().filter_map(known).collect()
    }

    /// Changes the position's entry, which is made if there is none.
    pub fn edit(&mut self, game: &Game, change: impl FnOnce(&mut Entry)) -> Result<()> {
        self.update(Position::of(game)?.key()?, change)
    }

    pub(super) fn update(&mut self, key: Key, change: impl FnOnce(&mut Entry)) -> Result<()> {
        let old = self.get(&key);
        let mut entry = old.clone().unwrap_or_default();
        change(&mut entry);
        if old.as_ref() == Some(&entry) {
            return Ok(());
        }
        self.set(key, Some(entry.to_bytes()?))
    }

    /// Every change goes through here. `None` deletes.
    pub(super) fn set(&mut self, key: Key, value: Option<Vec<u8>>) -> Result<()> {
        if !std::mem::replace(&mut self.is_ready_for_rapfi, true) {
            self.make_ready_for_rapfi()?;
        }
        self.is_changed = true;
        self.table.set(key, value)
    }

    /// Rapfi converts the text of a file that declares no encoding, and drops that of an entry with no label.
    fn make_ready_for_rapfi(&mut self) -> Result<()> {
        let is_at_risk =
            |&(key, value): &(&[u8], &[u8])| key != charset::KEY && Entry::has_unlabelled_text(value);
        let at_risk = self.table.iter().filter(is_at_risk);
        let at_risk: Vec<_> =
            at_risk.map(|(key, value)| (Key(key.to_vec()), Entry::from_bytes(value))).collect();
        for (key, entry) in at_risk {
            self.table.set(key, Some(entry.to_bytes()?))?;
        }
        self.charset.declare_in(&mut self.table)
    }

    /// False if there was no entry.
    pub fn remove(&mut self, game: &Game) -> Result<bool> {
        let key = Position::of(game)?.key()?;
        let is_there = self.table.get(&key).is_some();
        if is_there {
            self.set(key, None)?;
        }
        Ok(is_there)
    }

    /// Replaces the position's comment.
    pub fn set_comment(&mut self, game: &Game, comment: &str) -> Result<()> {
        let key = Position::of(game)?.key()?;
        let comment = text::tidy(comment);
        // The GUI sends a comment back unchanged, and its bytes may be more than we could decode.
        if self.get(&key).map(|entry| self.comment(&entry)).unwrap_or_default() == comment {
            return Ok(());
        }
        let bytes = self.charset.encode(&comment);
        self.update(key, |entry| entry.text = text::with_comment(&entry.text, &bytes))
    }

    /// Puts `comment` below the one that is there, unless that holds it already. False if only its start fits.
    pub(super) fn add_comment(&mut self, key: Key, comment: &str) -> Result<bool> {
        let comment = text::tidy(comment);
        let old = self.get(&key).unwrap_or_default();
        if comment.is_empty() || format!("\n{}\n", self.comment(&old)).contains(&format!("\n{comment}\n")) {
            return Ok(true);
        }
        let kept = text::comment(&old.text);
        let kept = kept.strip_suffix(b"\0").unwrap_or(kept);
        let gap = if kept.is_empty() { &b""[..] } else { b"\n" };
        let mut start = comment.as_str();
        while !start.is_empty() {
            let text = text::with_comment(&old.text, &[kept, gap, &self.charset.encode(start)].concat());
            if text.len() <= MAX_TEXT_BYTES {
                self.update(key, |entry| entry.text = text)?;
                break;
            }
            let end = start.len().saturating_sub(text.len() - MAX_TEXT_BYTES);
            start = (0..=end).rev().find_map(|end| start.get(..end)).unwrap_or_default();
        }
        Ok(start.len() == comment.len())
    }

    /// Labels a point, and those that mirror it. Empty text removes the label.
    pub fn set_board_text(&mut self, game: &Game, point: Point, label: &str) -> Result<()> {
        let position = Position::of(game)?;
        self.label(position.key()?, &position.places_of(point), label, true)
    }

    /// `places` are in the key's orientation.
    pub(super) fn label(&mut self, key: Key, places: &[Point], label: &str, replaces: bool) -> Result<()> {
        let label = label.replace(|c: char| c.is_whitespace() || c.is_control(), "");
        let old = self.get(&key).unwrap_or_default();
        let is_taken = text::board_texts(&old.text).any(|text| places.contains(&text.0));
        if (is_taken && !replaces) || (!is_taken && label.is_empty()) {
            return Ok(());
        }
        let bytes = self.charset.encode(&label);
        self.update(key, |entry| entry.text = text::with_board_text(&entry.text, places, &bytes))
    }

    /// Labels a point that has no text yet. False if there is no room.
    pub(super) fn add_label(&mut self, key: Key, places: &[Point], label: &str) -> Result<bool> {
        match self.label(key, places, label, false) {
            Err(BookError::TextTooLong) => Ok(false),
            result => result.map(|()| true),
        }
    }

    /// Keeps the scores of a search's lines, and the position's own if no playable move was left out.
    pub fn store(&mut self, game: &Game, analysis: &Analysis, is_whole: bool) -> Result<()> {
        let position = Position::of(game)?;
        let depth = analysis.depth as i16;
        let is_searched = |worth: &i32| depth > 0 && is_real(*worth);
        for line in &analysis.lines {
            let worth = Some(line.score.to_raw()).filter(is_searched);
            if let Some((key, worth)) = position.key_after(line.moves[0]).zip(worth) {
                self.update(key, |entry| entry.learn_from(&Entry::scored(a_ply_later(worth), depth - 1)))?;
            }
        }
        match Some(analysis.score.to_raw()).filter(|worth| is_whole && is_searched(worth)) {
            Some(worth) => {
                self.update(position.key()?, |entry| entry.learn_from(&Entry::scored(worth, depth)))
            }
            None => Ok(()),
        }
    }

    /// Takes from `other` every entry, better result, comment and label that this one lacks.
    /// Returns the number of positions whose texts did not fit whole.
    pub fn merge(&mut self, other: &Self) -> Result<usize> {
        let mut overfull = 0;
        for (key, value) in other.table.iter().filter(|record| record.0 != charset::KEY) {
            let key = Key(key.to_vec());
            let theirs = Entry::from_bytes(value);
            if self.table.get(&key).is_some() {
                self.update(key.clone(), |entry| entry.learn_from(&theirs))?;
            } else if theirs.text.is_empty() {
                self.set(key.clone(), Some(value.to_vec()))?;
            } else if theirs.text.is_ascii() || self.charset.encoding() == other.charset.encoding() {
                self.set(key, Some(theirs.to_bytes()?))?;
                continue;
            } else {
                self.set(key.clone(), Some(Entry { text: Vec::new(), ..theirs }.to_bytes()?))?;
            }
            let mut fits = true;
            for (place, label) in text::board_texts(&theirs.text) {
                fits &= self.add_label(key.clone(), &[place], &other.charset.decode(label))?;
            }
            if !theirs.text.is_empty() {
                fits &= self.add_comment(key, &other.comment(&theirs))?;
            }
            overfull += usize::from(!fits);
        }
        Ok(overfull)
    }
}

/// Sorts `moves`, and keeps one of those that mirror each other.
pub(super) fn best_first(mut moves: Vec<BookMove>, position: &Position) -> Vec<BookMove> {
    if moves.len() < 2 {
        return moves;
    }
    let mut keys = HashSet::new();
    // From the top right, where books draw their openings.
    moves.reverse();
    moves.retain(|known| keys.insert(position.key_after(known.point)));
    moves.sort_by_key(|known| {
        let is_lost = known.entry.as_ref().and_then(Entry::mover_wins) == Some(false);
        let group = (known.letter() != Some('!'), known.letter() == Some('x'), is_lost);
        (group, std::cmp::Reverse(known.worth()))
    });
    moves
}
