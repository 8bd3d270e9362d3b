//! The folder that a match saves its games in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{MatchPlan, Pair};
use fivefold_files::{Kind, Outputs};
use fivefold_records::{Format, GameResult, Info, Node, Record};
use fivefold_rules::Color;

pub struct Archive {
    folder: PathBuf,
    /// The seed, with `.2` and so on if an earlier match of that seed left games here.
    prefix: String,
    format: Format,
}

impl Archive {
    /// Makes the folder if need be, and checks that it can be written.
    pub fn open(folder: &Path, plan: &MatchPlan) -> Result<Self> {
        let seed = plan.seed;
        // Piskvork's files have no room for swaps and offers, nor for a tournament's scores and endings.
        let format = if plan.opening_rule.is_some() || plan.engines[0].name.is_some() {
            Format::Sgf
        } else {
            Format::Psq
        };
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
        let archive = Self { folder: folder.to_owned(), prefix, format };
        Outputs::default().check(&archive.path(1), Kind::Record)?;
        Ok(archive)
    }

    /// Saves the game in which the first engine began as `first`.
    pub fn save(&self, plan: &MatchPlan, pair: &Pair, first: Color) -> Result<()> {
        let played = &pair.games[first.index()];
        let mut record = Record::of_live_game(&played.live)?;
        for (player, engine) in Info::PLAYERS.into_iter().zip([played.first(), !played.first()]) {
            record.set_info(player, plan.engines[engine.index()].name())?;
        }
        record.set_result(Some(played.winner.map_or(GameResult::Draw, GameResult::Win)))?;
        record.set_move_times(played.moves.iter().map(|report| report.time.as_millis() as i64))?;
        if self.format == Format::Sgf {
            record.set_comment(record.root().id(), &played.ending())?;
            let nodes: Vec<_> =
                record.main_line().filter(|node| node.turn().is_some()).map(Node::id).collect();
            for (node, report) in
                nodes.into_iter().zip(&played.moves).filter(|(_, report)| !report.time.is_zero())
            {
                let score = report.score.as_ref().map(|score| format!("score {}, ", score.text));
                record.set_comment(
                    node,
                    &format!("{}{} ms", score.unwrap_or_default(), report.time.as_millis()),
                )?;
            }
        }
        let output = Outputs::default().check_new(&self.path(pair.game_number(first)), Kind::Record)?;
        output.write_with(|out| Ok(record.write(self.format, out).map(drop)?))
    }

    fn path(&self, number: u64) -> PathBuf {
        let extension = if self.format == Format::Sgf { "sgf" } else { "psq" };
        self.folder.join(format!("{}{number:05}.{extension}", self.prefix))
    }
}
