//! Move strings, offsets from the centre, and the tagged text that `PlayOK` exports.

use crate::record::error::{Context, Result, bail};

use super::{Record, excerpt, point_at};
use crate::game::{Size, split_moves};

/// One game, or one on each line. Lines of a move or two each are one game, written as a column.
pub fn read_plain(text: &str, size: Size) -> Box<dyn Iterator<Item = Result<Record>> + '_> {
    let lines =
        || text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let read = move |text: &str| {
        if is_offsets(text) { read_offsets(text, size) } else { read_moves(text, Record::default()) }
    };
    let is_short = |line| read(line).is_ok_and(|record| record.moves.len() <= 2);
    if lines().all(is_short) {
        Box::new(std::iter::once(read(&lines().collect::<Vec<_>>().join(" "))))
    } else {
        Box::new(lines().map(read))
    }
}

fn is_offsets(text: &str) -> bool {
    text.contains(',') && text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || ",-+".contains(c))
}

fn read_offsets(text: &str, size: Size) -> Result<Record> {
    let (mut record, centre) = (Record::default(), size.centre());
    let mut numbers = text.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    while let Some(dx) = numbers.next() {
        let mut read = || {
            let dy = numbers.next().with_context(|| format!("the offset {} has no partner", excerpt(dx)))?;
            let point = || {
                point_at(
                    i64::from(dx.parse::<i32>().ok()?) + i64::from(centre.x),
                    i64::from(dy.parse::<i32>().ok()?) + i64::from(centre.y),
                )
            };
            point().with_context(|| {
                format!("the offset {} is not on the {size} board", excerpt(&format!("{dx},{dy}")))
            })
        };
        record.push(read())?;
    }
    Ok(record)
}

/// Move numbers, results and the words of a swap are skipped.
fn read_moves(text: &str, mut record: Record) -> Result<Record> {
    const SKIPPED: [&str; 8] = ["--", "white", "black", "swap", "1-0", "0-1", "1/2-1/2", "*"];
    for word in text.split(|c: char| c.is_whitespace() || c == ',' || c == ';') {
        let word = match word.split_once('.') {
            Some((number, rest)) if number.parse::<u32>().is_ok() => rest.trim_start_matches('.'),
            _ => word,
        };
        if !SKIPPED.iter().any(|skipped| skipped.eq_ignore_ascii_case(word)) {
            split_moves(word).try_for_each(|point| record.push(point.parse().map_err(Into::into)))?;
        }
    }
    Ok(record)
}

/// A game begins at each tag that follows moves.
pub fn tagged_games(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut has_moves = false;
        let lines = text.split_inclusive(['\n', '\r']).take_while(|line| {
            let is_tag = line.trim_start().starts_with('[');
            has_moves |= !is_tag && !line.trim().is_empty();
            !(is_tag && has_moves)
        });
        let game;
        (game, text) = text.split_at(lines.map(str::len).sum());
        (!game.is_empty()).then_some(game)
    })
}

pub fn read_tagged(mut text: &str) -> Result<Record> {
    let mut record = Record::default();
    while let Some(tag) = text.trim_start().strip_prefix('[') {
        let Some(((key, value), rest)) =
            tag.split_once("\"]").and_then(|(tag, rest)| Some((tag.split_once('"')?, rest)))
        else {
            bail!("the tag at {} is not [Key \"value\"]", excerpt(tag));
        };
        match key.trim().to_ascii_lowercase().as_str() {
            "black" => value.clone_into(&mut record.names[0]),
            "white" => value.clone_into(&mut record.names[1]),
            "gametype" => {
                record.size = value
                    .split(',')
                    .nth(1)
                    .map(|side| side.trim().parse())
                    .transpose()
                    .context("GameType")?;
            }
            _ => {}
        }
        text = rest;
    }
    read_moves(text, record)
}
