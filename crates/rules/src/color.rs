use std::ops::Not;
use std::str::FromStr;

use super::GameError;

/// A side. `!color` is its opponent.
///
/// ```
/// use fivefold::Color;
///
/// assert_eq!("black".parse(), Ok(Color::Black));
/// assert_eq!((!Color::Black).to_string(), "White");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Color {
    /// Moves first.
    Black,
    /// Moves second.
    White,
}

impl Color {
    /// Black first.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// 0 for Black.
    pub const fn index(self) -> usize {
        self as usize
    }
}

impl Not for Color {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl FromStr for Color {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let found = Self::BOTH.into_iter().find(|color| color.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| GameError::NotAColor(text.chars().take(20).collect()))
    }
}
