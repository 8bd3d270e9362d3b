use std::collections::HashSet;
use std::io::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::batch::{Answer, Format};
use super::collection::{Games, Jobs};
use super::convert::write_text;
use super::messages::{note, warn};
use super::options::EngineOptions;
use fivefold_collections::{CollectedGame, Puzzle, PuzzleFinder};
use fivefold_files::{Kind, Output, Outputs};
use fivefold_records as record;
use fivefold_report::games::{Heading, count};
use fivefold_report::puzzle;

#[derive(clap::Args)]
#[command(
    after_help = "The puzzles that were missed come first. Ctrl-C keeps those found so far.\n\nExamples:\n  \
    fivefold puzzles my-games/ --player ann -o mine.sgf\n  fivefold verify mine.sgf\n  fivefold web mine.sgf"
)]
#[command(mut_arg("json", |arg| arg.help("Print one JSON object for each puzzle, on one line")))]
pub struct Args {
    #[command(flatten)]
    games: Games,
    /// Write the puzzles to this file as one SGF, and list them [default: the SGF goes to stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Only positions in which the move was missed
    #[arg(long)]
    missed: bool,
    /// Stop once this many are found
    #[arg(long, value_name = "N", value_parser = super::options::count())]
    limit: Option<u64>,
    /// The fewest moves that the winner needs, the five included
    #[arg(long, value_name = "N", default_value_t = *PuzzleFinder::default().lengths.start())]
    min_length: u32,
    /// The most
    #[arg(long, value_name = "N", default_value_t = *PuzzleFinder::default().lengths.end())]
    max_length: u32,
    /// Positions for the longest search, which lists a puzzle's winning moves; the results repeat exactly
    #[arg(long, value_name = "N", default_value_t = PuzzleFinder::default().nodes,
        value_parser = clap::value_parser!(u64).range(10_000..))]
    nodes: u64,
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        ensure!(self.min_length <= self.max_length, "--min-length is more than --max-length");
        let mut outputs = Outputs::new([self.games.paths(), self.engine.paths()].concat());
        let output = self.output.as_deref().map(|path| outputs.check(path, Kind::Proof)).transpose()?;
        let new_engine = self.engine.factory()?;
        let loaded = self.games.load(None, false)?;
        let selection = loaded.select(&self.games.filter());
        ensure!(!selection.is_empty(), "no game passes the filters");
        loaded.note_unstated_rules(&selection);

        let finder = PuzzleFinder {
            nodes: self.nodes,
            lengths: self.min_length..=self.max_length,
            missed_only: self.missed,
        };
        let limit = self.limit.map_or(usize::MAX, |limit| limit as usize);
        let mut puzzles: Vec<(Puzzle, CollectedGame)> = Vec::new();
        let mut positions = HashSet::new();
        let mut searched = 0;
        let ending = self.jobs.run(
            &selection.games_with_sides().collect::<Vec<_>>(),
            (&new_engine, 1),
            |engine, &(game, sides), should_stop| {
                game.game().map(|played| finder.find(engine, &played, game.given_moves(), sides, should_stop))
            },
            |&(game, _), found| {
                searched += 1;
                let found = found.inspect_err(|error| warn(game.source(), &format!("skipped: {error}")));
                let mut found = found.unwrap_or_default();
                found.sort_by_key(|puzzle| !puzzle.is_missed());
                found
                    .retain(|puzzle| positions.insert((puzzle.position.canonical_key(), puzzle.is_missed())));
                puzzles.extend(found.into_iter().map(|puzzle| (puzzle, game)));
                Ok(if puzzles.len() < limit { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
            },
        )?;
        // A position that was found in one game and missed in another stays as the miss.
        puzzles.sort_by_key(|(puzzle, _)| !puzzle.is_missed());
        let mut kept = HashSet::new();
        puzzles.retain(|(puzzle, _)| kept.insert(puzzle.position.canonical_key()));
        puzzles.truncate(limit);

        let missed = puzzles.iter().filter(|(puzzle, _)| puzzle.is_missed()).count();
        let total = format!(
            "{} from {}, {missed} of them missed",
            count(puzzles.len(), "puzzle"),
            count(searched, "game")
        );
        note(&loaded.name, &total);
        match &output {
            Some(output) if puzzles.is_empty() => {
                warn(&output.name().display().to_string(), "nothing is written")
            }
            Some(output) => output.write_with(|out| write_all(&puzzles, Some(output), out))?,
            None if self.format.json => {}
            None => write_all(&puzzles, None, out)?,
        }
        if self.format.json || output.as_ref().is_some_and(|output| !output.is_stdout()) {
            for (number, (puzzle, game)) in (1..).zip(&puzzles) {
                let Some(answer) = &puzzle.answer else { continue };
                let json = puzzle::Json::new(puzzle, answer, Heading::new(*game, &loaded.numbers));
                self.format.print(
                    game.source(),
                    Ok(Answer { text: format!("{number}. {}", json.text()), json }),
                    out,
                )?;
            }
        }
        ending.pass_on()?;
        loaded.status()
    }
}

fn write_all(
    puzzles: &[(Puzzle, CollectedGame)],
    output: Option<&Output>,
    out: &mut dyn Write,
) -> Result<()> {
    puzzles.iter().try_for_each(|(puzzle, game)| {
        let mut sgf = Vec::new();
        puzzle.to_record(Some(*game))?.write(record::Format::Sgf, &mut sgf)?;
        write_text(game.source(), str::from_utf8(&sgf)?, output.is_some_and(Output::is_file), out)
    })
}
