//! All the legal or forbidden points at once.
//!
//! A sieve on whole rows of bits finds the few points that could be fouls, and the referee judges those alone.

use std::ops::{BitAnd, BitOr};

use super::board::{DIRECTIONS, Direction};
use super::{Board, Color, Game, Point, Size};

impl Game {
    /// The points that the side to move may play, row by row from `a1`; none once the game is over.
    ///
    /// ```
    /// use fivefold::{Game, Rule, Size, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Renju, Size::default(), &parse_moves("f8 a1 g8 a3 h6 a5 h7 a7")?)?;
    /// assert_eq!(game.legal_points().len(), 225 - 8 - 1, "h8 is a double three");
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn legal_points(&self) -> Vec<Point> {
        if self.outcome().is_some() {
            return Vec::new();
        }
        let mut empty = Points::empty(self.board());
        if self.rule().has_fouls(self.to_move()) {
            fouls(self.board(), empty).into_iter().for_each(|point| empty.remove(point));
        }
        empty.to_vec()
    }

    /// The points where Black would foul, whoever is to move; none once the game is over.
    pub fn forbidden_points(&self) -> Vec<Point> {
        let has_fouls = self.rule().has_fouls(Color::Black) && self.outcome().is_none();
        if has_fouls { fouls(self.board(), Points::empty(self.board())) } else { Vec::new() }
    }
}

fn fouls(board: &Board, empty: Points) -> Vec<Point> {
    let mut points = suspects(Points::holding(board, Some(Color::Black)), empty).to_vec();
    points.retain(|&point| board.foul(point).is_some());
    points
}

/// Every foul, and a few points more.
fn suspects(black: Points, empty: Points) -> Points {
    // Spelled out, so that each direction's shifts are constants.
    let lines = [
        Shapes::along(DIRECTIONS[0], black, empty),
        Shapes::along(DIRECTIONS[1], black, empty),
        Shapes::along(DIRECTIONS[2], black, empty),
        Shapes::along(DIRECTIONS[3], black, empty),
    ];
    let [mut threes, mut fours, mut suspects] = [Points::default(); 3];
    for line in &lines {
        suspects = suspects | line.foul | (threes & line.three) | (fours & line.four);
        threes = threes | line.three;
        fours = fours | line.four;
    }
    suspects & empty
}

/// Where a black stone might make each shape, along one direction.
struct Shapes {
    three: Points,
    four: Points,
    /// An overline, or two fours on this line.
    foul: Points,
}

impl Shapes {
    #[inline(always)]
    fn along(direction: Direction, black: Points, empty: Points) -> Self {
        // A window is a stretch of points that holds nothing but black stones, and is named by its first point.
        let mut open = black | empty;
        let [mut one, mut two, mut three] = [black, Points::default(), Points::default()];
        for steps in 1..4 {
            let stone = black.moved(direction, -steps);
            open = open & (black | empty).moved(direction, -steps);
            [one, two, three] = [one | stone, two | (one & stone), three | (two & stone)];
        }
        // A three lies in four points between two empty ones.
        let threes = open & two & empty.moved(direction, 1) & empty.moved(direction, -4);

        // A four lies in five points.
        let open = open & (black | empty).moved(direction, -4);
        let fours = open & (three | (two & black.moved(direction, -4)));
        let at = fours.spread(direction);
        let four = at[0] | at[1] | at[2] | at[3] | at[4];
        // Two fours on a line start at least two points apart.
        let two_fours = (at[0] & (at[2] | at[3] | at[4])) | (at[1] & (at[3] | at[4])) | (at[2] & at[4]);

        // The new stone of an overline has three more on one side, and a five to complete.
        let beside = |steps| black.moved(direction, steps);
        let long_run = (beside(1) & beside(2) & beside(3)) | (beside(-1) & beside(-2) & beside(-3));

        let at = threes.spread(direction);
        Self { three: at[0] | at[1] | at[2] | at[3], four, foul: two_fours | (long_run & four) }
    }
}

