//! What the search has learned about moves during a game.

use super::{Depth, PLY};
use crate::threat::Cell;
use fivefold_rules::Color;

/// Records stay within this.
const LIMIT: i32 = 1 << 12;

#[derive(Clone)]
pub struct History {
    cells: [[i16; Cell::COUNT]; 2],
}

impl Default for History {
    fn default() -> Self {
        Self { cells: [[0; Cell::COUNT]; 2] }
    }
}

impl History {
    /// The cell's record, scaled to lie within `weight`.
    #[inline]
    pub fn bonus(&self, color: Color, cell: Cell, weight: i32) -> i32 {
        (i32::from(self.cells[color.index()][cell.index()]) * weight) >> LIMIT.ilog2()
    }

    /// Credits the move that failed high, and debits those tried before it.
    pub fn record_cutoff(&mut self, color: Color, best: Cell, tried: &[Cell], depth: Depth) {
        let reward = (depth * 100 / PLY).min(LIMIT / 4);
        let cells = &mut self.cells[color.index()];
        nudge(&mut cells[best.index()], reward);
        for cell in tried {
            nudge(&mut cells[cell.index()], -reward);
        }
    }
}

/// Moves a record towards a limit, more slowly as it nears.
fn nudge(record: &mut i16, amount: i32) {
    *record += (amount - i32::from(*record) * amount.abs() / LIMIT) as i16;
}
