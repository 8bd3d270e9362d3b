//! A position's canonical orientation, as the bytes that a database files it under.

use std::cmp::Ordering;

use super::error::{BookError, Result};
use fivefold_rules::{Color, Game, Move, Orientations, Point, Rule, Size};

/// By their number in a key.
pub const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// The rule, the width and the height.
pub const HEAD_BYTES: usize = 3;
const PASS: Point = Point::new(0xFF, 0xFF);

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

/// A position, from which the bytes of its key and of its neighbours' come cheaply.
pub struct Position {
    head: [u8; HEAD_BYTES],
    orientations: Orientations,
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
        let stones: Vec<_> = game.stones().collect();
        Ok(Self { head, orientations: Orientations::new(size, game.to_move(), &stones) })
    }

    /// The position that has `key`, which must be for the same rule and board as this one.
    pub fn of_key(&self, key: &Key) -> Self {
        let stones: Vec<_> = stones_of(&key.0, self.size()).collect();
        Self { head: self.head, orientations: Orientations::new(self.size(), side_to_move(&key.0), &stones) }
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    pub fn size(&self) -> Size {
        self.orientations.size()
    }

    pub fn to_move(&self) -> Color {
        self.orientations.to_move()
    }

    pub fn stone_count(&self) -> usize {
        self.orientations.given().map(<[_]>::len).iter().sum()
    }

    pub fn stones(&self) -> impl Iterator<Item = (Point, Color)> {
        let colored = self.orientations.given().into_iter().zip(Color::BOTH);
        colored.flat_map(|(points, color)| points.iter().map(move |&point| (point, color)))
    }

    pub fn stone(&self, point: Point) -> Option<Color> {
        self.stones().find(|stone| stone.0 == point).map(|stone| stone.1)
    }

    pub fn key(&self) -> Result<Key> {
        // A key tells the side to move by its length, so a pass is listed like a stone.
        let passes = match self.surplus() {
            0 => [None, None],
            -1 => [Some(PASS), None],
            1 => [None, Some(PASS)],
            _ => return Err(BookError::NoKey),
        };
        let mut bytes = Vec::with_capacity(HEAD_BYTES + 2 * (self.stone_count() + 1));
        bytes.extend(self.head);
        for (points, pass) in self.orientations.least().into_iter().zip(passes) {
            bytes.extend(points.iter().chain(&pass).flat_map(|point| [point.x, point.y]));
        }
        Ok(Key(bytes))
    }

    /// How many more stones Black has than moves in turn would give it.
    pub fn surplus(&self) -> isize {
        let [black, white] = self.orientations.given();
        black.len() as isize - white.len() as isize - self.to_move().index() as isize
    }

    /// After a pass, or a stone on an empty point.
    pub fn after(&self, turn: Move) -> Self {
        Self { head: self.head, orientations: self.orientations.toggled(turn, self.to_move()) }
    }

    /// After a stone on an empty point.
    pub fn key_after(&self, point: Point) -> Option<Key> {
        self.after(point.into()).key().ok()
    }

    /// Before the last mover's stone on `point`.
    pub fn key_before(&self, point: Point) -> Option<Key> {
        Self { head: self.head, orientations: self.orientations.toggled(point.into(), !self.to_move()) }
            .key()
            .ok()
    }

    /// Where `point` lies in the key's orientation: more than one place if the position is symmetric.
    /// The first is the one under which Rapfi files a text.
    pub fn places_of(&self, point: Point) -> Vec<Point> {
        let mut places: Vec<_> =
            self.orientations.ways_to_least().filter_map(|way| way.apply(point, self.size())).collect();
        places.sort_unstable_by_key(|place| (place.y, place.x));
        places
    }

    /// The opposite: the points that lie at a place of the key's orientation.
    pub fn points_at(&self, place: Point) -> impl Iterator<Item = Point> {
        self.orientations.ways_to_least().filter_map(move |way| way.inverse().apply(place, self.size()))
    }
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
