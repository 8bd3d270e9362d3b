//! A fixed set of searches, for speed and as a fingerprint of behaviour.

use std::time::Duration;

use anyhow::Result;

use crate::engine::{Engine, Limits};
use crate::game::{Game, Rule, Size, parse_moves};

/// Openings from `fivefold openings`.
const POSITIONS: [(Rule, usize, &str); 2] =
    [(Rule::Freestyle, 15, "h8i9j7g8"), (Rule::Renju, 15, "h8i9j7g8")];
pub const DEPTH: u32 = 16;

pub struct Totals {
    pub nodes: u64,
    pub time: Duration,
    /// Changes with any move, score or node count.
    pub signature: u32,
}

pub fn run(depth: u32) -> Result<Totals> {
    let (mut nodes, mut time, mut signature) = (0, Duration::ZERO, crc32fast::Hasher::new());
    for (rule, side, moves) in POSITIONS {
        let game = Game::from_moves(rule, Size::new(side, side)?, &parse_moves(moves)?)?;
        Engine::prepare(rule);
        let found = Engine::new().think(&game, &Limits::new().depth(depth))?;
        signature.update(format!("{} {} {};", found.best, found.score, found.nodes).as_bytes());
        nodes += found.nodes;
        time += found.time;
    }
    Ok(Totals { nodes, time, signature: signature.finalize() })
}
