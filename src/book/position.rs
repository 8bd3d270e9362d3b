//! A position's key, which is the same in every orientation and move order.

use std::cmp::Ordering;

use super::error::{BookError, Result};
use crate::game::{Color, Game, Point, Rule, Size, Symmetry};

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
    /// Each colour's stones, sorted.
    views: Vec<(Symmetry, [Vec<Stone>; 2])>,
}

impl Position {
    pub fn of(game: &Game) -> Result<Self> {
        let rule = RULES.iter().position(|&rule| rule == game.rule());
        let rule = rule.ok_or(BookError::UnsupportedRule(game.rule()))?;
        if !game.board().dead_points().is_empty() {
            return Err(BookError::NoKey);
        }
        let size = game.size();
        let stones: Vec<_> = game.stones().collect();
        let view = |symmetry| {
            let mut lists = [Vec::new(), Vec::new()];
            stones.iter().for_each(|&(point, color)| lists[color.index()].push(image(symmetry, point, size)));
            lists.iter_mut().for_each(|list| list.sort_unstable());
            (symmetry, lists)
        };
        let keeps_size = |symmetry: &Symmetry| symmetry.apply_to_size(size) == size;
        Ok(Self {
            head: [rule as u8, size.width() as u8, size.height() as u8],
            size,
            to_move: game.to_move(),
            views: Symmetry::ALL.into_iter().filter(keeps_size).map(view).collect(),
        })
    }

    pub fn key(&self) -> Result<Key> {
        self.least_key(self.to_move, None).ok_or(BookError::NoKey)
    }

    /// After a stone on an empty point.
    pub fn key_after(&self, point: Point) -> Option<Key> {
        self.least_key(!self.to_move, Some((point, self.to_move)))
    }

    /// Before the last mover's stone on `point`.
    pub fn key_before(&self, point: Point) -> Option<Key> {
        self.least_key(!self.to_move, Some((point, !self.to_move)))
    }

    /// Where `point` lies in the key's orientation: more than one place if the position is symmetric.
    /// The first is the one under which Rapfi files a text.
    pub fn places_of(&self, point: Point) -> Vec<Point> {
        let least = self.views.iter().map(|view| &view.1).min();
        let views = self.views.iter().filter(|view| Some(&view.1) == least);
        let mut places: Vec<_> = views.filter_map(|view| view.0.apply(point, self.size)).collect();
        places.sort_unstable_by_key(|place| (place.y, place.x));
        places
    }

    /// `toggled` is a stone to add, or to leave out if it is there.
    fn least_key(&self, to_move: Color, toggled: Option<(Point, Color)>) -> Option<Key> {
        let mut counts = self.views[0].1.each_ref().map(Vec::len);
        if let Some((point, color)) = toggled {
            let is_there = self.views[0].1[color.index()].contains(&[point.x, point.y]);
            counts[color.index()] = counts[color.index()] + 1 - 2 * usize::from(is_there);
        }
        // A key tells the side to move by its length, so a pass is listed like a stone.
        let passer = match counts[0] as isize - counts[1] as isize - to_move.index() as isize {
            0 => None,
            -1 => Some(Color::Black),
            1 => Some(Color::White),
            _ => return None,
        };
        let mut least: Vec<Stone> = Vec::new();
        let mut stones = Vec::with_capacity(counts[0] + counts[1] + 2);
        for (symmetry, lists) in &self.views {
            stones.clear();
            for (list, color) in lists.iter().zip(Color::BOTH) {
                let start = stones.len();
                stones.extend_from_slice(list);
                if let Some((point, _)) = toggled.filter(|toggled| toggled.1 == color) {
                    let stone = image(*symmetry, point, self.size);
                    match list.binary_search(&stone) {
                        Ok(at) => drop(stones.remove(start + at)),
                        Err(at) => stones.insert(start + at, stone),
                    }
                }
                stones.extend((passer == Some(color)).then_some(PASS));
            }
            if least.is_empty() || stones.as_flattened() < least.as_flattened() {
                least.clone_from(&stones);
            }
        }
        Some(Key([&self.head, least.as_flattened()].concat()))
    }
}

fn image(symmetry: Symmetry, point: Point, size: Size) -> Stone {
    symmetry.apply(point, size).map_or(PASS, |image| [image.x, image.y])
}
