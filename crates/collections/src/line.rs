//! A game's stones and moves, in two bytes each.

use fivefold_rules::{Color, Move, Point, Size, Symmetry};

/// A colour, and a point or a pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn(u16);

impl Turn {
    /// Every [`Turn::index`] is less.
    pub const COUNT: usize = 1 << 11;
    const PASS: u16 = (1 << 10) - 1;

    /// A point must be on a board.
    pub fn new(color: Color, turn: Move) -> Self {
        let place = turn.point().map_or(Self::PASS, |point| u16::from(point.y) << 5 | u16::from(point.x));
        Self((color.index() as u16) << 10 | place)
    }

    pub fn index(self) -> usize {
        usize::from(self.0) % Self::COUNT
    }

    pub fn color(self) -> Color {
        Color::BOTH[self.index() >> 10]
    }

    pub fn point(self) -> Option<Point> {
        let place = self.0 & Self::PASS;
        (place != Self::PASS).then(|| Point::new((place & 31) as u8, (place >> 5) as u8))
    }

    pub fn to_move(self) -> Move {
        self.point().map_or(Move::Pass, Move::Place)
    }

    pub fn transformed(self, symmetry: Symmetry, size: Size) -> Self {
        let image = self.point().and_then(|point| symmetry.apply(point, size));
        image.map_or(self, |point| Self::new(self.color(), point.into()))
    }
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub size: Size,
    /// The stones that were set up, and then the moves.
    pub turns: &'a [Turn],
    pub set_up: usize,
    /// After the last of them.
    pub to_move: Color,
}

impl<'a> Line<'a> {
    pub fn moves(self) -> &'a [Turn] {
        &self.turns[self.set_up..]
    }

    pub fn set_up_stones(self) -> impl Iterator<Item = (Point, Color)> {
        self.turns[..self.set_up].iter().filter_map(|turn| Some((turn.point()?, turn.color())))
    }

    /// The same turns for every orientation of the game.
    pub fn canonical(self) -> Vec<Turn> {
        let turned =
            |symmetry: Symmetry| self.turns.iter().map(move |turn| turn.transformed(symmetry, self.size));
        let whole = |symmetry| {
            let mut turns: Vec<_> = turned(symmetry).collect();
            turns[..self.set_up].sort_unstable();
            turns
        };
        let symmetries = Symmetry::keeping(self.size).iter().copied();
        if self.set_up > 0 {
            return symmetries.map(whole).min().unwrap_or_default();
        }
        // The first few moves settle it.
        whole(symmetries.min_by(|&a, &b| turned(a).cmp(turned(b))).unwrap_or_default())
    }
}
