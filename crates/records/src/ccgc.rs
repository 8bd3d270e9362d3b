//! The records of China's computer games championship.
//!
//! A game is `{[C5][first mover][second mover][result][time and place][event];B(H,8);W(H,9)}`.

use super::error::excerpt;
use super::limits::MAX_TURNS;
use super::{GameResult, Info, NodeId, Record, Result, lines, malformed};
use fivefold_rules::{Color, Move, Rule};

/// The championship has other games, such as C6, which is Connect6.
const FIVE_IN_A_ROW: &str = "C5";
const HEADING_FIELDS: usize = 6;

pub fn is_start(text: &str) -> bool {
    text.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('['))
}

/// Takes the next game off `text`.
pub fn read_next(text: &mut &str) -> Option<Result<Record>> {
    let mut game = lines::first_content(std::mem::take(text))?;
    let record = read(&mut game);
    let next = game.match_indices('{').map(|(at, _)| &game[at..]).find(|rest| is_start(rest));
    *text = next.unwrap_or_default();
    Some(record)
}

fn read(text: &mut &str) -> Result<Record> {
    *text = text.strip_prefix('{').unwrap_or(text);
    let mut heading = Vec::new();
    while heading.len() < HEADING_FIELDS
        && let Some(field) = take_field(text)
    {
        heading.push(field.trim());
    }
    let [game, black, white, result, occasion, event] =
        std::array::from_fn(|at| heading.get(at).copied().unwrap_or_default());
    if !game.eq_ignore_ascii_case(FIVE_IN_A_ROW) {
        return Err(malformed!("{} is another game; five in a row is {FIVE_IN_A_ROW}", excerpt(game)));
    }
    // The championship forbids Black what renju does.
    let mut record = Record { rule: Some(Rule::Renju), ..Record::default() };
    read_moves(text, &mut record)?;
    let place = occasion.trim_start_matches(|c: char| c.is_ascii_digit() || " .:-/".contains(c));
    let date = occasion[..occasion.len() - place.len()].split(' ').next().unwrap_or_default();
    record.set_info(Info::Black, black)?;
    record.set_info(Info::White, white)?;
    record.set_info(Info::Date, &date.replace(['.', '/'], "-"))?;
    record.set_info(Info::Place, place)?;
    record.set_info(Info::Event, event)?;
    record.set_result(GameResult::parse(result))?;
    if record.result().is_none() && !result.is_empty() {
        record.notes.push(format!("the result {} is not understood", excerpt(result)));
    }
    Ok(record)
}

/// A name may hold brackets of its own.
fn take_field<'a>(text: &mut &'a str) -> Option<&'a str> {
    let inside = text.trim_start().strip_prefix('[')?;
    let mut depth = 1;
    let end = inside.find(|c| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        // A field that is never closed must not swallow the next game.
        depth == 0 || c == '{'
    })?;
    *text = inside[end..].strip_prefix(']')?;
    Some(&inside[..end])
}

fn read_moves(text: &mut &str, record: &mut Record) -> Result<()> {
    let mut last = NodeId::ROOT;
    for number in 1..=MAX_TURNS {
        *text = text.trim_start_matches(|c| lines::is_blank(c) || c == ';' || c == '；');
        if text.starts_with('}') {
            return Ok(());
        }
        if text.is_empty() || text.starts_with('{') {
            return Err(malformed!("the record is cut short: a '}}' is missing"));
        }
        let turn = take_move(text)
            .ok_or_else(|| malformed!("move {number}: {} is no move such as B(H,8)", excerpt(text)))?;
        last = record.tree.add_child(last, Some(turn))?;
        // A judgement such as `MARK[1]`, or a comment.
        let mut after_name = text.trim_start().trim_start_matches(|c: char| c.is_ascii_alphabetic());
        if let Some(remark) = take_field(&mut after_name) {
            let whole = text[..text.len() - after_name.len()].trim();
            record.add_comment(last, if whole.starts_with(['M', 'm']) { whole } else { remark })?;
            *text = after_name;
        }
    }
    Err(malformed!("move {MAX_TURNS}: more moves than any board has room for"))
}

fn take_move(text: &mut &str) -> Option<(Color, Move)> {
    let (letter, rest) = text.split_at_checked(1)?;
    let color = match letter {
        "B" | "b" => Color::Black,
        "W" | "w" => Color::White,
        _ => return None,
    };
    let inside = rest.trim_start().strip_prefix(['(', '（'])?;
    let end = inside.find([')', '）', ';', '{'])?;
    let turn = lines::words(&inside[..end]).collect::<String>().parse().ok()?;
    *text = inside[end..].strip_prefix([')', '）'])?;
    Some((color, turn))
}
