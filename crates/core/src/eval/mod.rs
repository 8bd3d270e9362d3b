//! Evaluating positions and moves without a search.
//!
//! The search sees only [`Evaluator`]. A position knows nothing of evaluation: it logs what each move
//! changed, and the evaluator catches up from that log when it is next asked for something.

pub mod envelope;
mod evaluator;
pub mod heat;
pub mod nnue;
pub mod patterns;
mod static_eval;
#[cfg(test)]
mod tests;
pub mod weights;

use crate::threat::{Cell, CellSet, Position, RuleKind, Threat, for_rule};
pub use evaluator::{EvalConfig, Evaluator, Source};
use fivefold_rules::{Game, Point};
pub use static_eval::{StaticEval, Uncertainty};

/// A value of this size is one unit of log-odds for the side to move.
pub const VALUE_UNIT: i32 = 200;
/// Values stay within this, well clear of proven results.
pub const MAX_VALUE: i32 = 3000;
/// A move with a prior higher by this much is e times as likely to be best.
pub const PRIOR_UNIT: i32 = 64;
pub const BEST_CHANCE: i32 = 1 << 12;

/// A move and its prior, packed so that comparing two is one instruction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RatedMove(i32);

impl RatedMove {
    /// Below every move.
    pub const LEAST: Self = Self(i32::MIN);
    /// Above every move.
    pub const GREATEST: Self = Self(i32::MAX);

    /// The best of `moves` that is worse than `limit`, or [`RatedMove::LEAST`]. Free of branches.
    #[inline(always)]
    pub fn best_below(moves: &[Self], limit: Self) -> Self {
        // As an unsigned distance, a move at or above the limit wraps around to more than any other.
        let distance = |rated: Self| (limit.0 - 1).wrapping_sub(rated.0) as u32;
        let least = moves.iter().fold(distance(Self::LEAST), |least, &rated| least.min(distance(rated)));
        Self((limit.0 - 1).wrapping_sub(least as i32))
    }

    pub fn raised(self, prior: i32) -> Self {
        Self(self.0 + prior * Cell::COUNT as i32)
    }

    pub fn new(cell: Cell, prior: i32) -> Self {
        Self(prior * Cell::COUNT as i32 + cell.index() as i32)
    }

    pub fn cell(self) -> Cell {
        Cell::from_index(self.0 as usize)
    }

    pub fn prior(self) -> i32 {
        self.0 >> Cell::COUNT.ilog2()
    }
}

/// The chance of a move whose prior lies `gap` below the best, where the best move's is [`BEST_CHANCE`].
#[inline(always)]
pub fn relative_chance(gap: i32) -> i32 {
    static CHANCES: [u16; 8 * PRIOR_UNIT as usize] = {
        // Each step multiplies by e^(-1/64).
        const FACTOR: f64 = 0.984_496_437;
        let mut chances = [0; _];
        let mut chance = BEST_CHANCE as f64;
        let mut gap = 0;
        while gap < chances.len() {
            chances[gap] = (chance + 0.5) as u16;
            chance *= FACTOR;
            gap += 1;
        }
        chances
    };
    CHANCES[(gap as usize).min(CHANCES.len() - 1)].into()
}

/// The expected score, from 0 to 1, of a side whose position has `value`.
pub fn win_rate(value: i32) -> f32 {
    1.0 / (1.0 + (-value as f32 / VALUE_UNIT as f32).exp())
}

/// The legal moves among which a search would choose, and whether they answer a threat.
/// `None` if a five or a static win leaves nothing to weigh.
pub fn candidates<R: RuleKind>(position: &mut Position<R>) -> Option<(Vec<Cell>, bool)> {
    let us = position.side();
    if position.static_win().is_some() || position.has(!us, Threat::Five) {
        return None;
    }
    let defences = position.defences();
    let cells: CellSet = defences.as_ref().map_or_else(|| position.near_cells(), |defences| defences.cells);
    Some((cells.cells().filter(|&cell| !position.is_foul(cell, us)).collect(), defences.is_some()))
}

/// The [`candidates`] of `game`.
pub fn candidate_points(game: &Game) -> Vec<Point> {
    fn points<R: RuleKind>(game: &Game) -> Vec<Point> {
        candidates(&mut Position::<R>::new(game)).unwrap_or_default().0.into_iter().map(Cell::point).collect()
    }
    for_rule!(game.rule(), points(game))
}

/// The [`candidates`] of `game` with their priors.
pub fn priors(game: &Game, eval_config: &EvalConfig) -> Vec<RatedMove> {
    fn rate<R: RuleKind>(game: &Game, eval_config: &EvalConfig) -> Vec<RatedMove> {
        let mut position = Position::<R>::new(game);
        let (cells, threatened) = candidates(&mut position).unwrap_or_default();
        let mut moves: Vec<_> = cells.into_iter().map(|cell| RatedMove::new(cell, 0)).collect();
        let mut evaluator = eval_config.evaluator(&position, game.rule(), game.size());
        evaluator.rate_moves(&position, threatened, &mut moves);
        evaluator.mix_priors(&position, threatened, &mut moves);
        moves
    }
    for_rule!(game.rule(), rate(game, eval_config))
}
