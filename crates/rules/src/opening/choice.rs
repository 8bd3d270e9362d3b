//! A player's answer to a step.

use std::fmt;
use std::str::FromStr;

use super::OpeningError;
use crate::Point;

/// What a player does at a step. As text it is `h8`, `swap`, `stay`, `add` or a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Choice {
    /// Lays a stone there, offers it as the fifth move, or keeps that offer.
    Point(Point),
    /// Takes the other colour.
    Swap,
    /// Keeps the colour.
    Stay,
    /// Goes on to lay two more stones, in Swap2.
    AddTwo,
    /// Sets the number of offers.
    Declare(usize),
}

impl Choice {
    /// If it is one.
    pub const fn point(self) -> Option<Point> {
        match self {
            Self::Point(point) => Some(point),
            _ => None,
        }
    }
}

impl From<Point> for Choice {
    fn from(point: Point) -> Self {
        Self::Point(point)
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Point(point) => point.fmt(f),
            Self::Swap => f.pad("swap"),
            Self::Stay => f.pad("stay"),
            Self::AddTwo => f.pad("add"),
            Self::Declare(count) => f.pad(&count.to_string()),
        }
    }
}

impl FromStr for Choice {
    type Err = OpeningError;

    fn from_str(text: &str) -> Result<Self, OpeningError> {
        let is_named = |choice: &Self| choice.to_string().eq_ignore_ascii_case(text);
        [Self::Swap, Self::Stay, Self::AddTwo]
            .into_iter()
            .find(is_named)
            .or_else(|| text.parse().ok().map(Self::Declare))
            .or_else(|| text.parse().ok().map(Self::Point))
            .ok_or_else(|| OpeningError::NotAChoice(text.chars().take(20).collect()))
    }
}
