//! An entry's text: perhaps `@BTXT@` with a line for each labelled point and a backspace, then the comment.
//!
//! It is edited as bytes, so that whatever is not edited stays as it is, in any code page.

use fivefold_rules::Point;

const BOARD_TEXTS: &[u8] = b"@BTXT@";
const BACKSPACE: u8 = 8;

/// The lines of the board texts, and the comment.
fn split(text: &[u8]) -> (&[u8], &[u8]) {
    let Some(rest) = text.strip_prefix(BOARD_TEXTS) else { return (&[], text) };
    let mut parts = rest.splitn(2, |&byte| byte == BACKSPACE);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

fn join(lines: &[u8], comment: &[u8]) -> Vec<u8> {
    match (lines, comment) {
        ([], _) if !comment.starts_with(BOARD_TEXTS) => comment.to_vec(),
        (_, []) => [BOARD_TEXTS, lines].concat(),
        _ => [BOARD_TEXTS, lines, &[BACKSPACE], comment].concat(),
    }
}

pub fn comment(text: &[u8]) -> &[u8] {
    split(text).1
}

/// A decoded comment with plain line ends, and without the zero that some programs store.
pub fn tidy(comment: &str) -> String {
    comment.replace("\r\n", "\n").replace(['\r', '\u{8}'], "\n").replace('\0', "").trim().to_owned()
}

pub fn with_comment(text: &[u8], comment: &[u8]) -> Vec<u8> {
    join(split(text).0, comment)
}

/// Each with its point in the key's orientation.
pub fn board_texts(text: &[u8]) -> impl Iterator<Item = (Point, &[u8])> {
    split(text).0.split(|&byte| byte == b'\n').filter_map(parse_line)
}

fn parse_line(line: &[u8]) -> Option<(Point, &[u8])> {
    let [x, y, label @ ..] = line else { return None };
    let coordinate = |digit: &u8| char::from(*digit).to_digit(36).map(|number| number as u8);
    let label = label.strip_suffix(b"\0").unwrap_or(label);
    Some((Point::new(coordinate(x)?, coordinate(y)?), label)).filter(|_| !label.is_empty())
}

/// Replaces the texts of `places` with one on the first of them. An empty `label` only removes.
pub fn with_board_text(text: &[u8], places: &[Point], label: &[u8]) -> Vec<u8> {
    let (lines, comment) = split(text);
    let is_replaced = |line: &[u8]| parse_line(line).is_some_and(|(place, _)| places.contains(&place));
    let kept = lines.split(|&byte| byte == b'\n').filter(|line| !line.is_empty() && !is_replaced(line));
    let digit = |number: u8| if number < 10 { b'0' + number } else { b'A' + number - 10 };
    let added = places.first().filter(|_| !label.is_empty());
    let added = added.map(|place| [&[digit(place.x), digit(place.y)], label].concat());
    join(&kept.chain(added.as_deref()).collect::<Vec<_>>().join(&b'\n'), comment)
}
