//! Evaluation by pattern weights: a sum over the empty cells of a weight for each side's code there.

use std::sync::Arc;

use super::weights::{VALUE_FINENESS, Weights, layout};
use super::{MAX_VALUE, RatedMove};
use crate::threat::{Cell, Position, RuleKind, Threat};
use fivefold_rules::{Color, Size};

pub struct PatternEvaluator {
    weights: Arc<Weights>,
    /// By ply: the sum of [`Weights::cell_value`].
    sums: [i64; Size::MAX_AREA + 1],
    /// The sums up to this ply belong to the line being searched.
    current: usize,
}

impl PatternEvaluator {
    /// Starts to follow `position`. It must not be undone past this point.
    pub fn new<R: RuleKind>(weights: Arc<Weights>, position: &Position<R>) -> Self {
        let mut sums = [0; Size::MAX_AREA + 1];
        let sum = &mut sums[position.ply()];
        for cell in position.empty_cells().cells() {
            for owner in Color::BOTH {
                *sum += weights.cell_value(position.code(cell, owner), owner);
            }
        }
        Self { weights, sums, current: position.ply() }
    }

    /// Must follow every undo.
    #[inline]
    pub fn rewind(&mut self, ply: usize) {
        self.current = self.current.min(ply);
    }

    /// The worth of the position to the side to move.
    pub fn value<R: RuleKind>(&mut self, position: &Position<R>) -> i32 {
        let weights = &*self.weights;
        let mut sum = self.sums[self.current];
        while self.current < position.ply() {
            for (old, new) in position.changes(self.current) {
                for owner in Color::BOTH {
                    sum +=
                        weights.cell_value(new.get(owner), owner) - weights.cell_value(old.get(owner), owner);
                }
            }
            self.current += 1;
            self.sums[self.current] = sum;
        }
        let threats = self.weights.block(position.side())[layout::THREATS + threat_kinds(position)];
        let own = if position.side() == Color::Black { sum } else { (sum + (1 << 31)) >> 32 } as i32;
        ((own + i32::from(threats)) / VALUE_FINENESS).clamp(-MAX_VALUE, MAX_VALUE)
    }

    /// What gives each move its prior.
    #[inline(always)]
    pub fn priors<R: RuleKind>(&self, position: &Position<R>, threatened: bool) -> impl Fn(Cell) -> i32 {
        let weights = self.weights.priors(position.side(), threatened);
        let recent = [position.recent_move(1), position.recent_move(2)];
        #[inline(always)]
        move |cell| {
            let black = weights.by_code[0][position.code(cell, Color::Black).index()];
            let white = weights.by_code[1][position.code(cell, Color::White).index()];
            let last = weights.by_offset[0][grid_offset(cell, recent[0])];
            let before = weights.by_offset[1][grid_offset(cell, recent[1])];
            i32::from(black) + i32::from(white) + i32::from(last) + i32::from(before)
        }
    }

    pub fn rate_moves<R: RuleKind>(&self, position: &Position<R>, threatened: bool, moves: &mut [RatedMove]) {
        let prior = self.priors(position, threatened);
        for rated in moves {
            *rated = RatedMove::new(rated.cell(), prior(rated.cell()));
        }
    }
}

/// Five bits for the kinds of threat that the opponent has, and above them five for the mover.
#[inline]
pub fn threat_kinds<R: RuleKind>(position: &Position<R>) -> usize {
    const KINDS: [Threat; 5] = [
        Threat::OpenThree,
        Threat::DoubleThree,
        Threat::BuildingFour,
        Threat::FourThree,
        Threat::WinningFour,
    ];
    let kinds =
        |color| KINDS.iter().fold(0, |bits, &threat| bits << 1 | usize::from(position.has(color, threat)));
    kinds(position.side()) << 5 | kinds(!position.side())
}

/// The places in a block of the weights whose sum is a move's prior.
pub fn prior_features<R: RuleKind>(position: &Position<R>, threatened: bool) -> impl Fn(Cell) -> [usize; 4] {
    let us = position.side();
    let tables = layout::PRIOR[usize::from(threatened)];
    let recent = [position.recent_move(1), position.recent_move(2)];
    move |cell| {
        [
            tables[0] + position.code(cell, us).index(),
            tables[1] + position.code(cell, !us).index(),
            layout::OFFSET[0] + layout::offset_class(grid_offset(cell, recent[0])),
            layout::OFFSET[1] + layout::offset_class(grid_offset(cell, recent[1])),
        ]
    }
}

/// Offsets wrap around the grid, but no board is wide enough to bring a far cell near.
/// [`Cell::NONE`] is far from every cell.
#[inline(always)]
pub fn grid_offset(cell: Cell, from: Cell) -> usize {
    cell.index().wrapping_sub(from.index()) % Cell::COUNT
}
