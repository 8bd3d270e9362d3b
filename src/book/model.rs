//! A database in memory: its queries and edits.

use std::borrow::Cow;
use std::io::{Read, Write};

use encoding_rs::{Encoding, UTF_8};

use super::entry::{Entry, FIXED_BYTES, a_ply_earlier, a_ply_later, is_real};
use super::error::Result;
use super::format::{self, Form};
use super::position::{HEAD_BYTES, Key, Position, RULES};
use super::table::Table;
use super::text;
use crate::engine::Analysis;
use crate::game::{Game, Point, Rule, Size};
use crate::record::detect_encoding;

/// The record that declares the encoding, without which text is in its author's code page.
const CHARSET_KEY: [u8; HEAD_BYTES] = [0; HEAD_BYTES];
const CHARSET_VALUE: &[u8] = b"\0\0\0\0\0charset=\"UTF-8\"";
/// Of the texts from which a code page is guessed.
const SAMPLE_BYTES: usize = 1 << 18;

pub struct Book {
    pub(super) table: Table,
    form: Form,
    /// The guessed code page of a file that declares none.
    code_page: Option<&'static Encoding>,
    /// Since it was read or saved.
    pub(super) is_changed: bool,
}

/// A point that has an entry for its move, a board text, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub point: Point,
    pub entry: Option<Entry>,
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
        Self::from_table(Table::default(), Form::default())
    }
}

impl Book {
    pub fn read(source: impl Read, length: u64) -> Result<Self> {
        format::read(source, length).map(|(table, form)| Self::from_table(table, form))
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        format::write(&self.table, self.form, out)
    }

    fn from_table(table: Table, form: Form) -> Self {
        let declares_utf8 = |(key, value): (&[u8], &[u8])| {
            key == CHARSET_KEY && text_of(value).starts_with(text_of(CHARSET_VALUE))
        };
        let is_utf8 = table
            .iter()
            .take_while(|record| record.0[0] == 0 && record.0.len() <= HEAD_BYTES)
            .any(declares_utf8);
        let code_page = (!is_utf8).then(|| {
            let texts = table.iter().map(|record| text_of(record.1)).filter(|text| !text.is_ascii());
            let mut sample = Vec::new();
            for text in texts {
                sample.extend(text.iter().chain(b"\n"));
                if sample.len() > SAMPLE_BYTES {
                    break;
                }
            }
            detect_encoding(&sample)
        });
        Self { table, form, code_page, is_changed: false }
    }

