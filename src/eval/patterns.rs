//! Evaluation by pattern weights: a sum over the empty cells of a weight for each side's code there.

use std::sync::Arc;

use super::weights::{VALUE_FINENESS, Weights, layout};
use super::{MAX_VALUE, RatedMove};
use crate::game::{Color, Size};
use crate::threat::{Cell, Position, RuleKind, Threat};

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
        let mut sum = self.sums[self.current];
        while self.current < position.ply() {
            for change in position.changes(self.current) {
                for owner in Color::BOTH {
                    let (old, new) = change.codes(owner);
                    sum += self.weights.cell_value(new, owner) - self.weights.cell_value(old, owner);
                }
            }
            self.current += 1;
            self.sums[self.current] = sum;
        }
        let threats = self.weights.block(position.side())[layout::THREATS + threat_kinds(position)];
        let own = if position.side() == Color::Black { sum } else { (sum + (1 << 31)) >> 32 } as i32;
        ((own + i32::from(threats)) / VALUE_FINENESS).clamp(-MAX_VALUE, MAX_VALUE)
    }

    /// Gives each move its prior.
    pub fn rate_moves<R: RuleKind>(&self, position: &Position<R>, threatened: bool, moves: &mut [RatedMove]) {
        let block = self.weights.block(position.side());
        let features = prior_features(position, threatened);
        for rated in moves {
            let prior: i32 = features(rated.cell()).iter().map(|&feature| i32::from(block[feature])).sum();
            *rated = RatedMove::new(rated.cell(), prior);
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

/// The weights whose sum is a move's prior.
#[inline]
pub fn prior_features<R: RuleKind>(position: &Position<R>, threatened: bool) -> impl Fn(Cell) -> [usize; 4] {
    let (us, tables) = (position.side(), layout::PRIOR[usize::from(threatened)]);
    let recent = [position.recent_move(1), position.recent_move(2)];
    move |cell| {
        [
            tables[0] + position.code(cell, us).index(),
            tables[1] + position.code(cell, !us).index(),
            layout::OFFSET[0] + offset_class(cell, recent[0]),
            layout::OFFSET[1] + offset_class(cell, recent[1]),
        ]
    }
}

/// Below 64, and the same for all far cells. [`Cell::NONE`] is far from every cell.
#[inline]
pub fn offset_class(cell: Cell, from: Cell) -> usize {
    // Differences wrap around the grid, but no board is wide enough to bring a far cell near.
    const ORIGIN: Cell = Cell::from_index(Cell::COUNT / 2 + 16);
    static CLASSES: [u8; Cell::COUNT] = {
        let (mut classes, mut index) = ([0; Cell::COUNT], 0);
        while index < Cell::COUNT {
            let (dx, dy) = Cell::from_index(index + ORIGIN.index()).gaps(ORIGIN);
            let (far, near) = if dx > dy { (dx, dy) } else { (dy, dx) };
            classes[index] = if far > 4 { 0 } else { (far * 8 + near) as u8 };
            index += 1;
        }
        classes
    };
    usize::from(CLASSES[cell.index().wrapping_sub(from.index()) % Cell::COUNT]) % 64
}
