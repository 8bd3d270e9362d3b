//! A board with paired points. When the loser takes one of a pair, the winner takes the other, so a pair is
//! always empty or shared in one of two ways. Each question is answered for the state worst for the winner.

use super::{Flaw, Proof};
use fivefold_rules::{Board, Color, Game, Point, Rule};

pub(super) struct PairedBoard {
    rule: Rule,
    /// Between questions, the paired points are empty.
    board: Board,
    winner: Color,
    pairs: Vec<[Point; 2]>,
}

impl PairedBoard {
    pub fn new(game: &Game, pairs: &[[Point; 2]]) -> Result<Self, Flaw> {
        if pairs.len() > Proof::MAX_PAIRS {
            return Err(Flaw::TooManyPairs);
        }
        let points = pairs.as_flattened();
        let is_bad =
            |&(at, point): &(usize, &Point)| !game.board().is_empty(*point) || points[..at].contains(point);
        if let Some((_, &point)) = points.iter().enumerate().find(is_bad) {
            return Err(Flaw::BadPair(point));
        }
        Ok(Self {
            rule: game.rule(),
            board: game.board().clone(),
            winner: game.to_move(),
            pairs: pairs.to_vec(),
        })
    }

    pub fn stones(&self) -> &Board {
        &self.board
    }

    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        self.board.set(point, stone);
    }

    pub fn is_paired(&self, point: Point) -> bool {
        self.pairs.as_flattened().contains(&point)
    }

    /// Whether the winner's five counts even with the loser's stones at both ends.
    pub fn closed_fives_win(&self) -> bool {
        self.rule.row_wins(self.winner, 5, true)
    }

    /// The points on which the stone on `point` may have given `color` a new five, which takes three more nearby.
    pub fn new_five_candidates(&self, point: Point, color: Color) -> impl Iterator<Item = Point> {
        let line = move |direction, reach: i32| {
            (-reach..=reach).filter(|&steps| steps != 0).filter_map(move |steps| point.step(direction, steps))
        };
        let may_be_own = move |other: &Point| self.board.get(*other) == Some(color) || self.is_paired(*other);
        [(1, 0), (0, 1), (1, 1), (1, -1)]
            .into_iter()
            .filter(move |&direction| line(direction, 4).filter(may_be_own).count() >= 3)
            .flat_map(move |direction| line(direction, 5))
    }

    /// Whether the winner surely makes five on `point`, or the loser possibly does.
    pub fn wins(&mut self, point: Point, color: Color) -> bool {
        let rule = self.rule;
        let wins = |board: &Board| board.winning_row(rule, point, color).is_some();
        let pairs = self.other_pairs(point, |other| are_in_line(point, other));
        if color == self.winner {
            !self.is_paired(point) && !in_any_state(&mut self.board, &pairs, &|board| !wins(board))
        } else {
            in_any_state(&mut self.board, &pairs, &wins)
        }
    }

    /// Whether the winner surely may play `point`, or the loser possibly may. Paired points are left out.
    pub fn is_legal(&mut self, point: Point, color: Color) -> bool {
        if !self.board.is_empty(point) || self.is_paired(point) {
            return false;
        }
        !self.rule.has_fouls(color)
            || if color == self.winner { !self.may_be(point, true) } else { self.may_be(point, false) }
    }

    /// A paired point that might be a foul when the winner has to take it.
    pub fn doubtful_answer(&mut self) -> Option<Point> {
        if !self.rule.has_fouls(self.winner) {
            return None;
        }
        let exchanges: Vec<_> = self.pairs.iter().flat_map(|&[a, b]| [(a, b), (b, a)]).collect();
        exchanges.into_iter().find_map(|(taken, answer)| {
            self.board.set(taken, Some(!self.winner));
            let is_doubtful = self.may_be(answer, true);
            self.board.set(taken, None);
            is_doubtful.then_some(answer)
        })
    }

    /// Whether in some state `point` is a foul, or with `foul` false, is none.
    fn may_be(&mut self, point: Point, foul: bool) -> bool {
        let matches = |board: &Board| board.foul(point).is_some() == foul;
        let near = self.other_pairs(point, |other| are_in_line(point, other));
        let all = self.other_pairs(point, |_| true);
        let far_pairs_matter = all.len() > near.len()
            && in_any_state(&mut self.board, &near, &|board| board.shows_two_threes(point));
        in_any_state(&mut self.board, if far_pairs_matter { &all } else { &near }, &matches)
    }

    /// The pairs, but that of `point` itself, with a point that `matters`.
    fn other_pairs(&self, point: Point, matters: impl Fn(Point) -> bool) -> Vec<[Point; 2]> {
        let is_wanted =
            |pair: &[Point; 2]| !pair.contains(&point) && pair.iter().any(|&other| matters(other));
        self.pairs.iter().copied().filter(is_wanted).collect()
    }
}

/// Within five steps along a line: no stone further off decides what a row through a point is.
fn are_in_line(a: Point, b: Point) -> bool {
    let dx = a.x.abs_diff(b.x);
    let dy = a.y.abs_diff(b.y);
    dx.max(dy) <= 5 && (dx == 0 || dy == 0 || dx == dy)
}

fn in_any_state(board: &mut Board, pairs: &[[Point; 2]], test: &impl Fn(&Board) -> bool) -> bool {
    let Some((&[a, b], others)) = pairs.split_first() else { return test(board) };
    let holds = [None, Some(Color::Black), Some(Color::White)].into_iter().any(|stone| {
        board.set(a, stone);
        board.set(b, stone.map(|color| !color));
        in_any_state(board, others, test)
    });
    board.set(a, None);
    board.set(b, None);
    holds
}