    /// The number of positions.
    pub fn count(&self) -> usize {
        self.table.iter().filter(|record| record.0 != CHARSET_KEY).count()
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

    pub fn entry(&self, game: &Game) -> Option<Entry> {
        self.get(&Position::of(game).ok()?.key().ok()?)
    }

    pub fn comment(&self, entry: &Entry) -> String {
        text::tidy(&self.decode(text::comment(&entry.text)))
    }

    /// The legal moves that are known or labelled, row by row.
    pub fn moves(&self, game: &Game) -> Vec<BookMove> {
        let Ok(position) = Position::of(game) else { return Vec::new() };
        let own = position.key().ok().and_then(|key| self.get(&key)).unwrap_or_default();
        let texts: Vec<_> = text::board_texts(&own.text).collect();
        let known = |point| {
            let entry = position.key_after(point).and_then(|key| self.get(&key));
            let places = if texts.is_empty() { Vec::new() } else { position.places_of(point) };
            let text = places.iter().find_map(|place| texts.iter().find(|text| text.0 == *place));
            let text = text.map(|text| self.decode(text.1).replace(char::is_control, "")).unwrap_or_default();
            ((entry.is_some() || !text.is_empty()) && game.is_legal(point)).then_some(BookMove {
                point,
                entry,
                text,
            })
        };
        game.board().empty_points().filter_map(known).collect()
    }

    /// The same, best first, and only one of those that mirror each other.
    pub fn distinct_moves(&self, game: &Game) -> Vec<BookMove> {
        let Ok(position) = Position::of(game) else { return Vec::new() };
        let mut keys = std::collections::HashSet::new();
        let mut moves = self.moves(game);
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
        let value = entry.to_bytes()?;
        self.is_changed = true;
        self.table.set(key, Some(value))
    }

    /// False if there was no entry.
    pub fn remove(&mut self, game: &Game) -> Result<bool> {
        let key = Position::of(game)?.key()?;
        let is_there = self.table.get(&key).is_some();
        if is_there {
            self.is_changed = true;
            self.table.set(key, None)?;
        }
        Ok(is_there)
    }

    pub fn set_comment(&mut self, game: &Game, comment: &str) -> Result<()> {
        self.replace_comment(Position::of(game)?.key()?, &text::tidy(comment))
    }

    fn replace_comment(&mut self, key: Key, comment: &str) -> Result<()> {
        // The GUI sends a comment back unchanged, and its bytes may be more than we could decode.
        if self.get(&key).map(|entry| self.comment(&entry)).unwrap_or_default() == comment {
            return Ok(());
        }
        self.make_room_for(comment)?;
        self.update(key, |entry| entry.text = text::with_comment(&entry.text, comment.as_bytes()))
    }

    /// Puts `comment` below the one that is there, unless that holds it already.
    pub(super) fn add_comment(&mut self, key: Key, comment: &str) -> Result<()> {
        let comment = text::tidy(comment);
        let old = self.get(&key).map(|entry| self.comment(&entry)).unwrap_or_default();
        if comment.is_empty() || format!("\n{old}\n").contains(&format!("\n{comment}\n")) {
            return Ok(());
        }
        self.make_room_for(&comment)?;
        self.update(key, |entry| {
            let kept = text::comment(&entry.text);
            let kept = kept.strip_suffix(b"\0").unwrap_or(kept);
            let gap = if kept.is_empty() { &b""[..] } else { b"\n" };
            entry.text = text::with_comment(&entry.text, &[kept, gap, comment.as_bytes()].concat());
        })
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
        self.make_room_for(&label)?;
        self.update(key, |entry| entry.text = text::with_board_text(&entry.text, places, label.as_bytes()))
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
    pub fn merge(&mut self, other: &Self) -> Result<()> {
        for (key, value) in other.table.iter().filter(|record| record.0 != CHARSET_KEY) {
            let key = Key(key.to_vec());
            let theirs = Entry::from_bytes(value);
            if self.table.get(&key).is_none() {
                let text = other.decode(&theirs.text);
                self.make_room_for(&text)?;
                self.is_changed = true;
                self.table.set(key, Some(as_utf8(value, other.code_page).into_owned()))?;
                continue;
            }
            self.update(key.clone(), |entry| entry.learn_from(&theirs))?;
            for (place, label) in text::board_texts(&theirs.text) {
                self.label(key.clone(), &[place], &other.decode(label), false)?;
            }
            if !theirs.text.is_empty() {
                self.add_comment(key, &other.comment(&theirs))?;
            }
        }
        Ok(())
    }

    fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.code_page.unwrap_or(UTF_8).decode_without_bom_handling(bytes).0
    }

    /// A code page is only a guess, so a file stays in its own until text beyond ASCII is added to it.
    fn make_room_for(&mut self, text: &str) -> Result<()> {
        if text.is_ascii() || self.code_page.is_none() {
            return Ok(());
        }
        let charset = (&CHARSET_KEY[..], Cow::Borrowed(CHARSET_VALUE));
        let records = self.table.iter().map(|(key, value)| (key, as_utf8(value, self.code_page)));
        self.table = Table::parse(Table::pack([charset].into_iter().chain(records))?)?;
        self.code_page = None;
        self.is_changed = true;
        Ok(())
    }
}

fn text_of(value: &[u8]) -> &[u8] {
    value.get(FIXED_BYTES..).unwrap_or_default()
}

/// A text that is not valid in the code page, or would grow too long, keeps its bytes.
fn as_utf8<'a>(value: &'a [u8], code_page: Option<&'static Encoding>) -> Cow<'a, [u8]> {
    let decode =
        |page: &'static Encoding| page.decode_without_bom_handling_and_without_replacement(text_of(value));
    match code_page.and_then(decode) {
        Some(Cow::Owned(text)) if FIXED_BYTES + text.len() <= u16::MAX.into() => {
            Cow::Owned([&value[..FIXED_BYTES.min(value.len())], text.as_bytes()].concat())
        }
        _ => Cow::Borrowed(value),
    }
}
