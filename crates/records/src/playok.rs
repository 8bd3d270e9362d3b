//! The tagged text that `PlayOK` exports, and that it did as Kurnik.
//!
//! The tags `Black`, `White` and `Result` name the seats as they were before any swap.

use super::error::excerpt;
use super::limits::MAX_TURNS;
use super::property::{OFFERS, SWAPS, TIME_OF_DAY};
use super::{GameResult, Info, NodeId, Record, Result, lines, malformed, moves};
use fivefold_rules::{Color, Move, format_moves};

/// The tags of the first and second seat, and the properties that keep them for Black and White.
const SEAT_TAGS: [([&str; 2], [&str; 2]); 3] = [
    (["black", "white"], ["PB", "PW"]),
    (["blackelo", "whiteelo"], ["BR", "WR"]),
    (["blackrank", "whiterank"], ["BR", "WR"]),
];
const GAME_TAGS: [(&str, &str); 5] = [
    ("time", TIME_OF_DAY),
    ("event", Info::Event.property()),
    ("site", Info::Place.property()),
    ("round", Info::Round.property()),
    ("timecontrol", "TM"),
];
const MAX_TAGS: usize = 100;

pub fn is_start(text: &str) -> bool {
    let Some(tag) = text.strip_prefix('[') else { return false };
    let after_key = tag.trim_start_matches(|c: char| c.is_ascii_alphanumeric());
    after_key.len() < tag.len() && after_key.trim_start().starts_with('"')
}

/// A game ends at the first tag that follows moves.
pub fn read_next(text: &mut &str) -> Option<Result<Record>> {
    let start = lines::first_content(text)?;
    let mut has_moves = false;
    let mut events = 0;
    let lines = start.split_inclusive(['\n', '\r']).take_while(|line| {
        let line = lines::trim(line);
        let is_tag = line.starts_with('[');
        has_moves |= !is_tag && !line.is_empty();
        events += usize::from(line.get(..7).is_some_and(|start| start.eq_ignore_ascii_case("[Event ")));
        !(is_tag && has_moves) && events < 2
    });
    let (game, rest) = start.split_at(lines.map(str::len).sum());
    *text = rest;
    Some(read(game))
}

fn read(mut text: &str) -> Result<Record> {
    let tags = read_tags(&mut text)?;
    let tag = |key: &str| {
        let value = tags.iter().find(|tag| tag.0.eq_ignore_ascii_case(key))?.1.trim();
        (!matches!(value, "" | "?" | "-")).then_some(value)
    };
    let play = Play::read(text)?;
    let mut record = Record::from_moves(play.moves.into_iter().map(Ok))?;
    if !record.has_moves() && tag("black").is_none() {
        return Err(malformed!("the tags are followed by no move"));
    }
    if let Some(side) = tag("gametype").and_then(|value| value.split(',').nth(1)) {
        record.size = side.trim().parse().map_err(|cause| malformed!("GameType: {cause}"))?;
    }
    let color_of = |seat: Color| if play.is_swapped { !seat } else { seat };
    let seat_tags = SEAT_TAGS.into_iter().flat_map(|(keys, names)| {
        Color::BOTH.map(|seat| (keys[seat.index()], names[color_of(seat).index()]))
    });
    for (key, name) in seat_tags.chain(GAME_TAGS) {
        if let Some(value) = tag(key) {
            record.set_value(NodeId::ROOT, name, value)?;
        }
    }
    record.set_info(Info::Date, &tag("date").unwrap_or_default().replace('.', "-"))?;
    record.set_result(match tag("result").and_then(GameResult::parse).or(play.result) {
        Some(GameResult::Win(seat)) => Some(GameResult::Win(color_of(seat))),
        other => other,
    })?;
    let offers: Vec<_> = play.offers.iter().filter_map(|offer| offer.point()).collect();
    record.set_value(NodeId::ROOT, OFFERS, &format_moves(&offers, ","))?;
    record.set_value(NodeId::ROOT, SWAPS, play.swaps)?;
    Ok(record)
}

fn read_tags<'a>(text: &mut &'a str) -> Result<Vec<(&'a str, &'a str)>> {
    let mut tags = Vec::new();
    while let Some(tag) = text.trim_start_matches(lines::is_blank).strip_prefix('[') {
        let parts = tag.split_once("\"]").and_then(|(tag, rest)| Some((tag.split_once('"')?, rest)));
        let ((key, value), rest) =
            parts.ok_or_else(|| malformed!("the tag at {} is not [Key \"value\"]", excerpt(tag)))?;
        if tags.len() == MAX_TAGS {
            return Err(malformed!("a game has more than {MAX_TAGS} tags"));
        }
        tags.push((key.trim(), value));
        *text = rest;
    }
    Ok(tags)
}

/// What the text below the tags says.
#[derive(Default)]
struct Play {
    moves: Vec<Move>,
    offers: Vec<Move>,
    is_swapped: bool,
    /// As SGF's `SW` has them.
    swaps: &'static str,
    result: Option<GameResult>,
}

impl Play {
    /// The seats take turns at the words: a stone, the colour that the seat chooses, or `--` for nothing.
    fn read(text: &str) -> Result<Self> {
        let mut play = Self::default();
        for (slot, word) in moves::words(text).enumerate() {
            if let Ok(chosen) = word.parse::<Color>() {
                // After three stones the second seat chooses; in Swap2 it may add two and hand the choice back.
                let seat = match play.moves.len() {
                    3 => Color::White,
                    5 => Color::Black,
                    _ => Color::BOTH[slot % 2],
                };
                play.is_swapped = chosen != seat;
                let marks = if play.moves.len() == 5 { ["+-", "+R"] } else { ["-", "R"] };
                play.swaps = marks[usize::from(play.is_swapped)];
            } else if moves::is_skipped(word) {
                play.result = GameResult::parse(word).or(play.result);
            } else {
                for turn in moves::parse_word(word).take(MAX_TURNS + 1) {
                    let number = play.moves.len() + 1;
                    play.moves.push(turn.map_err(|error| error.at(format_args!("move {number}")))?);
                }
            }
            if play.moves.len() > MAX_TURNS {
                break;
            }
        }
        play.take_offers(moves::words(text).nth(1) == Some("--"));
        Ok(play)
    }

    /// Kurnik's renju lists two offers after the fourth move, then repeats the one that White kept.
    fn take_offers(&mut self, is_renju_opening: bool) {
        let end = match self.moves[..] {
            [_, _, _, _, first, second, kept, ..] if kept == first || kept == second => 6,
            [_, _, _, _, _] | [_, _, _, _, _, _] if is_renju_opening => self.moves.len(),
            _ => return,
        };
        self.offers = self.moves.drain(4..end).collect();
    }
}
