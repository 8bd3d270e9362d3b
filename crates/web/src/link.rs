//! A position as the end of an address, such as `v=1&rule=renju&size=15x15&moves=h8i9`. People keep these.

use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::files;
use super::flat::Opened;
use super::message::Request;
use fivefold_records::Record;
use fivefold_rules::{Color, Game, Move, Rule, Size, format_moves, parse_moves, split_moves};

const VERSION: &str = "1";
/// Several times the longest that a game makes.
const MAX_BYTES: usize = 20_000;

pub fn write(game: &Game) -> String {
    let mut link = format!("v={VERSION}&rule={}&size={}", game.rule(), game.size());
    let start = game.start();
    let stones =
        |color| start.stones().filter(|stone| stone.1 == color).map(|stone| stone.0).collect::<Vec<_>>();
    let word = |turn: &Move| turn.point().map_or("pass-".to_owned(), |point| point.to_string());
    let parts = [
        ("black", format_moves(&stones(Color::Black), "")),
        ("white", format_moves(&stones(Color::White), "")),
        ("first", if start.to_move() == Color::White { "white" } else { "" }.to_owned()),
        ("moves", game.history().iter().map(word).collect::<String>().trim_end_matches('-').to_owned()),
    ];
    for (key, value) in parts.iter().filter(|part| !part.1.is_empty()) {
        let _ = write!(link, "&{key}={value}");
    }
    link
}

fn read(link: &str) -> Result<Record> {
    ensure!(link.len() <= MAX_BYTES, "it is longer than any game");
    let mut parts = link.split('&').map(|part| part.split_once('=').unwrap_or((part, "")));
    match parts.next() {
        Some(("v", VERSION)) => {}
        Some(("v", _)) => bail!("its version is not known to this release"),
        _ => bail!("it does not start with v={VERSION}"),
    }
    let mut rule = Rule::default();
    let mut size = Size::default();
    let mut stones = Vec::new();
    let mut color = Color::Black;
    let mut moves = "";
    for (key, value) in parts {
        match key {
            "rule" => rule = value.parse()?,
            "size" => size = value.parse()?,
            "black" | "white" => {
                let owner: Color = key.parse()?;
                stones.extend(parse_moves(value)?.into_iter().map(|point| (point, owner)));
            }
            "first" => color = value.parse()?,
            "moves" => moves = value,
            _ => bail!("{:?} is not a part of a link", key.chars().take(20).collect::<String>()),
        }
    }
    let mut record = Record::from(&Game::from_stones(rule, size, stones, color)?);
    let mut last = record.root().id();
    for (word, number) in moves.split('-').flat_map(split_moves).zip(1..) {
        let turn = word.parse().with_context(|| format!("move {number}"))?;
        last = record.add_unchecked(Some(last), Some((color, turn)))?;
        color = !color;
    }
    Ok(record)
}

pub fn open(request: Request) -> Result<Opened> {
    #[derive(Deserialize)]
    struct Link {
        link: String,
    }
    files::opened(&read(&request.keys::<Link>()?.link)?, None)
}
