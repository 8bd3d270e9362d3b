use super::{Outcome, Point, Size};

/// Why a move, a position or a name was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// A side of the board is out of range.
    #[error("bad size {width}x{height}: each side must be from {} to {}", Size::MIN_SIDE, Size::MAX_SIDE)]
    BadSize {
        /// The width asked for.
        width: usize,
        /// The height asked for.
        height: usize,
    },
    /// The point is not on a board of that size.
    #[error("{0} is off the {1} board")]
    OffBoard(Point, Size),
    /// The point holds a stone.
    #[error("{0} is occupied")]
    Occupied(Point),
    /// The game has ended.
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    /// The text does not name a point.
    #[error("{0:?} is not a point such as h8")]
    NotAPoint(String),
    /// The text does not name a size.
    #[error("{0:?} is not a size such as 15 or 22x9")]
    NotASize(String),
    /// The text does not name a rule.
    #[error("{0:?} is not freestyle, standard, renju, caro or caro6")]
    NotARule(String),
    /// The text does not name a colour.
    #[error("{0:?} is not black or white")]
    NotAColor(String),
    /// The text is not a score.
    #[error("{0:?} is not a score such as 35, +M7 or -M4")]
    NotAScore(String),
}
