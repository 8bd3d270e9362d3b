//! The names and values of SGF's properties.

use std::borrow::Cow;

use crate::error::excerpt;
use crate::limits::{MAX_NODES, MAX_VALUES, ensure_value_fits};
use crate::{RecordError, Result, malformed};

pub fn is_start(text: &str) -> bool {
    text.strip_prefix('(').is_some_and(|rest| {
        let rest = rest.trim_start();
        rest.starts_with([';', '(']) || starts_with_property(rest)
    })
}

/// A quick count, so that a huge game is refused before a tree is built for it.
pub fn ensure_within_limits(text: &str) -> Result<()> {
    // Each node has its `;` and each value its `[`, so most files can hold no such game.
    let count = |sign| memchr::memchr_iter(sign, text.as_bytes()).count();
    if count(b';') <= MAX_NODES && count(b'[') <= MAX_VALUES {
        return Ok(());
    }
    let mut bytes = text.bytes();
    let mut depth = 0_usize;
    let mut nodes = 0;
    let mut values = 0;
    while let Some(byte) = bytes.next() {
        match byte {
            b'(' if depth == 0 => {
                depth = 1;
                nodes = 0;
                values = 0;
            }
            b'(' => depth += 1,
            b')' => depth = depth.saturating_sub(1),
            b';' => nodes += 1,
            b'[' => {
                values += 1;
                while bytes.find(|byte| matches!(byte, b']' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
        // The root is not counted, and neither is the value that holds a node's move.
        if nodes > MAX_NODES + 1 {
            return Err(RecordError::past_limit(MAX_NODES, "nodes"));
        } else if values > nodes + MAX_VALUES {
            return Err(RecordError::past_limit(MAX_VALUES, "comments, labels and other values"));
        }
    }
    Ok(())
}

/// Whether the bytes after a `]` go on as only SGF's own syntax does.
pub fn follows_a_value(bytes: &[u8]) -> bool {
    let is_punctuation = |byte: &&u8| b";()".contains(byte) || byte.is_ascii_whitespace();
    let rest = &bytes[bytes.iter().take_while(is_punctuation).count()..];
    let name_length = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
    rest.get(name_length).is_none_or(|&byte| byte == b'[')
}

fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().position(|byte| !byte.is_ascii_alphanumeric()).unwrap_or(text.len()))
}

fn starts_with_property(text: &str) -> bool {
    let (name, rest) = split_name(text);
    !name.is_empty() && rest.trim_start().starts_with('[')
}

/// As `str::trim_start`, which is slow to find nothing.
pub fn trim_start(text: &str) -> &str {
    if text.as_bytes().first().is_some_and(u8::is_ascii_graphic) { text } else { text.trim_start() }
}

/// The quick way through a property such as `B[hh]` or `MT[150]`: one short value of letters or digits,
/// and then more of the tree.
pub fn take_plain_property<'a>(text: &mut &'a str) -> Option<(&'a str, &'a str)> {
    let bytes = text.as_bytes();
    let capitals =
        |from: usize| bytes[from..].iter().take(3).take_while(|byte| byte.is_ascii_uppercase()).count();
    let open = capitals(0);
    (open > 0 && bytes.get(open) == Some(&b'[')).then_some(())?;
    let close =
        open + 1 + bytes[open + 1..].iter().take(16).take_while(|byte| byte.is_ascii_alphanumeric()).count();
    (bytes.get(close) == Some(&b']')).then_some(())?;
    let next = close + 1 + capitals(close + 1);
    let goes_on = if next > close + 1 {
        bytes.get(next) == Some(&b'[')
    } else {
        matches!(bytes.get(next), Some(b';' | b')'))
    };
    goes_on.then_some(())?;
    let property = (&text[..open], &text[open + 1..close]);
    *text = &text[close + 1..];
    Some(property)
}

/// Takes a property's name off `text`, and gives it in capitals.
pub fn take_name<'a>(text: &mut &'a str) -> Result<Cow<'a, str>> {
    if !starts_with_property(text) {
        return Err(malformed!("the SGF has no property at {}", excerpt(text)));
    }
    let (name, rest) = split_name(text);
    *text = rest;
    let has = |is: fn(&u8) -> bool| name.as_bytes().iter().any(is);
    Ok(if !has(u8::is_ascii_lowercase) {
        name.into()
    } else if name.len() > 3 && has(u8::is_ascii_uppercase) {
        // Old files spell `AB` as `AddBlack`.
        name.replace(|c: char| c.is_ascii_lowercase(), "").into()
    } else {
        name.to_ascii_uppercase().into()
    })
}

