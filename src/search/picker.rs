//! Hands out a node's moves, likeliest first, doing no more work than the moves taken need.

use arrayvec::ArrayVec;

use super::searcher::Searcher;
use crate::eval::{PRIOR_UNIT, RatedMove};
use crate::game::Size;
use crate::threat::{Cell, CellSet, RuleKind};

pub(super) type MoveList = ArrayVec<RatedMove, { Size::MAX_AREA }>;

/// The gap given to moves far from every stone.
const FAR_GAP: i32 = 12 * PRIOR_UNIT;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub cell: Cell,
    /// How far its prior lies below the best one.
    pub gap: i32,
}

enum Stage {
    TableMove,
    Generate,
    Rated,
    /// Reached only while every other move loses: a proof must cover the whole board.
    Far,
}

pub(super) struct Picker {
    stage: Stage,
    table_move: Cell,
    cells: CellSet,
    threatened: bool,
    best_prior: i32,
}

impl Picker {
    /// `cells` are the defences if `threatened`, and otherwise the cells near the stones.
    pub fn new(cells: CellSet, threatened: bool, table_move: Cell) -> Self {
        Self { stage: Stage::TableMove, table_move, cells, threatened, best_prior: 0 }
    }

    /// The next move, which may be a foul.
    #[inline]
    pub fn next<R: RuleKind>(&mut self, searcher: &mut Searcher<R>, all_lost: bool) -> Option<Candidate> {
        let ply = searcher.ply();
        loop {
            match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::Generate;
                    if self.cells.contains(self.table_move) {
                        return Some(Candidate { cell: self.table_move, gap: 0 });
                    }
                }
                Stage::Generate => {
                    self.stage = Stage::Rated;
                    searcher.rate(&self.cells, self.threatened);
                    self.best_prior = searcher.plies[ply].moves.iter().max().map_or(0, |best| best.prior());
                }
                Stage::Rated => match take_best(&mut searcher.plies[ply].moves) {
                    Some(rated) if rated.cell() == self.table_move => {}
                    Some(rated) => {
                        return Some(Candidate { cell: rated.cell(), gap: self.best_prior - rated.prior() });
                    }
                    None if self.threatened => return None,
                    None => {
                        self.stage = Stage::Far;
                        self.cells = searcher.position.empty_cells().without(&self.cells);
                    }
                },
                Stage::Far => {
                    let cell = self.cells.first().filter(|_| all_lost)?;
                    self.cells.toggle(cell);
                    return Some(Candidate { cell, gap: FAR_GAP });
                }
            }
        }
    }
}

/// Most nodes take only a few moves, so selecting beats sorting.
#[inline]
fn take_best(moves: &mut MoveList) -> Option<RatedMove> {
    let best = moves.iter().copied().max()?;
    let at = moves.iter().position(|&rated| rated == best)?;
    Some(moves.swap_remove(at))
}

impl<R: RuleKind> Searcher<'_, R> {
    /// Fills this ply's move list with `cells` and their priors.
    pub(super) fn rate(&mut self, cells: &CellSet, threatened: bool) {
        let (side, ply, params) = (self.position.side(), self.ply(), self.with.params);
        let state = &mut self.plies[ply];
        state.moves.clear();
        state.moves.extend(cells.cells().map(|cell| RatedMove::new(cell, 0)));
        self.evaluator.rate_moves(&self.position, threatened, &mut state.moves);
        let (killer, killer_bonus, weight) = (state.killer, params.killer_bonus, params.history_weight);
        for rated in &mut state.moves {
            let cell = rated.cell();
            let bonus =
                killer_bonus * i32::from(cell == killer) + self.with.history.bonus(side, cell, weight);
            *rated = RatedMove::new(cell, rated.prior() + bonus);
        }
    }
}
