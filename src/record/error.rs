//! Why a record could not be read or written.

use std::fmt::Display;

use crate::game::GameError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum RecordError {
    #[error("{0}")]
    Syntax(String),
    #[error(transparent)]
    Game(#[from] GameError),
    #[error(transparent)]
    Format(#[from] std::fmt::Error),
    #[error("{place}: {cause}")]
    At { place: String, cause: Box<Self> },
}

pub(crate) type Result<T, E = RecordError> = std::result::Result<T, E>;

macro_rules! bail {
    ($($message:tt)*) => { return Err($crate::record::error::RecordError::Syntax(format!($($message)*))) };
}
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => { if !$condition { $crate::record::error::bail!($($message)*); } };
}
pub(crate) use {bail, ensure};

pub(crate) trait Context<T>: Sized {
    fn with_context<D: Display>(self, text: impl FnOnce() -> D) -> Result<T>;

    fn context(self, text: &str) -> Result<T> {
        self.with_context(|| text)
    }
}

impl<T> Context<T> for Option<T> {
    fn with_context<D: Display>(self, text: impl FnOnce() -> D) -> Result<T> {
        self.ok_or_else(|| RecordError::Syntax(text().to_string()))
    }
}

impl<T, E: Into<RecordError>> Context<T> for Result<T, E> {
    fn with_context<D: Display>(self, text: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|cause| RecordError::At { place: text().to_string(), cause: Box::new(cause.into()) })
    }
}
