//! Why a record could not be read, replayed or written.

use std::fmt::Display;

use fivefold_rules::GameError;

/// Why a record could not be read, replayed or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The source or the destination failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The content is of no known format.
    #[error("not a game record: {0}")]
    NotARecord(String),
    /// The format is known, but the content breaks it.
    #[error("{0}")]
    Malformed(String),
    /// The record names a rule that is not known. [`Reader::rule`](super::Reader::rule) overrules it.
    #[error("the rule {0:?} is not known")]
    UnknownRule(String),
    /// The label names no encoding.
    #[error("{0:?} is not an encoding such as utf-8, gbk, shift_jis or windows-1251")]
    UnknownEncoding(String),
    /// The rules refuse a move.
    #[error("move {number}: {cause}")]
    IllegalMove {
        /// Counted from 1, passes included.
        number: usize,
        /// Why it is refused.
        cause: GameError,
    },
    /// The content is past a limit.
    #[error("too large: {0}")]
    TooLarge(String),
    /// The format has no way to give this game.
    #[error("{0}")]
    Unwritable(String),
}

pub type Result<T, E = RecordError> = std::result::Result<T, E>;

macro_rules! malformed {
    ($($message:tt)*) => { $crate::RecordError::Malformed(format!($($message)*)) };
}
pub(crate) use malformed;

impl RecordError {
    /// Says where in the file the fault lies.
    pub fn at(self, place: impl Display) -> Self {
        match self {
            Self::Malformed(cause) => malformed!("{place}: {cause}"),
            other => other,
        }
    }

    pub(super) fn past_limit(limit: usize, what: &str) -> Self {
        match limit / 1_000_000 {
            0 => Self::TooLarge(format!("the limit is {limit} {what}")),
            millions => Self::TooLarge(format!("the limit is {millions} million {what}")),
        }
    }
}

/// The start of `text`, quoted for an error.
pub(super) fn excerpt(text: &str) -> String {
    format!("{:?}", text.chars().take(24).collect::<String>())
}
