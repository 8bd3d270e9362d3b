use super::{Area, Choice, OpeningRule};
use crate::{GameError, Point};

/// Why a choice or a name was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum OpeningError {
    /// The point is off the board, or occupied.
    #[error(transparent)]
    Game(#[from] GameError),
    /// The rule's central squares do not fit the board.
    #[error("{} needs a board of at least {side}x{side}", .0.title(), side = .0.least_side())]
    BoardTooSmall(OpeningRule),
    /// The step asks for something else, which the text describes.
    #[error("{0} is not possible now: {1}")]
    NotDue(Choice, String),
    /// The stone belongs in that area.
    #[error("{0} is not {1}")]
    NotInArea(Point, Area),
    /// The point has been offered before.
    #[error("{0} is offered already")]
    OfferedTwice(Point),
    /// The first point makes the same shape as the second, which has been offered.
    #[error("{0} mirrors the offer {1}")]
    MirroredOffer(Point, Point),
    /// Ordinary play has begun.
    #[error("the opening is over")]
    Over,
    /// The stones of a record do not come from its choices.
    #[error("the game does not tell its opening under {}", .0.title())]
    Untold(OpeningRule),
    /// Nothing follows a resignation.
    #[error("the game is over: a player has resigned")]
    Resigned,
    /// The text does not name an opening rule.
    #[error("{0:?} is not taraguchi10, soosorv8, yamaguchi, rif, swap2, swap, swap1, pro or longpro")]
    NotAnOpeningRule(String),
    /// The text does not name a choice.
    #[error("{0:?} is not a point such as h8, nor swap, stay, add or a number")]
    NotAChoice(String),
}