/// A bit for each point. Two spare rows round it up to whole vectors.
#[derive(Clone, Copy, Default)]
struct Points([u32; Size::MAX_SIDE + 2]);

impl Points {
    fn holding(board: &Board, stone: Option<Color>) -> Self {
        let mut points = Self::default();
        for (bits, row) in points.0.iter_mut().zip(board.rows()) {
            *bits = row.iter().rev().fold(0, |bits, &held| bits << 1 | u32::from(held == stone));
        }
        points
    }

    fn empty(board: &Board) -> Self {
        let mut points = Self::holding(board, None);
        board.dead_points().iter().for_each(|&point| points.remove(point));
        points
    }

    fn remove(&mut self, point: Point) {
        self.0[usize::from(point.y)] &= !(1 << point.x);
    }

    /// Each point, `steps` further on.
    #[inline(always)]
    fn moved(self, (dx, dy): Direction, steps: i32) -> Self {
        let mut moved = Self::default();
        for (y, bits) in moved.0.iter_mut().enumerate() {
            let row = self.0.get((y as i32 - dy * steps) as usize).copied().unwrap_or(0);
            *bits = if steps < 0 { row >> (-dx * steps) } else { row << (dx * steps) };
        }
        moved
    }

    /// From windows to their first points, their second, and so on.
    #[inline(always)]
    fn spread(self, direction: Direction) -> [Self; 5] {
        let at = |steps| self.moved(direction, steps);
        [self, at(1), at(2), at(3), at(4)]
    }

    fn to_vec(self) -> Vec<Point> {
        let mut points = Vec::with_capacity(self.0.iter().map(|bits| bits.count_ones() as usize).sum());
        for (y, mut bits) in (0..).zip(self.0) {
            while bits != 0 {
                points.push(Point::new(bits.trailing_zeros() as u8, y));
                bits &= bits - 1;
            }
        }
        points
    }
}

impl BitAnd for Points {
    type Output = Self;

    #[inline(always)]
    fn bitand(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(bits, other)| *bits &= other);
        self
    }
}

impl BitOr for Points {
    type Output = Self;

    #[inline(always)]
    fn bitor(mut self, other: Self) -> Self {
        self.0.iter_mut().zip(other.0).for_each(|(bits, other)| *bits |= other);
        self
    }
}

#[test]
fn the_lists_are_what_the_referee_says_of_each_point() {
    use super::Rule;

    let rng = &mut fastrand::Rng::with_seed(1);
    let mut seen = std::collections::HashSet::new();
    for _ in 0..3000 {
        let mut board = Board::new(Size::new(rng.usize(5..=22), rng.usize(5..=22)).unwrap());
        let shares = [(Color::Black, rng.u8(..50)), (Color::White, rng.u8(..20))];
        for point in board.size().points() {
            match shares.into_iter().find(|share| rng.u8(..100) < share.1) {
                Some((color, _)) if board.winning_row(Rule::Renju, point, color).is_none() => {
                    board.set(point, Some(color));
                }
                None if rng.u8(..100) == 0 => board.kill(point),
                _ => {}
            }
        }
        let rule = if rng.u8(..4) == 0 { rng.choice(Rule::ALL).unwrap() } else { Rule::Renju };
        let game = Game::from_board(rule, board.clone(), Color::BOTH[usize::from(rng.u8(..4) == 0)]);
        let legal: Vec<_> = board.size().points().filter(|&point| game.is_legal(point)).collect();
        assert_eq!(game.legal_points(), legal, "{game:?}");

        let has_fouls = rule == Rule::Renju && game.outcome().is_none();
        let foul = |point| Some((point, board.foul(point)?));
        let (points, kinds): (Vec<_>, Vec<_>) =
            board.empty_points().filter(|_| has_fouls).filter_map(foul).unzip();
        assert_eq!(game.forbidden_points(), points, "{game:?}");
        seen.extend(kinds);
    }
    assert_eq!(seen.len(), 3, "each kind of foul was met");
}
