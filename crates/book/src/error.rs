use super::entry::MAX_TEXT_BYTES;
use fivefold_records::RecordError;
use fivefold_rules::Rule;

/// Why a database cannot be read or changed.
#[expect(missing_docs, reason = "the messages say it")]
#[derive(Debug, thiserror::Error)]
pub enum BookError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error("not a database, or a damaged one: {0}")]
    Damaged(String),
    #[error("too large: {0}")]
    TooLarge(String),
    #[error("too large: a position holds {MAX_TEXT_BYTES} bytes of text")]
    TextTooLong,
    #[error("a database holds freestyle, standard and renju, not {0}")]
    UnsupportedRule(Rule),
    #[error("a database has no key for this position: the stones are not those of moves in turn")]
    NoKey,
    #[error(transparent)]
    Record(#[from] RecordError),
}

pub type Result<T, E = BookError> = std::result::Result<T, E>;
