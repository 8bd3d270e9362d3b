//! The formats that a game can be saved in.

use std::path::Path;

use anyhow::Result;

use crate::game::{Game, Outcome};
use crate::record::{Record, sgf, to_psq};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum RecordForm {
    /// A move string such as h8i9j7
    Moves,
    /// Piskvork's format
    Psq,
    /// The only one that holds composed positions
    Sgf,
}

impl RecordForm {
    pub fn of(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }

    pub fn write(self, game: &Game, names: [String; 2]) -> Result<String> {
        let record = Record::of(game, names);
        Ok(match self {
            Self::Moves => record.to_move_string()?,
            Self::Psq => to_psq(&record, &[], game.outcome().and_then(Outcome::winner))?,
            Self::Sgf => sgf::write(&record),
        })
    }
}
