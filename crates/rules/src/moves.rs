//! A turn, and lists of points as text.

use std::fmt;
use std::str::FromStr;

use super::{GameError, Point};

/// What a side does with its turn. As text it is `h8` or `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// Puts a stone on the point.
    Place(Point),
    /// Leaves the board as it is.
    Pass,
}

impl Move {
    /// Where the stone goes, or `None` for a pass.
    pub const fn point(self) -> Option<Point> {
        match self {
            Self::Place(point) => Some(point),
            Self::Pass => None,
        }
    }
}

impl From<Point> for Move {
    fn from(point: Point) -> Self {
        Self::Place(point)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Place(point) => point.fmt(f),
            Self::Pass => f.pad("pass"),
        }
    }
}

impl FromStr for Move {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        if text.eq_ignore_ascii_case("pass") { Ok(Self::Pass) } else { text.parse().map(Self::Place) }
    }
}

/// Reads points such as `h8i9`, packed or set apart by spaces or commas.
///
/// ```
/// use fivefold::{Point, parse_moves};
///
/// assert_eq!(parse_moves("h8i9, J7")?, [Point::new(7, 7), Point::new(8, 8), Point::new(9, 6)]);
/// # Ok::<(), fivefold::GameError>(())
/// ```
///
/// # Errors
/// If a part of the text is not a point.
pub fn parse_moves(text: &str) -> Result<Vec<Point>, GameError> {
    text.split(|c: char| c.is_whitespace() || c == ',').flat_map(split_moves).map(str::parse).collect()
}

/// Cuts packed moves apart before each letter.
pub fn split_moves(mut word: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let next_letter =
            word.char_indices().skip_while(|(_, c)| c.is_alphabetic()).find(|(_, c)| c.is_alphabetic());
        let point;
        (point, word) = word.split_at(next_letter.map_or(word.len(), |(at, _)| at));
        (!point.is_empty()).then_some(point)
    })
}

/// The opposite of [`parse_moves`].
pub fn format_moves(moves: &[Point], separator: &str) -> String {
    moves.iter().map(Point::to_string).collect::<Vec<_>>().join(separator)
}
