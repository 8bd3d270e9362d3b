//! Hands out a node's moves, likeliest first, doing no more work than the moves taken need.

use arrayvec::ArrayVec;

use super::Depth;
use super::pruning::Node;
use super::searcher::Searcher;
use crate::eval::{PRIOR_UNIT, RatedMove};
use crate::game::Size;
use crate::simd::{Kernel, Simd, Task};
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
    depth: Depth,
    best: RatedMove,
    /// Those above this have been handed out.
    taken: RatedMove,
}

impl Picker {
    /// `cells` are the defences if the node is threatened, and otherwise the cells near the stones.
    pub fn new(cells: CellSet, node: &Node) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move: node.table_move,
            cells,
            threatened: node.threatened,
            depth: node.depth,
            best: RatedMove::LEAST,
            taken: RatedMove::LEAST,
        }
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
                    self.best = searcher.rate(&self.cells, self.threatened, self.depth);
                    self.stage = Stage::Rated;
                }
                Stage::Rated => match self.take(&searcher.plies[ply].moves, searcher.shared.eval_config.simd)
                {
                    Some(rated) if rated.cell() == self.table_move => {}
                    Some(rated) => {
                        return Some(Candidate {
                            cell: rated.cell(),
                            gap: self.best.prior() - rated.prior(),
                        });
                    }
                    None => {
                        self.stage = Stage::Far;
                        let unsearched = searcher.position.empty_cells().without(&self.cells);
                        self.cells = if self.threatened { CellSet::default() } else { unsearched };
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

    #[inline]
    fn take(&mut self, moves: &[RatedMove], simd: Simd) -> Option<RatedMove> {
        self.taken =
            if self.taken == RatedMove::LEAST { self.best } else { simd.run(BestBelow(moves, self.taken)) };
        (self.taken != RatedMove::LEAST).then_some(self.taken)
    }
}

/// Most nodes take only a few moves, so selecting beats sorting.
struct BestBelow<'a>(&'a [RatedMove], RatedMove);

impl Task for BestBelow<'_> {
    type Output = RatedMove;

    #[inline(always)]
    fn run(self, _: impl Kernel) -> RatedMove {
        RatedMove::best_below(self.0, self.1)
    }
}

impl<R: RuleKind> Searcher<'_, R> {
    /// Fills this ply's move list with `cells` and their priors, and returns the best.
    pub(super) fn rate(&mut self, cells: &CellSet, threatened: bool, depth: Depth) -> RatedMove {
        let side = self.position.side();
        let ply = self.ply();
        let params = self.shared.params;
        let state = &mut self.plies[ply];
        state.moves.clear();
        cells.for_each(|cell| state.moves.push(RatedMove::new(cell, 0)));
        self.evaluator.rate_moves(&self.position, threatened, &mut state.moves);
        if depth >= params.mixing_depth {
            self.evaluator.mix_priors(&self.position, threatened, &mut state.moves);
        }
        let killer = state.killer;
        let killer_bonus = params.killer_bonus;
        let weight = params.history_weight;
        let history = &*self.shared.history;
        let mut best = RatedMove::LEAST;
        for rated in &mut state.moves {
            let cell = rated.cell();
            *rated =
                rated.raised(killer_bonus * i32::from(cell == killer) + history.bonus(side, cell, weight));
            best = best.max(*rated);
        }
        best
    }
}
