use std::fmt;
use std::str::FromStr;

use super::{Color, GameError};

/// What wins a game. As text it is its name in small letters; any case is read.
///
/// ```
/// use fivefold::Rule;
///
/// assert_eq!("Renju".parse(), Ok(Rule::Renju));
/// assert_eq!(Rule::Caro6.to_string(), "caro6");
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rule {
    /// Five or more in a row.
    #[default]
    Freestyle,
    /// Exactly five; a longer row is legal but does not win.
    Standard,
    /// Black needs exactly five, and loses by an overline, a double four or a double three.
    Renju,
    /// Six or more, or five that opposing stones do not close at both ends.
    Caro6,
    /// Exactly five, not closed at both ends by opposing stones.
    Caro,
}

impl Rule {
    /// Every rule.
    pub const ALL: [Self; 5] = [Self::Freestyle, Self::Standard, Self::Renju, Self::Caro6, Self::Caro];

    /// The rule's number in the Gomocup protocol.
    pub const fn code(self) -> u8 {
        match self {
            Self::Freestyle => 0,
            Self::Standard => 1,
            Self::Renju => 4,
            Self::Caro6 => 8,
            Self::Caro => 9,
        }
    }

    /// The opposite of [`Rule::code`].
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| rule.code() == code)
    }

    /// Its place in [`Rule::ALL`].
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Whether an unbroken row of `length` stones wins; `closed` means opposing stones at both ends.
    pub fn row_wins(self, color: Color, length: usize, closed: bool) -> bool {
        match (self, color) {
            (Self::Freestyle, _) | (Self::Renju, Color::White) => length >= 5,
            (Self::Standard, _) | (Self::Renju, Color::Black) => length == 5,
            (Self::Caro6, _) => length > 5 || (length == 5 && !closed),
            (Self::Caro, _) => length == 5 && !closed,
        }
    }

    /// Whether some points may be forbidden to `color`.
    pub fn has_fouls(self, color: Color) -> bool {
        self == Self::Renju && color == Color::Black
    }

    const fn name(self) -> &'static str {
        match self {
            Self::Freestyle => "freestyle",
            Self::Standard => "standard",
            Self::Renju => "renju",
            Self::Caro6 => "caro6",
            Self::Caro => "caro",
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rule {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let found = Self::ALL.into_iter().find(|rule| rule.name().eq_ignore_ascii_case(text));
        found.ok_or_else(|| GameError::NotARule(text.chars().take(20).collect()))
    }
}
