//! JSON lists: one, one on each line, or a list of them.
//!
//! A list of points, such as `["h8", "i9"]`, is a game. In a list of move strings, each string is one.

use std::iter;

use super::error::excerpt;
use super::{Reader, Record, RecordError, Result, lines, malformed, moves};

pub fn is_start(text: &str) -> bool {
    text.starts_with('[') && moves::starts_with_move(first_item(text))
}

fn first_item(text: &str) -> &str {
    let is_punctuation = |c: char| "[\"'".contains(c) || lines::is_blank(c);
    let start = text.trim_start_matches(is_punctuation);
    start.split(|c| is_punctuation(c) || c == ',' || c == ']').next().unwrap_or_default()
}

/// Checks that the brackets match, and that nothing stands between the lists.
pub fn ensure_lists(text: &str) -> Result<()> {
    let mut depth = 0_usize;
    let mut is_in_game = false;
    let mut has_items = false;
    for (at, c) in text.char_indices() {
        match c {
            '[' if !has_items => {
                depth += 1;
                is_in_game = true;
            }
            ']' if depth > 0 => {
                depth -= 1;
                is_in_game = false;
                has_items = false;
            }
            _ if c == ',' || lines::is_blank(c) => {}
            _ if is_in_game && c != '[' => has_items = true,
            _ => {
                return Err(RecordError::NotARecord(format!(
                    "{} is no list of points",
                    excerpt(&text[at..])
                )));
            }
        }
    }
    if depth == 0 { Ok(()) } else { Err(malformed!("the list is cut short: a ']' is missing")) }
}

/// Takes one game after another off a text that has passed [`ensure_lists`].
pub struct Lists {
    reader: Reader,
    /// The text goes on inside a list of move strings.
    is_among_strings: bool,
}

impl Lists {
    pub fn new(reader: Reader) -> Self {
        Self { reader, is_among_strings: false }
    }

    pub fn read_next(&mut self, text: &mut &str) -> Option<Result<Record>> {
        if self.is_among_strings
            && let Some(game) = take_item(text)
        {
            return Some(moves::read_line(game, &self.reader));
        }
        *text = text[text.find('[')?..].trim_start_matches(|c| c == '[' || lines::is_blank(c));
        let mut ahead = *text;
        let has_many_moves =
            |item: &str| moves::words(item).flat_map(moves::parse_word).flatten().nth(1).is_some();
        self.is_among_strings =
            iter::from_fn(|| take_item(&mut ahead)).any(|item| has_many_moves(item) || item.contains('/'));
        if self.is_among_strings {
            return Some(moves::read_line(take_item(text)?, &self.reader));
        }
        let points =
            iter::from_fn(|| take_item(text)).map(|item| item.parse().map_err(|cause| malformed!("{cause}")));
        let record = Record::from_moves(points);
        *text = ahead;
        Some(record.map(|record| Record { size: self.reader.unstated_size(), ..record }))
    }
}

/// The next string or bare word of a list, up to its end.
fn take_item<'a>(text: &mut &'a str) -> Option<&'a str> {
    let is_separator = |c: char| c == ',' || lines::is_blank(c);
    *text = text.trim_start_matches(is_separator);
    let first = text.chars().next().filter(|&c| c != ']')?;
    let is_quoted = first == '"' || first == '\'';
    let start = &text[usize::from(is_quoted)..];
    let end = start.find(|c| c == ']' || if is_quoted { c == first } else { is_separator(c) })?;
    *text = start[end..].strip_prefix(first).unwrap_or(&start[end..]);
    Some(start[..end].trim())
}
