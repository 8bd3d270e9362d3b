//! `fivefold elo`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::options::Gate;
use super::play::warn_of_repeats;
use super::standings::StandingsOptions;
use crate::batch::write_json;
use crate::messages::warn;
use fivefold_arena::Summary;
use fivefold_arena::results::{self, PairResult};
use fivefold_arena::standings::{Standings, TooManyEngines};
use fivefold_files::{self as files, Outputs};
use fivefold_records::Reader;
use fivefold_report::plain;

#[derive(clap::Args)]
pub struct Args {
    /// Files from `--results`; or games, such as a folder of Gomocup's
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Rate all the engines jointly, as is done anyway for tournaments and games
    #[arg(long)]
    ratings: bool,
    /// Print one JSON object for each setting or table, on one line
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    standings: StandingsOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let is_games = |path: &PathBuf| path.is_dir() || files::has_record_extension(path);
        let (games, results): (Vec<_>, Vec<_>) = self.inputs.iter().cloned().partition(is_games);
        let results = results::read_all(&results, &warn)?;
        ensure!(!results.is_empty() || !games.is_empty(), "the files hold no results");
        let has_names =
            results.iter().flat_map(|result| &result.setting).any(|setting| setting.first.name.is_some());
        let rates_jointly = self.ratings || self.standings.are_given() || has_names || !games.is_empty();
        if rates_jointly {
            self.print_standings(&results, &games, out)?;
        }
        let totals = results::totals(&results);
        for (setting, total) in &totals {
            let name = setting.as_ref().map_or("no setting is named".to_owned(), ToString::to_string);
            if rates_jointly {
                if setting.is_none() {
                    warn(
                        "pair-v1",
                        &format!("{} games name no engines, and are not rated", total.game_count()),
                    );
                }
            } else if self.json {
                write_json(&Summary::new(setting.as_ref(), total, None), out)?;
            } else if setting.is_none() && totals.len() == 1 {
                writeln!(out, "{}", total.tally)?;
            } else {
                writeln!(out, "{}: {}", total.tally, plain::line(&name))?;
            }
            warn_of_repeats(&name, total);
        }
        ensure!(games.is_empty() || self.gate.need.is_none(), "--need: games have no first engine");
        totals.values().try_for_each(|total| self.gate.check(total.tally.score()))
    }

    fn print_standings(&self, results: &[PairResult], games: &[PathBuf], out: &mut impl Write) -> Result<()> {
        let files = self.standings.files(&mut Outputs::new(&self.inputs))?;
        let mut standings = Standings::default();
        results.iter().try_for_each(|result| standings.add_pair(result))?;
        for input in games {
            let paths = if input.is_dir() { files::find_records(input) } else { vec![Ok(input.clone())] };
            for path in paths {
                add_games(&mut standings, &path?)?;
            }
        }
        let tables = standings.tables(self.standings.anchor.as_ref());
        ensure!(!tables.is_empty(), "there is no game between two different engines");
        self.standings
            .check_anchor(tables.iter().flat_map(|table| &table.engines).map(|engine| &*engine.name))?;
        files.write(&tables, self.json, out)
    }
}

/// A game that cannot be rated costs a warning.
fn add_games(standings: &mut Standings, path: &Path) -> Result<()> {
    // A tournament's folder holds logs and tables too.
    if !files::has_record_extension(path) {
        return Ok(());
    }
    let name = path.display().to_string();
    for record in Reader::new().file_name(path).read(File::open(path).context(name.clone())?) {
        match record.map_err(Into::into).and_then(|record| standings.add_record(&record)) {
            Err(error) if error.is::<TooManyEngines>() => return Err(error),
            Err(error) => warn(&name, &format!("skipped a game: {error:#}")),
            Ok(()) => {}
        }
    }
    Ok(())
}
