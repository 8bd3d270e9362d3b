use super::{Color, GameError, Outcome, Point, Rule, Size};

pub(super) type Direction = (i32, i32);
pub(super) const DIRECTIONS: [Direction; 4] = [(1, 0), (0, 1), (1, 1), (1, -1)];

/// Stones on a grid, with no history and no side to move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    stones: [[Option<Color>; Size::MAX_SIDE]; Size::MAX_SIDE],
    /// Points of a continuous game that are out of play, like the edge.
    dead: Vec<Point>,
}

/// An unbroken row of one colour.
pub(super) struct Run {
    pub length: usize,
    /// The points just past each end; they may be off the board.
    pub ends: [Option<Point>; 2],
    /// How many of its stones lie behind the point that it was measured from.
    behind: i32,
}

impl Board {
    /// With no stones.
    pub fn new(size: Size) -> Self {
        Self { size, stones: Default::default(), dead: Vec::new() }
    }

    /// Its dimensions.
    pub fn size(&self) -> Size {
        self.size
    }

    /// The stone on `point`, if any.
    pub fn get(&self, point: Point) -> Option<Color> {
        *self.stones.get(usize::from(point.y))?.get(usize::from(point.x))?
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = &[Option<Color>]> {
        self.stones[..self.size.height()].iter().map(|row| &row[..self.size.width()])
    }

    /// Puts or removes a stone on a point that is known to be on the board.
    pub fn set(&mut self, point: Point, stone: Option<Color>) {
        debug_assert!(self.size.contains(point));
        self.stones[usize::from(point.y)][usize::from(point.x)] = stone;
    }

    /// Takes an empty point out of play.
    pub fn kill(&mut self, point: Point) {
        self.dead.push(point);
    }

    /// Those that can take no stone.
    pub fn dead_points(&self) -> &[Point] {
        &self.dead
    }

    /// Fails unless `point` is empty.
    pub fn place(&mut self, point: Point, color: Color) -> Result<(), GameError> {
        if !self.size.contains(point) {
            return Err(GameError::OffBoard(point, self.size));
        }
        if !self.is_empty(point) {
            return Err(GameError::Occupied(point));
        }
        self.set(point, Some(color));
        Ok(())
    }

    /// Whether `point` is on the board, and can take a stone.
    pub fn is_empty(&self, point: Point) -> bool {
        self.size.contains(point) && self.get(point).is_none() && !self.dead.contains(&point)
    }

    /// Row by row.
    pub fn empty_points(&self) -> impl Iterator<Item = Point> {
        self.size.points().filter(|&point| self.is_empty(point))
    }

    /// The empty points within five steps of `point` along its lines: all that a stone there can matter to.
    pub fn empty_points_in_line(&self, point: Point) -> impl Iterator<Item = Point> {
        let line =
            move |direction| (-5..=5).filter(|&i| i != 0).filter_map(move |i| point.step(direction, i));
        DIRECTIONS.into_iter().flat_map(line).filter(|&other| self.is_empty(other))
    }

    /// Row by row.
    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        self.size.points().filter_map(|point| Some((point, self.get(point)?)))
    }

    /// The row that a stone of `color` on `point` wins with, whether or not that stone is there yet.
    pub fn winning_row(&self, rule: Rule, point: Point, color: Color) -> Option<Vec<Point>> {
        DIRECTIONS.into_iter().find_map(|direction| {
            let run = self.run(point, direction, color);
            let closed = run.ends.iter().all(|end| end.and_then(|end| self.get(end)) == Some(!color));
            rule.row_wins(color, run.length, closed)
                .then(|| (-run.behind..).take(run.length).filter_map(|i| point.step(direction, i)).collect())
        })
    }

    /// The result of a position whose order of play is unknown, so that fouls cannot be told.
    pub fn outcome(&self, rule: Rule) -> Option<Outcome> {
        self.stones()
            .find_map(|(point, color)| Some(Outcome::Row(color, self.winning_row(rule, point, color)?)))
            .or_else(|| self.empty_points().next().is_none().then_some(Outcome::FullBoard))
    }

    /// The run through `point`, which counts as a stone of `color`.
    pub(super) fn run(&self, point: Point, direction: Direction, color: Color) -> Run {
        let stones_towards = |sign: i32| {
            let is_own = |i: &i32| point.step(direction, sign * i).and_then(|p| self.get(p)) == Some(color);
            (1..=Size::MAX_SIDE as i32).take_while(is_own).count() as i32
        };
        let behind = stones_towards(-1);
        let ahead = stones_towards(1);
        let ends = [point.step(direction, -behind - 1), point.step(direction, ahead + 1)];
        Run { length: (behind + 1 + ahead) as usize, ends, behind }
    }
}
