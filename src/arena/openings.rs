//! Openings for matches: from a file, or random ones that a search finds balanced.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;

use crate::engine::{Engine, Limits, Score};
use crate::files;
use crate::game::{Game, Point, Rule, Size, parse_moves};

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

/// A move string on each line.
pub fn read_file(path: &Path, rule: Rule, size: Size) -> Result<Vec<Game>> {
    let openings = files::read_lines(path, |line| {
        let game = Game::from_moves(rule, size, &parse_moves(line)?)?;
        game.ensure_ongoing()?;
        Ok(game)
    })?;
    ensure!(!openings.is_empty(), "{} holds no opening", path.display());
    Ok(openings)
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
