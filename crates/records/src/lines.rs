//! Lines and numbers of text, however they were saved.

use std::borrow::Cow;

use fivefold_rules::Point;

const HEAD_BYTES: usize = 1 << 18;

/// Files that were joined have byte-order marks inside, and DOS ended a file with Ctrl-Z.
pub fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{FEFF}' || c == '\u{1A}'
}

pub fn trim(text: &str) -> &str {
    text.trim_matches(is_blank)
}

/// With `\n` for every kind of line break.
pub fn with_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n").into() } else { text.into() }
}

/// Every line that is not blank, trimmed.
pub fn all(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(['\n', '\r']).map(trim).filter(|line| !line.is_empty())
}

/// The same without `#` comments.
pub fn content(text: &str) -> impl Iterator<Item = &str> + Clone {
    all(text).filter(|line| !line.starts_with('#'))
}

/// All of `text` from its first line of content.
pub fn first_content(mut text: &str) -> Option<&str> {
    loop {
        text = text.trim_start_matches(is_blank);
        if !text.starts_with('#') {
            return (!text.is_empty()).then_some(text);
        }
        text = &text[line_length(text)..];
    }
}

/// Takes the first line of content off `text`.
pub fn take<'a>(text: &mut &'a str) -> Option<&'a str> {
    let start = first_content(text)?;
    let (line, rest) = start.split_at(line_length(start));
    *text = rest;
    Some(trim(line))
}

fn line_length(text: &str) -> usize {
    text.bytes().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(text.len())
}

/// As much of `text` as any format needs to be told from the others.
pub fn head(text: &str) -> &str {
    let content_bytes = first_content(text).map_or(0, str::len);
    let end = text.len() - content_bytes.saturating_sub(HEAD_BYTES);
    let end = (0..=end).rfind(|&end| text.is_char_boundary(end));
    &text[..end.unwrap_or(0)]
}

pub fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| is_blank(c) || matches!(c, ',' | ';' | '_' | '，' | '、'))
        .filter(|word| !word.is_empty())
}

/// The numbers of a line that holds nothing else, and at most three.
pub fn numbers(line: &str) -> Option<Vec<i64>> {
    let numbers: Vec<_> = words(line).take(4).map(|word| word.parse().ok()).collect::<Option<_>>()?;
    (numbers.len() <= 3).then_some(numbers)
}

/// A point from coordinates that may lie anywhere.
pub fn point_at(x: i64, y: i64) -> Option<Point> {
    Some(Point::new(x.try_into().ok()?, y.try_into().ok()?))
}
