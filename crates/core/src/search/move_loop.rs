//! Which of a node's moves to search next, and when to stop.

use super::Params;
use super::picker::{Candidate, Picker};
use super::pruning::Node;
use super::score::LIKELY_LOSS;
use super::searcher::Searcher;
use super::work_sharing::Postponed;
use crate::threat::{CellSet, RuleKind, Threat};

pub(super) enum Next {
    /// A move, and its place in the order, from 1.
    Move(Candidate, i32),
    Done,
    /// Every move so far loses, and finishing the proof would not change the parent's choice.
    GiveUp,
}

pub(super) struct MoveLoop {
    picker: Picker,
    move_limit: i32,
    gap_limit: i32,
    /// The moves picked so far.
    count: i32,
    /// No further move will be picked.
    is_closed: bool,
    postponed: Postponed,
}

impl MoveLoop {
    pub fn new(cells: CellSet, node: &Node, params: &Params) -> Self {
        Self {
            picker: Picker::new(cells, node),
            move_limit: node.move_limit(params),
            gap_limit: node.gap_limit(params),
            count: 0,
            is_closed: false,
            postponed: Postponed::default(),
        }
    }

    /// While `all_lost`, no move is pruned.
    #[inline]
    pub fn next<R: RuleKind>(&mut self, searcher: &mut Searcher<R>, node: &Node, all_lost: bool) -> Next {
        self.is_closed |= !all_lost && self.count >= self.move_limit;
        loop {
            let is_impatient = self.count >= self.move_limit + searcher.shared.params.losing_move_limit;
            if let Some((candidate, count)) = self.postponed.take(searcher, self.is_closed || is_impatient) {
                return Next::Move(candidate, count);
            } else if self.is_closed {
                return Next::Done;
            }
            match self.picker.next(searcher, all_lost, self.gap_limit) {
                Some(candidate) if candidate.cell == node.excluded || searcher.is_foul(candidate.cell) => {}
                Some(candidate) if all_lost || self.is_likely_enough(searcher, node, candidate) => {
                    if is_impatient && node.alpha >= LIKELY_LOSS {
                        return Next::GiveUp;
                    }
                    self.count += 1;
                    if !self.postponed.keeps(searcher, node, candidate, self.count) {
                        return Next::Move(candidate, self.count);
                    }
                }
                _ => self.is_closed = true,
            }
        }
    }

    #[inline]
    fn is_likely_enough<R: RuleKind>(
        &self,
        searcher: &Searcher<R>,
        node: &Node,
        candidate: Candidate,
    ) -> bool {
        let position = &searcher.position;
        let is_quiet = !node.threatened && position.threat(candidate.cell, position.side()) == Threat::None;
        candidate.gap <= self.gap_limit - searcher.shared.params.prior_gap_quiet * i32::from(is_quiet)
    }
}
