//! Lines and numbers of text, however they were saved.

use std::borrow::Cow;

use arrayvec::ArrayVec;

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
pub fn all(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        let start = text.trim_start_matches(is_blank);
        let line;
        (line, text) = start.split_at(line_length(start));
        (!line.is_empty()).then(|| line.trim_end_matches(is_blank))
    })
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
pub fn numbers(line: &str) -> Option<ArrayVec<i64, 3>> {
    three_plain_numbers(line).map(ArrayVec::from).or_else(|| any_numbers(line))
}

/// Nearly every line of a `.psq` file is like `8,9,1500`.
fn three_plain_numbers(line: &str) -> Option<[i64; 3]> {
    let mut numbers = [0; 3];
    let mut at = 0;
    let mut digits = 0;
    for byte in line.bytes() {
        match byte {
            b'0'..=b'9' if digits < 18 => {
                numbers[at] = 10 * numbers[at] + i64::from(byte - b'0');
                digits += 1;
            }
            b',' if digits > 0 && at < 2 => (at, digits) = (at + 1, 0),
            _ => return None,
        }
    }
    (at == 2 && digits > 0).then_some(numbers)
}

fn any_numbers(line: &str) -> Option<ArrayVec<i64, 3>> {
    let mut numbers = ArrayVec::new();
    words(line).try_for_each(|word| numbers.try_push(word.parse().ok()?).ok())?;
    Some(numbers)
}

/// A point from coordinates that may lie anywhere.
pub fn point_at(x: i64, y: i64) -> Option<Point> {
    Some(Point::new(x.try_into().ok()?, y.try_into().ok()?))
}

#[test]
fn the_quick_ways_through_lines_and_numbers_agree_with_the_plain_ones() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = ["0", "7", "15", "999999999", ",", ",", ",", "-", " ", "x", "\n", "\r", "\u{FEFF}"];
    let mut quick = 0;
    for _ in 0..50_000 {
        let text: String = (0..rng.usize(..9)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        assert_eq!(numbers(&text), any_numbers(&text), "{text:?}");
        assert!(
            all(&text).eq(text.split(['\n', '\r']).map(trim).filter(|line| !line.is_empty())),
            "{text:?}"
        );
        quick += usize::from(three_plain_numbers(&text).is_some());
    }
    assert!(quick > 10);
}
