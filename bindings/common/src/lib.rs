//! What the Python and JavaScript packages share, so that they take the same arguments and give the same answers.
//!
//! Numbers arrive as floats, which both languages have. Answers leave as the JSON that the commands print.

mod arguments;
pub mod game;
pub mod search;

pub use arguments::{Effort, Settings, whole};
use fivefold_rules::{Foul, GameError, Point};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Game(#[from] GameError),
    #[error("{0} is forbidden: {1}")]
    Forbidden(Point, Foul),
    #[error("move {0}: {1}")]
    InMoves(usize, Box<Self>),
    #[error("{0}")]
    BadArgument(String),
}

pub type Result<T> = std::result::Result<T, Error>;

fn to_json(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value).expect("every key is text")
}
