use std::fmt;

use super::{Outcome, Point, Size};

/// Why a move, a position or a name was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GameError {
    /// A side of the board is out of range.
    BadSize {
        /// The width asked for.
        width: usize,
        /// The height asked for.
        height: usize,
    },
    /// The point is not on a board of that size.
    OffBoard(Point, Size),
    /// The point holds a stone.
    Occupied(Point),
    /// The game has ended.
    GameOver(Outcome),
    /// The text does not name a point.
    NotAPoint(String),
    /// The text does not name a size.
    NotASize(String),
    /// The text does not name a rule.
    NotARule(String),
}

impl fmt::Display for GameError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadSize { width, height } => {
                let (min, max) = (Size::MIN_SIDE, Size::MAX_SIDE);
                write!(f, "bad size {width}x{height}: each side must be from {min} to {max}")
            }
            Self::OffBoard(point, size) => write!(f, "{point} is off the {size} board"),
            Self::Occupied(point) => write!(f, "{point} is occupied"),
            Self::GameOver(outcome) => write!(f, "the game is over: {outcome}"),
            Self::NotAPoint(text) => write!(f, "{text:?} is not a point such as h8"),
            Self::NotASize(text) => write!(f, "{text:?} is not a size such as 15 or 22x9"),
            Self::NotARule(text) => write!(f, "{text:?} is not freestyle, standard, renju, caro or caro6"),
        }
    }
}

impl std::error::Error for GameError {}
