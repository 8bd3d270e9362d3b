//! Renju's forbidden moves, as Gomocup's judge has them.

use super::board::{DIRECTIONS, Direction};
use super::{Board, Color, Point};

/// Why renju forbids Black a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Foul {
    /// Six or more in a row.
    #[strum(to_string = "an overline")]
    Overline,
    /// Two fours at once, on one line or on two.
    #[strum(to_string = "a double four")]
    DoubleFour,
    /// Two threes at once, each of which can legally become a straight four.
    #[strum(to_string = "a double three")]
    DoubleThree,
}

impl Board {
    /// The foul that Black would commit on the empty `point`. A five outranks any foul.
    pub fn foul(&self, point: Point) -> Option<Foul> {
        if self.makes_five(point) {
            return None;
        }
        if DIRECTIONS.iter().any(|&direction| self.black_run(point, direction) > 5) {
            return Some(Foul::Overline);
        }
        let after = self.with_black(point);
        if DIRECTIONS.iter().map(|&direction| after.fours(point, direction)).sum::<usize>() > 1 {
            return Some(Foul::DoubleFour);
        }
        let mut threes = DIRECTIONS.map(|direction| after.straight_four_points(point, direction)).to_vec();
        threes.retain(|points| !points.is_empty());
        // A point that makes five elsewhere ends the game, so it makes no straight four.
        let is_playable = |&point: &Point| !after.makes_five(point) && after.foul(point).is_none();
        let is_double =
            threes.len() > 1 && threes.iter().filter(|three| three.iter().any(is_playable)).count() > 1;
        is_double.then_some(Foul::DoubleThree)
    }

    /// Whether Black's stone on `point` would look like two threes. Only then can a stone off its lines
    /// decide whether it is a foul.
    pub fn shows_two_threes(&self, point: Point) -> bool {
        let after = self.with_black(point);
        DIRECTIONS
            .iter()
            .filter(|&&direction| !after.straight_four_points(point, direction).is_empty())
            .count()
            > 1
    }

    fn with_black(&self, point: Point) -> Self {
        let mut after = self.clone();
        after.set(point, Some(Color::Black));
        after
    }

    fn black_run(&self, point: Point, direction: Direction) -> usize {
        self.run(point, direction, Color::Black).length
    }

    fn makes_five(&self, point: Point) -> bool {
        DIRECTIONS.iter().any(|&direction| self.black_run(point, direction) == 5)
    }

    /// The empty ends of the run through `point` that would bring it to exactly `length`.
    fn ends_making(&self, point: Point, direction: Direction, length: usize) -> impl Iterator<Item = Point> {
        let ends = self.run(point, direction, Color::Black).ends.into_iter().flatten();
        ends.filter(move |&end| self.is_empty(end) && self.black_run(end, direction) == length)
    }

    fn fours(&self, point: Point, direction: Direction) -> usize {
        let completions = self.ends_making(point, direction, 5).count();
        // Both ends of a straight four complete the same four.
        if self.black_run(point, direction) == 4 { completions.min(1) } else { completions }
    }

    fn straight_four_points(&self, point: Point, direction: Direction) -> Vec<Point> {
        self.ends_making(point, direction, 4)
            .filter(|&end| self.with_black(end).ends_making(end, direction, 5).count() == 2)
            .collect()
    }
}
