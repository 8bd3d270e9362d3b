//! The parts of a line: words, numbers, sizes, points and stones.

use super::stones::Owner;
use fivefold_rules::{Point, Size};

/// Splits off the first word, in capitals.
pub fn first_word(line: &str) -> (String, &str) {
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_ascii_uppercase(), rest.trim())
}

/// Input made fit to show in a reply: short, and plain ASCII.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 32;
    let shown: String =
        text.chars().take(SHOWN).map(|c| if c == ' ' || c.is_ascii_graphic() { c } else { '?' }).collect();
    let ellipsis = if text.chars().count() > SHOWN { "..." } else { "" };
    format!("'{shown}{ellipsis}'")
}

/// Whole numbers set apart by commas, or by spaces if there is no comma.
fn numbers(text: &str) -> Result<Vec<i64>, String> {
    let fields: Vec<&str> =
        if text.contains(',') { text.split(',').collect() } else { text.split_whitespace().collect() };
    fields.into_iter().map(|field| number(field.trim())).collect()
}

pub fn number(text: &str) -> Result<i64, String> {
    text.parse().map_err(|_| format!("{} is not a whole number that fits 64 bits", quote(text)))
}

pub fn size(text: &str) -> Result<Size, String> {
    let (&[width, height] | &[width @ height]) = numbers(text)?.as_slice() else {
        return Err(format!("expected a size such as 15 or 22,9, got {}", quote(text)));
    };
    match (usize::try_from(width), usize::try_from(height)) {
        (Ok(width), Ok(height)) => Size::new(width, height).map_err(|error| error.to_string()),
        _ => Err(format!("bad size {}: a side cannot be negative", quote(text))),
    }
}

pub fn point(text: &str) -> Result<Point, String> {
    match numbers(text)?[..] {
        [x, y] => coordinates(x, y),
        _ => Err(format!("expected x,y, got {}", quote(text))),
    }
}

/// One line of a `BOARD` block.
pub fn stone(text: &str) -> Result<(Point, Owner), String> {
    match numbers(text)?[..] {
        [x, y, 1] => Ok((coordinates(x, y)?, Owner::Engine)),
        [x, y, 2] => Ok((coordinates(x, y)?, Owner::Opponent)),
        [x, y, 3] => Ok((coordinates(x, y)?, Owner::Nobody)),
        [_, _, field] => Err(format!("the third field is {field}, not 1 (own), 2 (opponent's) or 3 (dead)")),
        _ => Err(format!("expected x,y,field or DONE, got {}", quote(text))),
    }
}

fn coordinates(x: i64, y: i64) -> Result<Point, String> {
    match (u8::try_from(x), u8::try_from(y)) {
        (Ok(x), Ok(y)) => Ok(Point::new(x, y)),
        _ => Err(format!("{x},{y} is off the board")),
    }
}
