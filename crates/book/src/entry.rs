//! What is known of one position.

use super::error::{BookError, Result};
use fivefold_engine::Score;

const WIN: i32 = 30_000;
/// A value beyond this counts the plies to a five.
const LEAST_MATE: i32 = 29_500;
/// The worth of a win whose length is not known: below every mate, and above every estimate.
pub(super) const SURE: i32 = 29_000;
/// The label, the value, and the depth with the bound.
pub(super) const FIXED_BYTES: usize = 5;
pub(super) const MAX_TEXT_BYTES: usize = u16::MAX as usize - FIXED_BYTES;

/// One of the two numbers is for each side: the label for the one that has just moved, the value for the other.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// See [`Entry::letter`].
    pub label: u8,
    /// The score in the file's own scale; see [`Entry::movers_score`].
    pub value: i16,
    /// Of the search that gave the value.
    pub depth: i16,
    /// 0 for none, 1 for an upper bound, 2 for a lower one, or [`Entry::EXACT`].
    pub bound: u8,
    /// The board texts and the comment, in the file's encoding.
    pub(super) text: Vec<u8>,
}

impl Default for Entry {
    fn default() -> Self {
        Self { label: Self::UNDECIDED, value: 0, depth: 0, bound: 0, text: Vec::new() }
    }
}

impl Entry {
    const UPPER: u8 = 1;
    const LOWER: u8 = 2;
    /// Both bounds.
    pub const EXACT: u8 = Self::UPPER | Self::LOWER;
    /// The most that a file holds.
    pub const MAX_DEPTH: i16 = i16::MAX >> 2;
    const UNDECIDED: u8 = 0xFF;
    /// Rapfi saves nothing but the key of an entry with this label.
    const NULL: u8 = 0;

    /// Any of the last fields may be absent.
    pub(super) fn from_bytes(bytes: &[u8]) -> Self {
        let number =
            |at: usize| bytes.get(at..at + 2).map_or(0, |pair| i16::from_le_bytes([pair[0], pair[1]]));
        Self {
            label: bytes.first().copied().unwrap_or(0),
            value: number(1),
            depth: number(3) >> 2,
            bound: (number(3) & 3) as u8,
            text: bytes.get(FIXED_BYTES..).unwrap_or_default().to_vec(),
        }
    }

    pub(super) fn to_bytes(&self) -> Result<Vec<u8>> {
        if self.text.len() > MAX_TEXT_BYTES {
            return Err(BookError::TextTooLong);
        }
        let is_blank = self.text.is_empty() && self.value == 0 && self.bound == 0;
        let label = if self.label == Self::NULL && !is_blank { Self::UNDECIDED } else { self.label };
        let depth_and_bound = self.depth << 2 | i16::from(self.bound);
        Ok([&[label][..], &self.value.to_le_bytes(), &depth_and_bound.to_le_bytes(), &self.text].concat())
    }

    /// Whether Rapfi's next save would drop the text of the entry with these bytes.
    pub(super) fn has_unlabelled_text(bytes: &[u8]) -> bool {
        bytes.len() > FIXED_BYTES && bytes[0] == Self::NULL
    }

    /// The opposite of [`Entry::worth`].
    pub(super) fn scored(worth: i32, depth: i16) -> Self {
        let label = match worth {
            SURE.. => b'l',
            _ if worth <= -SURE => b'w',
            _ => Self::UNDECIDED,
        };
        if worth.abs() == SURE {
            return Self { label, depth, ..Self::default() };
        }
        Self { label, value: worth as i16, depth, bound: Self::EXACT, text: Vec::new() }
    }

    /// The label in small letters, if there is one.
    pub fn letter(&self) -> Option<char> {
        self.label.is_ascii_graphic().then(|| char::from(self.label.to_ascii_lowercase()))
    }

