mod report;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;

use super::batch::{Answer, Format};
use super::collection::{Filters, Jobs};
use super::input::{Input, Inputs};
use super::messages::note_doubtful_encoding;
use super::options::{EngineOptions, SearchOptions};
use fivefold_arena::workers::progress_bar;
use fivefold_collections::review_from;
use fivefold_engine::{Observer, ReviewedMove};
use fivefold_files::{Kind, Output, Outputs};
use fivefold_records::{self as record, Info};
use fivefold_report::{diagram, json, review_page, review_text};

const DEFAULT_TIME: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(
    after_help = "Limits are for each search; with none given, each gets 300ms. A move takes two, or more if it has a rival.\n\nExamples:\n  fivefold review game.psq\n  \
    fivefold review game.sgf --time 2s --html review.html --sgf annotated.sgf\n  \
    fivefold review my-games/ --player ann --html report.html"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    search: SearchOptions,
    /// Begin at this move [default: the first; with a summary, the first that was not given]
    #[arg(long, value_name = "MOVE", value_parser = clap::value_parser!(u16).range(1..))]
    from: Option<u16>,
    /// End with a summary of all the games [default: with a filter, and in the text for several games]
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    jobs: Jobs,
    /// Also write a page with a board to step through and a plot of the win rate, or with the summary
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the game with the review as its comments and variations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    filters: Filters,
    #[command(flatten)]
    engine: EngineOptions,
}

struct Files {
    page: Option<Output>,
    sgf: Option<Output>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut outputs = Outputs::new([self.inputs.paths(), self.engine.paths()].concat());
        let page = self.html.as_deref().map(|path| outputs.check(path, Kind::Report)).transpose()?;
        let sgf = self.sgf.as_deref().map(|path| outputs.check(path, Kind::Record)).transpose()?;
        let files = Files { page, sgf };
        if self.ends_with_summary() {
            self.review_collection(&files, out)
        } else {
            self.review_each(&files, out)
        }
    }

    fn ends_with_summary(&self) -> bool {
        // Programs count on one line of JSON for each input, and on an answer to each line of a pipe.
        let is_for_a_person = !self.format.json || self.html.is_some();
        self.summary
            || self.filters.are_given()
            || self.jobs.are_given()
            || (is_for_a_person && self.inputs.ply.is_none() && self.inputs.are_several())
    }

    fn review_each(&self, Files { page, sgf }: &Files, out: &mut impl Write) -> Result<()> {
        let single = page.as_ref().map(|_| "--html").or(sgf.as_ref().map(|_| "--sgf"));
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), DEFAULT_TIME);
        let first = self.from.map_or(1, usize::from);
        self.format.answer_all(&self.inputs, single, out, |name, input| {
            let Input { game, mut record } = input;
            let names = Info::PLAYERS.map(|player| record.info(player).unwrap_or_default().to_owned());
            if self.format.json || single.is_some() {
                note_doubtful_encoding(name, &record);
            }
            let mut progress = Progress(progress_bar((game.history().len() + 1).saturating_sub(first)));
            let review = review_from(&mut engine, &game, first, &limits, &mut progress);
            progress.0.finish_and_clear();
            let json = json::Review::new(&game, names, &review);
            if let Some(page) = &page {
                page.write(review_page::render(&game, &json).as_bytes())?;
            }
            if let Some(sgf) = &sgf {
                review_text::annotate(&mut record, &game, &review)?;
                sgf.write_with(|out| Ok(record.write(record::Format::Sgf, out)?))?;
            }
            let heading = format!("{name}: {}\n{}\n", diagram::status(&game), review_text::rule(&game));
            Ok(Answer { text: heading + &review_text::table(&review), json })
        })
    }
}

struct Progress(ProgressBar);

impl Observer for Progress {
    fn on_move_reviewed(&mut self, _: &ReviewedMove) {
        self.0.inc(1);
    }
}
