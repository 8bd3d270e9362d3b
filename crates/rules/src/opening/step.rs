//! What a player may have to do in an opening.

use std::fmt;

use crate::{Point, Size};

/// One step of an opening rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Step {
    /// Lay the next stone, whichever colour it has.
    Place(Area),
    /// Exchange colours, or stay.
    Swap,
    /// The same, or else lay two more stones and leave the choice to the opponent, as in Swap2.
    SwapOrAddTwo,
    /// The same, or else stay and declare ten offers, as in Taraguchi-10.
    SwapOrOfferTen,
    /// Say how many fifth moves Black must offer, from 1 to [`Opening::most_offers`](super::Opening::most_offers).
    Declare,
    /// Offer one more fifth move.
    Offer,
    /// Keep one of the offers, which becomes the fifth move.
    Keep,
}

/// Where a stone may go. A square is given by its side, and lies around [`Size::centre`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Area {
    /// The whole board.
    Anywhere,
    /// That square; a side of 1 is the centre itself.
    Within(u8),
    /// All but that square.
    Outside(u8),
}

impl Area {
    pub(super) fn contains(self, point: Point, size: Size) -> bool {
        let centre = size.centre();
        let distance = point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y));
        match self {
            Self::Anywhere => true,
            Self::Within(side) => distance <= side / 2,
            Self::Outside(side) => distance > side / 2,
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Anywhere => f.write_str("anywhere"),
            Self::Within(1) => f.write_str("on the centre"),
            Self::Within(side) => write!(f, "within the central {side}x{side}"),
            Self::Outside(side) => write!(f, "outside the central {side}x{side}"),
        }
    }
}