    /// The plies to the five, the move that led here included, if the label or the bound proves the value.
    pub fn mate_plies(&self) -> Option<u32> {
        let value = i32::from(self.value);
        let suits = match self.letter() {
            Some('w') => value < 0,
            Some('l') => value > 0,
            Some('d') => false,
            // "At most a win in 9" promises nothing.
            _ => self.bound & if value > 0 { Self::LOWER } else { Self::UPPER } != 0,
        };
        (suits && (LEAST_MATE + 1..=WIN).contains(&value.abs())).then(|| (WIN + 1 - value.abs()) as u32)
    }

    /// Label and value as one number on the engine's scale, for the side to move.
    pub(super) fn worth(&self) -> Option<i32> {
        let value = i32::from(self.value);
        match self.letter() {
            _ if self.mate_plies().is_some() => Some(value),
            Some('w') => Some(-SURE),
            Some('l') => Some(SURE),
            Some('d') => Some(0),
            _ => (self.bound == Self::EXACT && value.abs() < SURE).then_some(value),
        }
    }

    /// For the side that has just moved. `None` also for a win or a loss of unknown length.
    pub fn movers_score(&self) -> Option<Score> {
        self.worth().filter(|worth| worth.abs() != SURE).map(|worth| Score::from_raw(a_ply_earlier(worth)))
    }

    /// Whether the side that has just moved wins, if one side does.
    pub fn mover_wins(&self) -> Option<bool> {
        self.worth().filter(|worth| worth.abs() >= SURE).map(|worth| worth < 0)
    }

    pub(super) fn is_decided(&self) -> bool {
        self.mover_wins().is_some() || self.letter() == Some('d')
    }

    /// As Yixin-Board shows it on the move's point: `w7`, `l*`, `x` or `54%`.
    pub fn tag(&self) -> String {
        match self.label {
            b'w' | b'l' => {
                let plies = self.mate_plies().map_or_else(|| "*".to_owned(), |plies| plies.to_string());
                format!("{}{plies}", char::from(self.label))
            }
            label if label.is_ascii_graphic() => char::from(label).to_string(),
            Self::UNDECIDED if self.bound == Self::EXACT => {
                let rate = Score::Estimate(-i32::from(self.value)).win_rate();
                format!("{}%", ((100.0 * rate) as u32).min(99))
            }
            _ => String::new(),
        }
    }

    /// Takes what `other` knows better. A proof gives way only to a shorter one, and an estimate to a deeper one.
    pub(super) fn learn_from(&mut self, other: &Self) {
        let is_better = match (self.worth(), other.worth()) {
            (Some(old), Some(new)) if self.is_decided() => {
                old.signum() == new.signum() && new.abs() > old.abs()
            }
            _ if self.is_decided() => false,
            _ if other.is_decided() => true,
            _ if self.bound == 0 => other.bound != 0,
            _ => {
                other.bound != 0
                    && (other.depth, other.bound == Self::EXACT) >= (self.depth, self.bound == Self::EXACT)
            }
        };
        // A person set any label but a result.
        let is_marked = |entry: &Self| entry.letter().is_some_and(|letter| !"wld".contains(letter));
        if !is_marked(self) && (is_better || (is_marked(other) && !self.is_decided())) {
            self.label = other.label;
        }
        if is_better {
            self.value = other.value;
            self.depth = other.depth;
            self.bound = other.bound;
        }
    }
}

/// The worth for the side whose move led to a position of that worth.
pub(super) fn a_ply_earlier(worth: i32) -> i32 {
    if worth.abs() > LEAST_MATE { worth.signum() - worth } else { -worth }
}

pub(super) fn a_ply_later(worth: i32) -> i32 {
    if worth.abs() > LEAST_MATE { -worth.signum() - worth } else { -worth }
}

/// A line that a search never reached has a score that is neither an estimate nor a mate.
pub(super) fn is_real(worth: i32) -> bool {
    worth.abs() < SURE || (LEAST_MATE + 1..WIN).contains(&worth.abs())
}
