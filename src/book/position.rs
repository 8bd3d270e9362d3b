//! A position's key, which is the same in every orientation and move order.

use std::cmp::Ordering;

use super::error::{BookError, Result};
use crate::game::{Color, Game, Move, Point, Rule, Size, Symmetry};

/// By their number in a key.
pub const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// The rule, the width and the height.
pub const HEAD_BYTES: usize = 3;
const PASS: Stone = [0xFF; 2];

/// The column and the row.
type Stone = [u8; 2];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub Vec<u8>);

/// The order of a file: by rule and size, then by the number of stones, then by the stones.
pub fn compare(a: &[u8], b: &[u8]) -> Ordering {
    fn parts(key: &[u8]) -> (&[u8], usize, &[u8]) {
        (&key[..key.len().min(HEAD_BYTES)], key.len(), key)
    }
    parts(a).cmp(&parts(b))
}

impl Ord for Key {
    fn cmp(&self, other: &Self) -> Ordering {
        compare(&self.0, &other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// The stones in each orientation, from which the keys of a position and its neighbours come cheaply.
pub struct Position {
    head: [u8; HEAD_BYTES],
    size: Size,
    to_move: Color,
    counts: [usize; 2],
    /// For one symmetry after another: Black's stones, sorted, and then White's.
    views: Vec<Stone>,
}

impl Position {
    pub fn of(game: &Game) -> Result<Self> {
        let rule = RULES.iter().position(|&rule| rule == game.rule());
        let rule = rule.ok_or(BookError::UnsupportedRule(game.rule()))?;
        if !game.board().dead_points().is_empty() {
            return Err(BookError::NoKey);
        }
        let size = game.size();
        let head = [rule as u8, size.width() as u8, size.height() as u8];
        Ok(Self::new(head, size, game.to_move(), game.stones().collect()))
    }

    /// The position that has `key`, which must be for the same rule and board as this one.
    pub fn of_key(&self, key: &Key) -> Self {
        Self::new(self.head, self.size, side_to_move(&key.0), stones_of(&key.0, self.size).collect())
    }

    fn new(head: [u8; HEAD_BYTES], size: Size, to_move: Color, mut stones: Vec<(Point, Color)>) -> Self {
        stones.sort_unstable_by_key(|stone| stone.1.index());
        let blacks = stones.partition_point(|stone| stone.1 == Color::Black);
        let mut views = Vec::with_capacity(symmetries(size).len() * stones.len());
        for &symmetry in symmetries(size) {
            let start = views.len();
            views.extend(stones.iter().map(|stone| image(symmetry, stone.0, size)));
            let (black, white) = views[start..].split_at_mut(blacks);
            black.sort_unstable_by_key(|&stone| u16::from_be_bytes(stone));
            white.sort_unstable_by_key(|&stone| u16::from_be_bytes(stone));
        }
        Self { head, size, to_move, counts: [blacks, stones.len() - blacks], views }
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn to_move(&self) -> Color {
        self.to_move
    }

    pub fn stone_count(&self) -> usize {
        self.counts[0] + self.counts[1]
    }

    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        let color = |at: usize| Color::BOTH[usize::from(at >= self.counts[0])];
        let own_view = self.views[..self.stone_count()].iter().enumerate();
        own_view.map(move |(at, &[x, y])| (Point::new(x, y), color(at)))
    }

    pub fn stone(&self, point: Point) -> Option<Color> {
        self.stones().find(|stone| stone.0 == point).map(|stone| stone.1)
    }

    pub fn key(&self) -> Result<Key> {
        let (black, white) = self.least_view().split_at(self.counts[0]);
        // A key tells the side to move by its length, so a pass is listed like a stone.
        let [black_pass, white_pass]: [&[u8]; 2] = match self.surplus() {
            0 => [&[], &[]],
            -1 => [&PASS, &[]],
            1 => [&[], &PASS],
            _ => return Err(BookError::NoKey),
        };
        Ok(Key([&self.head, black.as_flattened(), black_pass, white.as_flattened(), white_pass].concat()))
    }

    /// How many more stones Black has than moves in turn would give it.
    pub fn surplus(&self) -> isize {
        self.counts[0] as isize - self.counts[1] as isize - self.to_move.index() as isize
    }

    /// After a pass, or a stone on an empty point.
    pub fn after(&self, turn: Move) -> Self {
        match turn {
            Move::Place(point) => self.toggled(point, self.to_move),
            Move::Pass => Self { to_move: !self.to_move, views: self.views.clone(), ..*self },
        }
    }

    /// After a stone on an empty point.
    pub fn key_after(&self, point: Point) -> Option<Key> {
        self.toggled(point, self.to_move).key().ok()
    }

    /// Before the last mover's stone on `point`.
    pub fn key_before(&self, point: Point) -> Option<Key> {
        self.toggled(point, !self.to_move).key().ok()
    }

    /// Where `point` lies in the key's orientation: more than one place if the position is symmetric.
    /// The first is the one under which Rapfi files a text.
    pub fn places_of(&self, point: Point) -> Vec<Point> {
        let mut places: Vec<_> = self.ways_to_key().filter_map(|way| way.apply(point, self.size)).collect();
        places.sort_unstable_by_key(|place| (place.y, place.x));
        places
    }

    /// The opposite: the points that lie at a place of the key's orientation.
    pub fn points_at(&self, place: Point) -> impl Iterator<Item = Point> {
        self.ways_to_key().filter_map(move |way| way.inverse().apply(place, self.size))
    }

    fn ways_to_key(&self) -> impl Iterator<Item = Symmetry> {
        let least = self.least_view();
        self.each_view().filter(move |view| view.1 == least).map(|view| view.0)
    }

    fn each_view(&self) -> impl Iterator<Item = (Symmetry, &[Stone])> {
        let count = self.stone_count();
        symmetries(self.size)
            .iter()
            .enumerate()
            .map(move |(at, &symmetry)| (symmetry, &self.views[at * count..][..count]))
    }

    fn least_view(&self) -> &[Stone] {
        self.each_view().map(|view| view.1).min_by_key(|view| view.as_flattened()).unwrap_or_default()
    }

    /// With the other side to move, and a stone more, or without it if it is there.
    fn toggled(&self, point: Point, color: Color) -> Self {
        let start = color.index() * self.counts[0];
        let own = start..start + self.counts[color.index()];
        let mut views = Vec::with_capacity(self.views.len() + Symmetry::ALL.len());
        let mut counts = self.counts;
        for (symmetry, view) in self.each_view() {
            let stone = image(symmetry, point, self.size);
            let at = start
                + view[own.clone()]
                    .partition_point(|&other| u16::from_be_bytes(other) < u16::from_be_bytes(stone));
            let is_there = at < own.end && view[at] == stone;
            views.extend_from_slice(&view[..at]);
            views.extend((!is_there).then_some(stone));
            views.extend_from_slice(&view[at + usize::from(is_there)..]);
            counts[color.index()] = if is_there { own.len() - 1 } else { own.len() + 1 };
        }
        Self { to_move: !self.to_move, counts, views, ..*self }
    }
}

/// Those that keep the board's shape, the identity first.
pub fn symmetries(size: Size) -> &'static [Symmetry] {
    const OF_A_RECTANGLE: [Symmetry; 4] =
        [Symmetry::Identity, Symmetry::Rotate180, Symmetry::FlipHorizontal, Symmetry::FlipVertical];
    if size.width() == size.height() { &Symmetry::ALL } else { &OF_A_RECTANGLE }
}

pub fn side_to_move(key: &[u8]) -> Color {
    Color::BOTH[key.len().saturating_sub(HEAD_BYTES) / 2 % 2]
}

/// Without the passes, and whatever else is off the board.
pub fn stones_of(key: &[u8], size: Size) -> impl Iterator<Item = (Point, Color)> {
    let pairs = key.get(HEAD_BYTES..).unwrap_or_default().as_chunks().0;
    let color = |at: usize| Color::BOTH[usize::from(at >= pairs.len().div_ceil(2))];
    let stones = pairs.iter().enumerate().map(move |(at, &[x, y])| (Point::new(x, y), color(at)));
    stones.filter(move |stone| size.contains(stone.0))
}

fn image(symmetry: Symmetry, point: Point, size: Size) -> Stone {
    symmetry.apply(point, size).map_or(PASS, |image| [image.x, image.y])
}
