//! `.bdt` game lists. Each line is `event=[black,white,result,moves,other fifth move,swap,comment]`.

use super::error::excerpt;
use super::property::{OFFERS, SWAPS};
use super::{GameResult, Info, NodeId, Record, Result, lines, malformed};
use fivefold_rules::{Color, Move, Point};

pub fn is_start(text: &str) -> bool {
    // Other text has `name=[a, b, c, d]` too.
    let has_result_and_moves = |(_, [_, _, result, moves, ..]): (&str, [&str; 7])| {
        !moves.is_empty() || matches!(result, "+" | "-" | "=")
    };
    lines::all(text).next().and_then(split).is_some_and(has_result_and_moves)
}

fn split(line: &str) -> Option<(&str, [&str; 7])> {
    let (event, fields) = line.split_once("=[")?;
    let mut fields = fields.strip_suffix(']')?.splitn(7, ',').map(str::trim);
    let required = [fields.next()?, fields.next()?, fields.next()?, fields.next()?];
    Some((event, std::array::from_fn(|at| required.get(at).copied().or_else(|| fields.next()).unwrap_or(""))))
}

pub fn read(line: &str) -> Result<Record> {
    let (event, [black, white, result, moves, offer, swap, comment]) =
        split(line).ok_or_else(|| malformed!("{} is not event=[black,white,result,moves]", excerpt(line)))?;
    let mut record = Record::from_moves(moves.as_bytes().chunks(2).map(read_move))?;
    record.set_info(Info::Event, event.trim_matches([',', ' ']))?;
    record.set_info(Info::Black, black)?;
    record.set_info(Info::White, white)?;
    record.set_result(match result {
        "+" => Some(GameResult::Win(Color::Black)),
        "-" => Some(GameResult::Win(Color::White)),
        "=" => Some(GameResult::Draw),
        _ => GameResult::parse(result),
    })?;
    record.set_value(NodeId::ROOT, OFFERS, offer)?;
    record.set_value(NodeId::ROOT, SWAPS, swap)?;
    record.set_comment(NodeId::ROOT, comment)?;
    Ok(record)
}

/// The column and the row from the bottom, each a hexadecimal digit from 1.
fn read_move(digits: &[u8]) -> Result<Move> {
    let digit = |at: usize| char::from(*digits.get(at)?).to_digit(16).map(|digit| digit as u8);
    match (digit(0), digit(1)) {
        (Some(0), Some(0)) => Ok(Move::Pass),
        (Some(x @ 1..), Some(y @ 1..)) => Ok(Point::new(x - 1, y - 1).into()),
        _ => Err(malformed!("{} is not two digits from 1 to F", excerpt(&String::from_utf8_lossy(digits)))),
    }
}
