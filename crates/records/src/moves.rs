//! A game on one line: a move string, offsets from the centre, or a link.

use std::iter;

use super::error::excerpt;
use super::limits::{MAX_LINE_BYTES, MAX_TURNS};
use super::links::Link;
use super::{Reader, Record, RecordError, Result, lines, malformed};
use fivefold_rules::{Move, Point, Size, split_moves};

/// Results and the words of a swap.
const SKIPPED: [&str; 8] = ["--", "white", "black", "swap", "1-0", "0-1", "1/2-1/2", "*"];
/// How many lines decide whether a text is a list of games.
const SAMPLE_LINES: usize = 100;

pub fn read_line(line: &str, reader: &Reader) -> Result<Record> {
    if line.len() > MAX_LINE_BYTES {
        return Err(RecordError::past_limit(MAX_LINE_BYTES, "bytes in a line"));
    }
    let record = match Link::find(line) {
        Some(link) => link.read(reader)?,
        None if is_offsets(line) => read_offsets(lines::words(line), reader.unstated_size())?,
        None => read_words(words(line), reader)?,
    };
    if record.has_moves() { Ok(record) } else { Err(malformed!("{} holds no move", excerpt(line))) }
}

/// Whether the lines are one game: a column of a move or two each, or numbered moves that were wrapped.
pub fn is_one_game(text: &str, reader: &Reader) -> bool {
    let mut sample = lines::content(text).take(MAX_TURNS + 1);
    let is_short = |line| {
        let is_result = || lines::words(line).all(is_skipped);
        read_line(line, reader).map_or_else(|_| is_result(), |record| record.main_line().count() <= 3)
    };
    let has_number = |line, number| lines::words(line).any(|word| word.starts_with(number));
    let is_column = sample.clone().all(|line| Link::find(line).is_none() && is_short(line));
    let is_numbered = sample.next().is_some_and(|first| first.starts_with("1.") && has_number(first, "2."));
    is_column || (is_numbered && sample.all(|line| !line.starts_with("1.")))
}

pub fn read_column(text: &str, reader: &Reader) -> Result<Record> {
    let lines = lines::content(text);
    if lines.clone().next().is_some_and(is_offsets) {
        return read_offsets(lines.flat_map(lines::words), reader.unstated_size());
    }
    let record = read_words(lines.flat_map(words), reader)?;
    if record.has_moves() { Ok(record) } else { Err(malformed!("{} holds no move", excerpt(text))) }
}

fn read_words<'a>(words: impl Iterator<Item = &'a str>, reader: &Reader) -> Result<Record> {
    let record = Record::from_moves(words.filter(|word| !is_skipped(word)).flat_map(parse_word))?;
    Ok(Record { size: reader.unstated_size(), ..record })
}

/// Offsets of which none is negative look like the protocol's pairs, which count from the corner.
pub fn doubt_about_offsets(text: &str, reader: &Reader) -> Option<String> {
    let first = lines::content(text).next().filter(|line| is_offsets(line) && !text.contains('-'))?;
    let mut numbers = lines::words(first).map(str::parse::<u8>);
    let pair = Point::new(numbers.next()?.ok()?, numbers.next()?.ok()?);
    let size = reader.unstated_size();
    let read = Point::new(size.centre().x.checked_add(pair.x)?, size.centre().y.checked_add(pair.y)?);
    // Nobody opens in the corner.
    (size.contains(read) && read != size.centre()).then(|| {
        let Point { x, y } = pair;
        format!("pairs are read as offsets from the centre, so {x},{y} is {read}; the protocol's {x},{y} is {pair}")
    })
}

/// Other text has a line that passes for moves now and then. It gets one error, not one for each line.
pub fn ensure_list(text: &str, reader: &Reader) -> Result<()> {
    let sample: Vec<_> = lines::content(text).take(SAMPLE_LINES).collect();
    let errors: Vec<_> =
        sample.iter().filter_map(|line| Some((line, read_line(line, reader).err()?))).collect();
    match errors.first() {
        Some((line, error)) if sample.len() > 1 && 4 * errors.len() > 3 * sample.len() => {
            Err(RecordError::NotARecord(format!("most lines are no moves, as {}: {error}", excerpt(line))))
        }
        _ => Ok(()),
    }
}

pub fn starts_with_move(line: &str) -> bool {
    let first = words(line).flat_map(parse_word).next();
    is_offsets(line) || Link::find(line).is_some() || first.is_some_and(|turn| turn.is_ok())
}

pub fn has_move(line: &str) -> bool {
    starts_with_move(line) || words(line).flat_map(parse_word).take(MAX_TURNS).any(|turn| turn.is_ok())
}

/// The words of `text` without move numbers.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = lines::words(text).map(|word| match word.split_once('.') {
        Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim_start_matches('.'),
        _ => word,
    });
    words.filter(|word| !word.is_empty())
}

pub fn is_skipped(word: &str) -> bool {
    SKIPPED.iter().any(|skipped| skipped.eq_ignore_ascii_case(word))
}

/// The moves that are packed in one word, as in `h8i9passj7`.
pub fn parse_word(mut word: &str) -> impl Iterator<Item = Result<Move>> {
    iter::from_fn(move || {
        let pass = word.get(..4).filter(|start| start.eq_ignore_ascii_case("pass"));
        let first = pass.or_else(|| split_moves(word).next())?;
        word = &word[first.len()..];
        Some(first.parse().map_err(|cause| malformed!("{cause}")))
    })
}

fn is_offsets(line: &str) -> bool {
    line.contains(',') && line.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",;-+".contains(c))
}

fn read_offsets<'a>(mut numbers: impl Iterator<Item = &'a str>, size: Size) -> Result<Record> {
    let centre = size.centre();
    let shifted = |offset: &str, from: u8| Some(i64::from(offset.parse::<i32>().ok()?) + i64::from(from));
    let record = Record::from_moves(iter::from_fn(|| {
        let dx = numbers.next()?;
        let Some(dy) = numbers.next() else {
            return Some(Err(malformed!("the offset {} has no partner", excerpt(dx))));
        };
        let point = shifted(dx, centre.x).zip(shifted(dy, centre.y)).and_then(|(x, y)| lines::point_at(x, y));
        let point = point.filter(|&point| size.contains(point)).map(Move::Place);
        Some(point.ok_or_else(|| {
            malformed!(
                "the offset {} is not on the {size} board; pairs count from the centre",
                excerpt(&format!("{dx},{dy}"))
            )
        }))
    }))?;
    if record.has_moves() {
        Ok(Record { size, ..record })
    } else {
        Err(malformed!("the line holds no offset"))
    }
}

pub fn write(record: &Record) -> String {
    let turns = record.main_line().filter_map(super::Node::turn);
    turns.map(|(_, turn)| turn.to_string()).chain(["\n".to_owned()]).collect()
}
