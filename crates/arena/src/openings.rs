//! Openings for matches: from a file, or random ones that a search finds balanced.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use fastrand::Rng;

use fivefold_engine::{Engine, Limits, Score};
use fivefold_files as files;
use fivefold_records::{self as record, Reader, Record, Records};
use fivefold_rules::{Color, Game, Point, Rule, Size, parse_moves};

#[derive(Clone, Copy)]
pub struct Balance {
    /// For the search that judges an opening.
    pub nodes: u64,
    /// The largest score that counts as level.
    pub margin: i32,
}

impl Balance {
    pub const FOR_MATCHES: Self = Self { nodes: 20_000, margin: 100 };
}

const MAX_TRIES: usize = 20_000;
/// A library may have millions of variations, and each opening takes a kilobyte.
const MAX_OPENINGS: usize = 200_000;

/// Each game of a file in any form of record, and each variation of a tree.
pub fn read_file(path: &Path, rule: Rule, size: Size) -> Result<Vec<Game>> {
    let openings = files::read(path, |bytes| {
        // To the reader of records, a lone point on each line would be one game.
        let text = record::decode(bytes);
        let lines: Vec<_> = files::content_lines(&text).collect();
        if !lines.iter().all(|(line, _)| parse_moves(line).is_ok()) {
            return read_records(Reader::new().file_name(path).rule(rule).size(size).read(bytes));
        }
        let opening = |line| as_opening(&Game::from_moves(rule, size, &parse_moves(line)?)?);
        lines
            .into_iter()
            .map(|(line, number)| opening(line).with_context(|| format!("line {number}")))
            .collect()
    })?;
    ensure!(!openings.is_empty(), "{} holds no opening", path.display());
    Ok(openings)
}

fn read_records(records: Records) -> Result<Vec<Game>> {
    let mut openings = Vec::new();
    for (record, number) in records.zip(1..) {
        let mut add = |record: Record| {
            for end in record.nodes().filter(|node| node.children().next().is_none()) {
                ensure!(openings.len() < MAX_OPENINGS, "there are more than {MAX_OPENINGS} openings");
                openings.push(as_opening(&end.game()?)?);
            }
            Ok(())
        };
        record.map_err(anyhow::Error::from).and_then(&mut add).with_context(|| format!("game {number}"))?;
    }
    Ok(openings)
}

/// The same position, reached by moves in turn: the protocol tells colours by counting stones.
fn as_opening(game: &Game) -> Result<Game> {
    game.ensure_ongoing()?;
    let stones: Vec<_> =
        game.start().stones().map(|stone| stone.0).chain(game.moves().iter().copied()).collect();
    let of = |color| stones.iter().copied().filter(move |&point| game.stone(point) == Some(color));
    let lead = usize::from(game.to_move() == Color::White);
    ensure!(
        of(Color::Black).count() == of(Color::White).count() + lead,
        "these stones do not come from moves in turn, so no engine could tell its colour"
    );
    let mut opening = Game::new(game.rule(), game.size());
    let mut unplayed = Color::BOTH.map(of);
    while let Some(point) = unplayed[opening.to_move().index()].next() {
        opening.play(point)?;
        opening.pardon_foul();
    }
    Ok(opening)
}

/// The `index`th opening of `seed`.
pub fn seeded(rule: Rule, size: Size, balance: Balance, seed: u64, index: u64) -> Result<Game> {
    balanced(&mut Engine::new(), rule, size, balance, &mut super::workers::rng_for(seed, index))
}

pub fn balanced(
    engine: &mut Engine,
    rule: Rule,
    size: Size,
    balance: Balance,
    rng: &mut Rng,
) -> Result<Game> {
    let mut is_level = |game: &Game, nodes: u64, margin: i32| {
        let found = engine.think(game, &Limits::new().nodes(nodes));
        found.is_ok_and(|found| matches!(found.score, Score::Estimate(value) if value.abs() <= margin))
    };
    for _ in 0..MAX_TRIES {
        let game = scatter(rule, size, rng);
        // Most are lopsided enough for a short search to tell.
        if is_level(&game, balance.nodes / 16, balance.margin.saturating_add(60))
            && is_level(&game, balance.nodes, balance.margin)
        {
            return Ok(game);
        }
    }
    bail!("none of {MAX_TRIES} openings came within {} of level; allow a wider margin", balance.margin)
}

/// A few stones in a small window, which may lie anywhere, against the edge too.
pub fn scatter(rule: Rule, size: Size, rng: &mut Rng) -> Game {
    let count = rng.usize(2..=9);
    let side = rng.usize(4..=9);
    let mut span = |length: usize| {
        let side = side.min(length);
        let start = rng.usize(0..=length - side) as u8;
        start..start + side as u8
    };
    let columns = span(size.width());
    let rows = span(size.height());
    let mut game = Game::new(rule, size);
    while game.moves().len() < count && game.outcome().is_none() {
        // An occupied point is refused, and another drawn.
        let _ = game.play(Point::new(rng.u8(columns.clone()), rng.u8(rows.clone())));
    }
    game
}
