//! JSON lists of points, such as `["h8", "i9"]`: one list, one on each line, or a list of them.

use super::error::excerpt;
use super::{Record, RecordError, Result, lines, malformed, moves};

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

pub fn read_next(text: &mut &str) -> Option<Result<Record>> {
    let start = &text[text.find('[')?..];
    let (list, rest) = start.trim_start_matches(|c| c == '[' || lines::is_blank(c)).split_once(']')?;
    *text = rest;
    let items = lines::words(list).map(|item| item.trim_matches(['"', '\'']));
    Some(Record::from_moves(items.map(|item| item.parse().map_err(|cause| malformed!("{cause}")))))
}
