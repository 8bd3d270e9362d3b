//! Hands out a node's moves, likeliest first, doing no more work than the moves taken need.

use arrayvec::ArrayVec;

use super::pruning::Node;
use super::searcher::Searcher;
use super::shortlists::Shortlist;
use crate::eval::{PRIOR_UNIT, RatedMove, StaticEval};
use crate::simd::{Kernel, Simd, Task};
use crate::threat::{Cell, CellSet, RuleKind};
use fivefold_rules::Size;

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
    /// With the least gap of the moves after it.
    Shortlist(i32),
    Others,
    /// Reached only while every other move loses: a proof must cover the whole board.
    Far,
}

pub(super) struct Picker {
    stage: Stage,
    table_move: Cell,
    cells: CellSet,
    /// Those of `cells` that have not been handed out.
    left: CellSet,
    threatened: bool,
    /// The prior from which gaps are counted.
    best: i32,
    /// The moves of this stage from this one up have been handed out.
    taken: RatedMove,
}

impl Picker {
    /// `cells` are the defences if the node is threatened, and otherwise the cells near the stones.
    /// [`Searcher::prepare_moves`] must have seen them.
    pub fn new(cells: CellSet, node: &Node) -> Self {
        Self {
            stage: Stage::TableMove,
            table_move: node.table_move,
            cells,
            left: cells,
            threatened: node.threatened,
            best: 0,
            taken: RatedMove::GREATEST,
        }
    }

    /// The next move, which may be a foul. Unless `all_lost`, none is needed whose gap is above `gap_limit`.
    #[inline]
    pub fn next<R: RuleKind>(
        &mut self,
        searcher: &mut Searcher<R>,
        all_lost: bool,
        gap_limit: i32,
    ) -> Option<Candidate> {
        loop {
            match self.stage {
                Stage::TableMove => {
                    self.stage = Stage::Generate;
                    if self.left.remove(self.table_move) {
                        return Some(Candidate { cell: self.table_move, gap: 0 });
                    }
                }
                Stage::Generate => {
                    let ply = searcher.ply();
                    let shortlist = searcher.plies[ply].shortlist;
                    searcher.plies[ply].moves.clear();
                    searcher.plies[ply].moves.extend(shortlist.moves());
                    for rated in &searcher.plies[ply].moves {
                        searcher.shared.table.prefetch(searcher.position.key_after(rated.cell()));
                    }
                    self.best = searcher.add_bonuses();
                    self.stage = Stage::Shortlist(shortlist.gap_of_others());
                }
                Stage::Shortlist(gap_of_others) => {
                    if let Some(candidate) = self.take(searcher) {
                        return Some(candidate);
                    } else if !all_lost && gap_of_others + self.best > gap_limit {
                        return None;
                    }
                    self.list_others(searcher);
                }
                Stage::Others => {
                    if let Some(candidate) = self.take(searcher) {
                        return Some(candidate);
                    }
                    self.stage = Stage::Far;
                    if !self.threatened {
                        self.left = searcher.position.empty_cells().without(&self.cells);
                    }
                }
                Stage::Far => {
                    let cell = self.left.first().filter(|_| all_lost)?;
                    self.left.toggle(cell);
                    return Some(Candidate { cell, gap: FAR_GAP });
                }
            }
        }
    }

    fn list_others<R: RuleKind>(&mut self, searcher: &mut Searcher<R>) {
        self.stage = Stage::Others;
        if self.left.first().is_some() {
            searcher.rate(&self.cells, self.threatened);
            let best = searcher.plies[searcher.ply()].moves.iter().max().map_or(0, |best| best.prior());
            self.best += best;
            self.taken = RatedMove::GREATEST;
            searcher.add_bonuses();
        }
    }

    /// The best move on this ply's list that is left.
    #[inline]
    fn take<R: RuleKind>(&mut self, searcher: &Searcher<R>) -> Option<Candidate> {
        let simd: Simd = searcher.shared.eval_config.simd;
        while self.taken != RatedMove::LEAST {
            self.taken = simd.run(BestBelow(&searcher.plies[searcher.ply()].moves, self.taken));
            if self.left.remove(self.taken.cell()) {
                return Some(Candidate { cell: self.taken.cell(), gap: self.best - self.taken.prior() });
            }
        }
        None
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

struct Shorten<'a>(&'a [RatedMove]);

impl Task for Shorten<'_> {
    type Output = Shortlist;

    #[inline(always)]
    fn run(self, _: impl Kernel) -> Shortlist {
        Shortlist::of(self.0)
    }
}

impl<R: RuleKind> Searcher<'_, R> {
    /// Sets this ply's shortlist. Returns the refined evaluation, if that is news.
    pub(super) fn prepare_moves(
        &mut self,
        cells: &CellSet,
        threatened: bool,
        eval: StaticEval,
    ) -> Option<StaticEval> {
        let cache = &self.shared.table.shortlists;
        let key = self.position.key();
        let ply = self.ply();
        let lacks_nothing = eval.is_refined || !self.evaluator.refines();
        if lacks_nothing && let Some(shortlist) = cache.probe(key) {
            self.plies[ply].shortlist = shortlist;
            return None;
        }
        self.rate(cells, threatened);
        self.plies[ply].shortlist = self.shared.eval_config.simd.run(Shorten(&self.plies[ply].moves));
        cache.store(key, &self.plies[ply].shortlist);
        if lacks_nothing { None } else { self.evaluator.refined_eval(&self.position) }
    }

    /// Fills this ply's move list with the legal ones of `cells`, and their priors.
    pub(super) fn rate(&mut self, cells: &CellSet, threatened: bool) {
        let ply = self.ply();
        let side = self.position.side();
        let moves = &mut self.plies[ply].moves;
        moves.clear();
        cells.for_each(|cell| {
            if !self.position.is_foul(cell, side) {
                moves.push(RatedMove::new(cell, 0));
            }
        });
        self.evaluator.rate_moves(&self.position, threatened, moves);
        self.evaluator.mix_priors(&self.position, threatened, moves);
    }

    /// Raises the priors on this ply's list by what the search has learned, and returns the best.
    pub(super) fn add_bonuses(&mut self) -> i32 {
        let side = self.position.side();
        let ply = self.ply();
        let params = self.shared.params;
        let state = &mut self.plies[ply];
        let history = &*self.shared.history;
        let mut best = None;
        for rated in &mut state.moves {
            let cell = rated.cell();
            let killer_bonus = params.killer_bonus * i32::from(cell == state.killer);
            *rated = rated.raised(killer_bonus + history.bonus(side, cell, params.history_weight));
            best = best.max(Some(rated.prior()));
        }
        best.unwrap_or(0)
    }
}
