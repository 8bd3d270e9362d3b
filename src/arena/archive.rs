//! The folder that a match saves its games in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{MatchPlan, Pair};
use crate::files::{Kind, Outputs};
use crate::game::Color;
use crate::record::{Format, GameResult, Info, Record};

pub struct Archive {
    folder: PathBuf,
    /// The seed, with `.2` and so on if an earlier match of that seed left games here.
    prefix: String,
}

impl Archive {
    /// Makes the folder if need be, and checks that it can be written.
    pub fn open(folder: &Path, seed: u64) -> Result<Self> {
        let list = || {
            fs::create_dir_all(folder)?;
            fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name())).collect::<Result<Vec<_>>>()
        };
        let names = list().with_context(|| folder.display().to_string())?;
        let is_taken = |prefix: &str| names.iter().any(|name| name.to_string_lossy().starts_with(prefix));
        let mut prefix = format!("{seed}-");
        let mut run = 1;
        while is_taken(&prefix) {
            run += 1;
            prefix = format!("{seed}.{run}-");
        }
        let archive = Self { folder: folder.to_owned(), prefix };
        Outputs::default().check(&archive.path(1), Kind::Record)?;
        Ok(archive)
    }

    /// Saves the game in which the first engine played `first`, as Piskvork saves games.
    pub fn save(&self, plan: &MatchPlan, pair: &Pair, first: Color) -> Result<()> {
        let played = &pair.games[first.index()];
        let mut record = Record::from(&played.game);
        for (player, engine) in Info::PLAYERS.into_iter().zip([first, !first]) {
            record.set_info(player, &plan.engines[engine.index()].command)?;
        }
        record.set_result(played.winner.map(GameResult::Win))?;
        record.set_move_times(played.times.iter().map(|time| time.as_millis() as i64))?;
        let output = Outputs::default().check_new(&self.path(pair.game_number(first)), Kind::Record)?;
        output.write_with(|out| Ok(record.write(Format::Psq, out).map(drop)?))
    }

    fn path(&self, number: u64) -> PathBuf {
        self.folder.join(format!("{}{number:05}.psq", self.prefix))
    }
}
