//! The opening rules, each a table of steps.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use super::Area::{Anywhere, Outside, Within};
use super::OpeningError;
use super::Step::{self, Declare, Keep, Offer, Place, Swap, SwapOrAddTwo, SwapOrOfferTen};
use crate::Color::{self, Black, White};
use crate::{Rule, Size};

/// Each step falls to whoever holds that colour at the time.
pub(super) type Table = &'static [(Color, Step)];

const TARAGUCHI: Table = &[
    (Black, Place(Within(1))),
    (White, Swap),
    (White, Place(Within(3))),
    (Black, Swap),
    (Black, Place(Within(5))),
    (White, Swap),
    (White, Place(Within(7))),
    (Black, SwapOrOfferTen),
    (Black, Place(Within(9))),
    (White, Swap),
];
pub(super) const AFTER_OFFER_TEN: Table = &[(Black, Offer), (White, Keep)];

const SOOSORV: Table = &[
    (Black, Place(Within(1))),
    (Black, Place(Within(3))),
    (Black, Place(Within(5))),
    (White, Swap),
    (White, Place(Anywhere)),
    (White, Declare),
    (Black, Swap),
    (Black, Offer),
    (White, Keep),
];

const YAMAGUCHI: Table = &[
    (Black, Place(Within(1))),
    (Black, Place(Within(3))),
    (Black, Place(Within(5))),
    (Black, Declare),
    (White, Swap),
    (White, Place(Anywhere)),
    (Black, Offer),
    (White, Keep),
];

const RIF: Table = &[
    (Black, Place(Within(1))),
    (Black, Place(Within(3))),
    (Black, Place(Within(5))),
    (White, Swap),
    (White, Place(Anywhere)),
    (Black, Offer),
    (White, Keep),
];

const SWAP2: Table =
    &[(Black, Place(Anywhere)), (Black, Place(Anywhere)), (Black, Place(Anywhere)), (White, SwapOrAddTwo)];
pub(super) const AFTER_ADD_TWO: Table = &[(White, Place(Anywhere)), (White, Place(Anywhere)), (Black, Swap)];

const SWAP: Table =
    &[(Black, Place(Anywhere)), (Black, Place(Anywhere)), (Black, Place(Anywhere)), (White, Swap)];
const SWAP1: Table = &[(Black, Place(Anywhere)), (White, Swap)];
const PRO: Table = &[(Black, Place(Within(1))), (White, Place(Anywhere)), (Black, Place(Outside(5)))];
const LONG_PRO: Table = &[(Black, Place(Within(1))), (White, Place(Anywhere)), (Black, Place(Outside(7)))];

/// How a game begins. As text it is its name in small letters; any case, spaces and hyphens are read.
///
/// ```
/// use fivefold::opening::OpeningRule;
///
/// assert_eq!("Taraguchi-10".parse(), Ok(OpeningRule::Taraguchi10));
/// assert_eq!(OpeningRule::LongPro.to_string(), "longpro");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OpeningRule {
    /// A swap after each of five moves near the centre, or ten offers for the fifth.
    Taraguchi10,
    /// One of the 26 openings, a swap, move 4 with a number up to 8, a swap, and that many offers.
    Soosorv8,
    /// One of the 26 openings with a number, a swap, move 4, and that many offers.
    Yamaguchi,
    /// One of the 26 openings, a swap, move 4, and two offers.
    Rif,
    /// Three stones; the opponent picks a colour, or adds two and lets the opener pick.
    Swap2,
    /// Three stones; the opponent picks a colour.
    Swap,
    /// One stone; the opponent picks a colour.
    Swap1,
    /// Move 1 on the centre, and move 3 outside the central 5x5.
    Pro,
    /// Move 1 on the centre, and move 3 outside the central 7x7.
    LongPro,
}

impl OpeningRule {
    /// Every opening rule.
    pub const ALL: [Self; 9] = [
        Self::Taraguchi10,
        Self::Soosorv8,
        Self::Yamaguchi,
        Self::Rif,
        Self::Swap2,
        Self::Swap,
        Self::Swap1,
        Self::Pro,
        Self::LongPro,
    ];

    /// The rule that tournaments play it with.
    pub const fn usual_rule(self) -> Rule {
        match self {
            Self::Taraguchi10 | Self::Soosorv8 | Self::Yamaguchi | Self::Rif => Rule::Renju,
            Self::Swap2 | Self::Swap | Self::Pro | Self::LongPro => Rule::Standard,
            Self::Swap1 => Rule::Freestyle,
        }
    }

    /// As players write it.
    pub const fn title(self) -> &'static str {
        match self {
            Self::Taraguchi10 => "Taraguchi-10",
            Self::Soosorv8 => "Soosorv-8",
            Self::Yamaguchi => "Yamaguchi",
            Self::Rif => "RIF",
            Self::Swap2 => "Swap2",
            Self::Swap => "Swap",
            Self::Swap1 => "Swap1",
            Self::Pro => "Pro",
            Self::LongPro => "Long Pro",
        }
    }

    pub(super) const fn table(self) -> Table {
        match self {
            Self::Taraguchi10 => TARAGUCHI,
            Self::Soosorv8 => SOOSORV,
            Self::Yamaguchi => YAMAGUCHI,
            Self::Rif => RIF,
            Self::Swap2 => SWAP2,
            Self::Swap => SWAP,
            Self::Swap1 => SWAP1,
            Self::Pro => PRO,
            Self::LongPro => LONG_PRO,
        }
    }

    pub(super) const fn most_offers(self, size: Size) -> usize {
        match self {
            Self::Taraguchi10 => 10,
            Self::Soosorv8 => 8,
            // The rule sets no limit. Four stones have at most four symmetries, so this many differ for sure.
            Self::Yamaguchi => (size.area() - 4) / 4,
            Self::Rif => 2,
            Self::Swap2 | Self::Swap | Self::Swap1 | Self::Pro | Self::LongPro => 0,
        }
    }

    /// The shortest side of a board that has room for it.
    pub(super) const fn least_side(self) -> usize {
        match self {
            Self::Swap2 | Self::Swap | Self::Swap1 => Size::MIN_SIDE,
            _ => 9,
        }
    }
}

fn plain_name(text: &str) -> String {
    text.chars().take(40).filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl fmt::Display for OpeningRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&plain_name(self.title()))
    }
}

impl FromStr for OpeningRule {
    type Err = OpeningError;

    fn from_str(text: &str) -> Result<Self, OpeningError> {
        // Kept, since every game of a collection asks.
        static NAMES: LazyLock<Vec<String>> =
            LazyLock::new(|| OpeningRule::ALL.iter().map(|rule| plain_name(rule.title())).collect());

        let name = plain_name(text);
        // The Estonian name is spelled in three ways.
        let name = if matches!(name.as_str(), "soosyrv8" | "soosõrv8") { "soosorv8" } else { &name };
        let found = NAMES.iter().position(|known| known == name).map(|index| Self::ALL[index]);
        found.ok_or_else(|| OpeningError::NotAnOpeningRule(text.chars().take(20).collect()))
    }
}