/// Takes the next value of the property `name` off `text`, if it has one more.
pub fn take_value<'a>(text: &mut &'a str, name: &str) -> Result<Option<Cow<'a, str>>> {
    let Some(start) = text.trim_start().strip_prefix('[') else { return Ok(None) };
    let end = find_end(start, matches!(name, "PB" | "PW"));
    let end = end
        .ok_or_else(|| malformed!("the SGF is cut short: {name:.20}[ has no ']' after {}", excerpt(start)))?;
    ensure_value_fits(end)?;
    *text = &start[end + 1..];
    Ok(Some(unescape(&start[..end])))
}

/// The `]` that closes a value. Some sites do not escape the one in a name such as `[team]Ann`.
fn find_end(text: &str, is_name: bool) -> Option<usize> {
    let mut open_brackets = 0_usize;
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'[' => open_brackets += 1,
            b']' if !is_escaped && closes(&text[at + 1..], open_brackets > 0, is_name) => return Some(at),
            b']' => open_brackets = open_brackets.saturating_sub(1),
            _ => {}
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}

/// Whether a `]` that is followed by `rest` ends its value.
fn closes(rest: &str, has_open_bracket: bool, is_name: bool) -> bool {
    let next = rest.trim_start();
    if !has_open_bracket {
        // Reading on must never swallow a property, so only a second `]` can be the real end.
        let is_syntax = next.starts_with([';', '(', ')', '[']);
        return is_syntax || next.bytes().find(|byte| b"[]".contains(byte)) != Some(b']');
    }
    if next.starts_with('[') {
        return !is_name;
    }
    let after = next.trim_start_matches(|c: char| ";()".contains(c) || c.is_whitespace());
    let punctuation = &next[..next.len() - after.len()];
    let is_capitals = !split_name(after).0.contains(|c: char| c.is_ascii_lowercase());
    after.is_empty()
        || (starts_with_property(after) && (is_capitals || !is_name || punctuation.contains(';')))
        || (punctuation.contains(')') && !is_name)
}

/// Removes escapes and soft line breaks, and turns every other line break into `\n`.
fn unescape(value: &str) -> Cow<'_, str> {
    if !value.contains(['\\', '\r']) {
        return value.into();
    }
    let mut text = String::with_capacity(value.len());
    let mut letters = value.chars().peekable();
    while let Some(first) = letters.next() {
        let is_escaped = first == '\\';
        match if is_escaped { letters.next() } else { Some(first) } {
            Some(line_break @ ('\r' | '\n')) => {
                let partner = if line_break == '\r' { '\n' } else { '\r' };
                letters.next_if_eq(&partner);
                text.extend((!is_escaped).then_some('\n'));
            }
            letter => text.extend(letter),
        }
    }
    text.into()
}

pub fn push_escaped(out: &mut String, value: &str) {
    for letter in value.chars() {
        if matches!(letter, '\\' | ']') {
            out.push('\\');
        }
        out.push(letter);
    }
}

#[test]
fn the_quick_way_through_a_property_agrees_with_the_usual_one() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pieces = ["B[", "PB[", "hh]", "hh]", "]", "[", ";", ")", "(", "MT", "x", "\\", " ", "é"];
    let mut quick = 0;
    for _ in 0..100_000 {
        let text: String = (0..rng.usize(..7)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let (mut rest, mut usual_rest) = (text.as_str(), text.as_str());
        let Some((name, value)) = take_plain_property(&mut rest) else { continue };
        assert_eq!(take_name(&mut usual_rest).unwrap(), name);
        assert_eq!(take_value(&mut usual_rest, name).unwrap().unwrap(), value, "{text}");
        assert_eq!((take_value(&mut usual_rest, name).unwrap(), usual_rest), (None, rest), "{text}");
        quick += 1;
    }
    assert!(quick > 100, "{quick}");
}
