use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};

use super::batch::{Answer, Format};
use super::collection::{Games, Loaded};
use super::convert::write_text;
use super::messages::note;
use fivefold_collections::{Exploration, Selection};
use fivefold_files::{Kind, Output, Outputs};
use fivefold_records::{self as record, Fouls};
use fivefold_report::games::{Found, count};
use fivefold_rules::{Color, Game, Rule, Size};

#[derive(clap::Args)]
#[command(
    after_help = "Each game is listed with the number that --game takes, here and in other commands.\n\nExamples:\n  \
    fivefold games renjunet.rif --position h8i9j7\n  \
    fivefold games renjunet.rif --player meritee --color white --since 2015 -o his.sgf\n  \
    fivefold show renjunet.rif --game 1207"
)]
#[command(mut_arg("json", |arg| arg.help("Print one JSON object")))]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// Only games that reach this position, in any move order and orientation: a move string or a game file
    #[arg(long, value_name = "MOVES")]
    position: Option<OsString>,
    /// List up to this many games, the latest first; all of them are counted
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    /// Write all the games found to this file, as one SGF
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let output = self.output.as_deref().map(|path| {
            let format = record::Format::from_path(path).unwrap_or(record::Format::Sgf);
            ensure!(format == record::Format::Sgf, "{}: the games are written as SGF", path.display());
            Outputs::new(self.games.paths().into_iter().chain(self.position.iter().map(PathBuf::from)))
                .check(path, Kind::Record)
        });
        let output = output.transpose()?;
        let positions = self.position.as_ref().map(|source| self.positions(source).context("--position"));
        let positions = positions.transpose()?;
        let loaded = self.games.load(None, output.is_some())?;
        let selection = loaded.select(&self.games.filter());
        let (found, board) = if let Some(positions) = &positions {
            explore(&selection, positions)
        } else {
            let size = selection.sizes().first().map(|commonest| commonest.0);
            let size = size.or(self.games.setting.size).unwrap_or_default();
            (selection.overview(size), (size, Color::Black))
        };
        if let Some(output) = &output {
            save(&loaded, &found, output)?;
        }
        if !output.is_some_and(|output| output.is_stdout()) {
            let json = Found::new(&found, board, self.limit, &loaded.numbers);
            self.format.print(&loaded.name, Ok(Answer { text: json.text(), json }), out)?;
        }
        loaded.status()
    }

    /// The position on each board that it may be meant for, the usual one first.
    fn positions(&self, source: &OsString) -> Result<Vec<Game>> {
        ensure!(source != "-", "it cannot come from standard input");
        let squares = (Size::MIN_SIDE..=Size::MAX_SIDE).filter_map(|side| Size::new(side, side).ok());
        let sizes = self
            .games
            .setting
            .size
            .map_or([Size::default()].into_iter().chain(squares).collect(), |size| vec![size]);
        let mut positions: Vec<Game> = Vec::new();
        let mut first_error = None;
        for size in sizes {
            match self.position_on(source, size) {
                Ok(position) if positions.iter().any(|known| known.size() == position.size()) => {}
                Ok(position) => positions.push(position),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        first_error.filter(|_| positions.is_empty()).map_or(Ok(positions), Err)
    }

    fn position_on(&self, source: &OsString, size: Size) -> Result<Game> {
        let mut setting = self.games.setting.clone();
        setting.game = None;
        setting.only_fills_in(None, Some(size));
        let mut found = None;
        setting.for_each(std::slice::from_ref(source), &mut |_, record| {
            ensure!(found.replace(record?).is_none(), "one position is expected, but there are more");
            Ok(())
        })?;
        let record = found.ok_or_else(|| anyhow!("there is no position"))?;
        // The stones alone are compared, and under these two rules the most rows end no game.
        let replay = |rule| record.replay(rule, None, Fouls::Stand, &mut Vec::new());
        Ok(replay(Rule::Standard).or_else(|error| replay(Rule::Caro).map_err(|_| error))?)
    }
}

/// On the board where most games reach the position. A move string does not say which it is for.
fn explore<'a>(selection: &Selection<'a>, positions: &[Game]) -> (Exploration<'a>, (Size, Color)) {
    let sizes = selection.sizes();
    let is_played = |position: &&Game| sizes.iter().any(|known| known.0 == position.size());
    let mut all: Vec<_> =
        positions.iter().filter(is_played).map(|own| (selection.explore(own), own)).collect();
    all.sort_by_key(|(found, _)| std::cmp::Reverse(found.results.games));
    let mut all = all.into_iter();
    let (found, position) = all.next().unwrap_or_else(|| (Exploration::default(), &positions[0]));
    for (other, position) in all.filter(|(other, _)| other.results.games > 0) {
        let games = count(other.results.games, "more game");
        note("--position", &format!("it is in {games} on {}; choose the board with --size", position.size()));
    }
    (found, (position.size(), position.to_move()))
}

fn save(loaded: &Loaded, found: &Exploration, output: &Output) -> Result<()> {
    ensure!(!found.games.is_empty(), "no game was found, so {} is not written", output.name().display());
    let is_file = output.is_file();
    output.write_with(|out| {
        let mut games = found.games.iter().map(|reached| reached.game);
        games.try_for_each(|game| write_text(game.source(), &loaded.sgf(game)?, is_file, out))
    })
}
