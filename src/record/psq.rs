//! Piskvork's `.psq`: a header, a line `x,y,ms` for each move counted from 1, then names and a trailer.

use std::fmt::Write;
use std::time::Duration;

use crate::record::error::{Context, Result, bail};

use super::{Record, excerpt, point_at};
use crate::game::{Point, Rule};

pub fn read(text: &str) -> Result<Record> {
    let mut lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()).peekable();
    let header: Vec<_> = lines.next().unwrap_or_default()[9..].split(',').map(str::trim).collect();
    let mut record = Record { size: Some(header[0].parse().context("the header")?), ..Record::default() };
    // A line of digits and commas is meant as a move, however wrong it is.
    let is_move =
        |line: &&str| line.contains(',') && line.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    while let Some(line) = lines.next_if(is_move) {
        record.push(read_move(line))?;
    }
    let rest: Vec<_> = lines.collect();
    if let Some(line) = rest.iter().take(3).find(|line| read_move(line).is_ok()) {
        bail!(
            "move {}: {} is not x,y,time, yet {} follows",
            record.moves.len() + 1,
            excerpt(rest[0]),
            excerpt(line)
        );
    }
    if let [first, second, ..] = rest[..]
        && first.parse::<i64>().is_err()
    {
        record.names =
            if header.get(2) == Some(&"1") { [second, first] } else { [first, second] }.map(String::from);
    }
    // Gomocup's judge ends with the league, which is the only word on the rule.
    let league =
        rest.last().and_then(|line| line.split_once(',')).filter(|(result, _)| result.parse::<u8>().is_ok());
    record.rule = league.and_then(|(_, league)| league_rule(league.trim()));
    Ok(record)
}

fn league_rule(league: &str) -> Option<Rule> {
    league.parse().ok().or_else(|| league.split(|c: char| !c.is_alphabetic()).next()?.parse().ok())
}

fn read_move(line: &str) -> Result<Point> {
    let fields: Option<Vec<i64>> = line.split(',').take(4).map(|field| field.trim().parse().ok()).collect();
    let Some(&[x, y] | &[x, y, _]) = fields.as_deref() else { bail!("{} is not x,y,time", excerpt(line)) };
    point_at(x.saturating_sub(1), y.saturating_sub(1)).with_context(|| format!("{x},{y} is off the board"))
}

/// `times` may be shorter than the moves. The last line is the judge's, which lets the rule be read back.
pub fn write(record: &Record, times: &[Duration], winner: Option<crate::game::Color>) -> Result<String> {
    record.ensure_only_moves("a .psq file")?;
    let mut text = format!("Piskvorky {}, 11:11, 0\n", record.size.unwrap_or_default());
    for (at, point) in record.moves.iter().enumerate() {
        writeln!(text, "{},{},{}", point.x + 1, point.y + 1, times.get(at).map_or(0, Duration::as_millis))?;
    }
    if record.names.iter().any(|name| !name.trim().is_empty()) {
        for name in &record.names {
            // A name must not pass for a move or for the trailer.
            let name = name.replace(char::is_control, " ").trim().to_owned();
            let mark = if name.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '+')
                || name.is_empty()
            {
                "?"
            } else {
                ""
            };
            writeln!(text, "{mark}{name}")?;
        }
    }
    writeln!(
        text,
        "-1\n{},{}",
        winner.map_or(0, |color| color.index() + 1),
        record.rule.unwrap_or_default()
    )?;
    Ok(text)
}
