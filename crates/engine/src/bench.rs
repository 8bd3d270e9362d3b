//! A fixed set of searches, for speed and as a fingerprint of behaviour.

use std::time::Duration;

use anyhow::Result;

use crate::{Engine, Limits};
use fivefold_rules::{Game, Rule, Size, parse_moves};

/// Openings from `fivefold openings`.
const POSITIONS: [(Rule, usize, &str); 12] = [
    (Rule::Freestyle, 15, "b13a12h7g10a14g7"),
    (Rule::Freestyle, 15, "j9l7m11k7m8n8j10"),
    (Rule::Freestyle, 15, "d6e8d9g9g7"),
    (Rule::Freestyle, 15, "l7l8l10k7"),
    (Rule::Freestyle, 20, "g11h8g12k9i9"),
    (Rule::Freestyle, 20, "o3s2r4p6r1q3q6"),
    (Rule::Standard, 15, "l4j8i6h4i4g10k4"),
    (Rule::Standard, 15, "i7d13"),
    (Rule::Renju, 15, "g11d11"),
    (Rule::Renju, 15, "h4h8i7i4m5"),
    (Rule::Caro, 15, "g10e13"),
    (Rule::Caro6, 15, "g11d11"),
];
/// That of the pinned signature.
pub const DEPTH: u32 = 12;

/// Over all the searches.
pub struct Totals {
    /// Positions entered.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
    /// Changes with any move, score or node count.
    pub signature: u32,
}

/// Searches each position `depth` plies deep.
pub fn run(depth: u32, mut engine: Engine) -> Result<Totals> {
    let mut nodes = 0;
    let mut time = Duration::ZERO;
    let mut signature = crc32fast::Hasher::new();
    for (rule, side, moves) in POSITIONS {
        let game = Game::from_moves(rule, Size::new(side, side)?, &parse_moves(moves)?)?;
        engine.prepare(rule);
        let found = engine.think(&game, &Limits::new().depth(depth))?;
        signature.update(format!("{} {} {};", found.best, found.score, found.nodes).as_bytes());
        nodes += found.nodes;
        time += found.time;
    }
    Ok(Totals { nodes, time, signature: signature.finalize() })
}
