use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;

use super::batch::{Answer, Format};
use super::input::{Input, Inputs};
use super::messages::note_doubtful_encoding;
use super::options::{EngineOptions, SearchOptions};
use fivefold_arena::workers::progress_bar;
use fivefold_engine::{Observer, ReviewedMove};
use fivefold_files::{Kind, Outputs};
use fivefold_records::{self as record, Info};
use fivefold_report::{diagram, json, review_page, review_text};

#[derive(clap::Args)]
#[command(
    after_help = "Limits are for each search; with none given, each gets 300ms. A move takes two, or more if it has a rival.\n\nExamples:\n  fivefold review game.psq\n  \
    fivefold review game.sgf --time 2s --html review.html --sgf annotated.sgf"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    search: SearchOptions,
    /// Also write a page with a board to step through and a plot of the win rate
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the game with the review as its comments and variations
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut outputs = Outputs::new([self.inputs.paths(), self.engine.paths()].concat());
        let page = self.html.as_deref().map(|path| outputs.check(path, Kind::Report)).transpose()?;
        let sgf = self.sgf.as_deref().map(|path| outputs.check(path, Kind::Record)).transpose()?;
        let single = page.as_ref().map(|_| "--html").or(sgf.as_ref().map(|_| "--sgf"));
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), Duration::from_millis(300));
        self.format.answer_all(&self.inputs, single, out, |name, input| {
            let Input { game, mut record } = input;
            let names = Info::PLAYERS.map(|player| record.info(player).unwrap_or_default().to_owned());
            if self.format.json || single.is_some() {
                note_doubtful_encoding(name, &record);
            }
            let mut progress = Progress(progress_bar(game.history().len()));
            let review = engine.review_with(&game, &limits, &mut progress);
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
