//! The moves of the root, and which of them a search considers.

use std::cmp::Reverse;

use super::picker::Candidate;
use super::score::{INFINITY, win_at};
use super::searcher::{Line, Searcher};
use crate::threat::{CellSet, RuleKind, Threat};
use fivefold_rules::{Game, Point};

/// What is wanted of a search, beyond its best move.
#[derive(Clone, Debug, Default)]
pub struct Query {
    /// How many moves besides the best get a score and a line.
    pub extra_lines: usize,
    /// Not to be played now, unless nothing else is legal.
    pub banned: Vec<Point>,
    /// Seeds a small bonus for each move, so that equal moves take turns.
    pub variety_seed: Option<u64>,
    /// Report scores on the network's own scale, as its training needs them.
    pub is_uncalibrated: bool,
    /// Below the root a side may pass, so that no win rests on its having to move.
    pub allows_passes: bool,
}

/// The largest bonus: two points in a hundred of the win rate.
const MAX_BONUS: i32 = 16;

pub(super) struct RootMove {
    pub candidate: Candidate,
    /// From the last time that it was best, its bonus included.
    pub score: i32,
    pub bonus: i32,
    /// From the last time that it was searched; an upper bound unless it was best.
    pub latest_score: i32,
    pub line: Line,
    pub nodes: u64,
    pub is_refuted: bool,
}

impl<R: RuleKind> Searcher<'_, R> {
    /// The legal moves worth a search, likeliest first, and whether a threat narrowed them.
    pub(super) fn root_moves(&mut self, game: &Game, query: &Query) -> (Vec<RootMove>, bool) {
        let empty = *self.position.empty_cells();
        let mut banned = CellSet::default();
        banned.extend(
            query.banned.iter().filter(|&&point| game.size().contains(point)).map(|&point| point.into()),
        );
        let forced = self
            .forced_cells(game, &banned)
            .filter(|_| query.extra_lines == 0)
            .map(|cells| cells.without(&banned));
        let choices = forced
            .map(|cells| (cells, true))
            .into_iter()
            .chain([(empty.without(&banned), false), (empty, false)]);
        let mut lists =
            choices.map(|(cells, threatened)| (self.legal_root_moves(&cells, threatened), threatened));
        let (mut moves, threatened) = lists.find(|(moves, _)| !moves.is_empty()).unwrap_or_default();
        if let Some(mut rng) = query.variety_seed.map(fastrand::Rng::with_seed) {
            moves.iter_mut().for_each(|root_move| root_move.bonus = rng.i32(0..=MAX_BONUS));
        }
        // A static win leads from the start, in case no time is left to search.
        if let Some(win) = self.position.static_win()
            && let Some(at) = moves.iter().position(|root_move| root_move.candidate.cell == win.cell)
        {
            moves[at].score = win_at(win.plies);
            moves[..=at].rotate_right(1);
        }
        (moves, threatened)
    }

    /// The only moves worth a look, if the position narrows them.
    fn forced_cells(&mut self, game: &Game, banned: &CellSet) -> Option<CellSet> {
        let position = &mut self.position;
        let us = game.to_move();
        if let Some(five) = position.cells_with(us, Threat::Five).without(banned).first() {
            Some(CellSet::of(five))
        } else if position.has(!us, Threat::Five) {
            let mut blocks = CellSet::default();
            blocks.extend(position.five_blocks().into_iter().flatten());
            // If all is lost, block one five: the opponent may miss the other.
            Some(if blocks.first().is_some() { blocks } else { *position.cells_with(!us, Threat::Five) })
        } else if position.empty_count() == game.size().area() {
            Some(CellSet::of(game.size().centre().into()))
        } else if position.static_win().is_some() {
            None
        } else {
            position.defences().map(|defences| defences.cells)
        }
    }

    fn legal_root_moves(&mut self, cells: &CellSet, threatened: bool) -> Vec<RootMove> {
        self.rate(cells, threatened);
        self.add_bonuses();
        let mut rated = self.plies[0].moves.to_vec();
        rated.sort_by_key(|&rated| Reverse(rated));
        let root_move = |each: &crate::eval::RatedMove| RootMove {
            candidate: Candidate { cell: each.cell(), gap: rated[0].prior() - each.prior() },
            score: self.plies[0].eval,
            bonus: 0,
            latest_score: -INFINITY,
            line: Line::from_iter([each.cell()]),
            nodes: 0,
            is_refuted: false,
        };
        rated.iter().map(root_move).collect()
    }
}
