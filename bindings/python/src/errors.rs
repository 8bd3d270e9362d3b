//! From Rust's errors to the exceptions that Python's users expect.

use std::io;
use std::path::Path;

use pyo3::exceptions::{PyOSError, PyValueError};
use pyo3::{PyErr, create_exception};

use fivefold_bindings::Error;
use fivefold_rules::GameError;

create_exception!(fivefold, IllegalMoveError, PyValueError, "The rules refuse a move.");
create_exception!(fivefold, RecordError, PyValueError, "A record cannot be read, replayed or written.");

pub fn exception(error: impl Into<Error>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    if is_illegal_move(&error) { IllegalMoveError::new_err(message) } else { PyValueError::new_err(message) }
}

fn is_illegal_move(error: &Error) -> bool {
    match error {
        Error::InMoves(_, cause) => is_illegal_move(cause),
        Error::Forbidden(..) => true,
        Error::Game(cause) => {
            matches!(cause, GameError::OffBoard(..) | GameError::Occupied(_) | GameError::GameOver(_))
        }
        Error::BadArgument(_) => false,
    }
}

pub fn record_exception(error: fivefold_records::RecordError) -> PyErr {
    RecordError::new_err(error.to_string())
}

/// An `OSError` of the usual subclass, such as `FileNotFoundError`, if the system gave the cause.
pub fn file_exception(error: anyhow::Error) -> PyErr {
    let message = format!("{error:#}");
    match (error.downcast_ref::<io::Error>(), error.downcast_ref()) {
        (Some(cause), _) | (_, Some(fivefold_records::RecordError::Io(cause))) => {
            io::Error::new(cause.kind(), message).into()
        }
        (_, Some(_)) => RecordError::new_err(message),
        _ => PyOSError::new_err(message),
    }
}

pub fn named(path: &Path, error: impl Into<anyhow::Error>) -> PyErr {
    file_exception(error.into().context(path.display().to_string()))
}
