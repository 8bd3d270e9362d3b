use std::fmt::Write as _;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use indicatif::ProgressBar;

use super::batch::{Answer, Format};
use super::input::{Input, Inputs};
use super::messages::note_doubtful_encoding;
use super::options::{EngineOptions, SearchOptions};
use crate::arena::workers::progress_bar;
use crate::engine::{Observer, Review, ReviewedMove};
use crate::files::{Kind, Outputs};
use crate::record::Info;
use crate::report::{diagram, json, review_page};

#[derive(clap::Args)]
#[command(
    after_help = "Limits are for each move; with none given, each gets 300ms.\n\nExamples:\n  fivefold review game.psq\n  \
    fivefold review game.sgf --time 2s --html review.html"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    search: SearchOptions,
    /// Also write a page with a board to step through and a plot of the win rate
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let check = |path| {
            Outputs::new([self.inputs.paths(), self.engine.paths()].concat()).check(path, Kind::Report)
        };
        let page = self.html.as_deref().map(check).transpose()?;
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), Duration::from_millis(300));
        self.format.answer_all(&self.inputs, self.html.as_ref().map(|_| "--html"), out, |name, input| {
            let Input { game, record } = input;
            let names = Info::PLAYERS.map(|player| record.info(player).unwrap_or_default().to_owned());
            if self.format.json || page.is_some() {
                note_doubtful_encoding(name, &record);
            }
            let mut progress = Progress(progress_bar(game.history().len()));
            let review = engine.review_with(&game, &limits, &mut progress);
            progress.0.finish_and_clear();
            let json = json::Review::new(&game, names, &review);
            if let Some(page) = &page {
                page.write(review_page::render(&game, &json)?.as_bytes())?;
            }
            Ok(Answer { text: format!("{name}: {}\n{}", diagram::status(&game), table(&review)), json })
        })
    }
}

struct Progress(ProgressBar);

impl Observer for Progress {
    fn on_move_reviewed(&mut self, _: &ReviewedMove) {
        self.0.inc(1);
    }
}

fn table(review: &Review) -> String {
    let mut text = String::new();
    for ReviewedMove { number, color, played, score, best, best_score, remark } in &review.moves {
        let percent = 100.0 * score.win_rate();
        let _ = write!(text, "{number:3}. {color} {played:<4}{percent:5.1}% {score:>6}");
        if let Some(remark) = remark {
            let best_percent = 100.0 * best_score.win_rate();
            let _ = write!(text, "  {remark}; {best} was better ({best_percent:.1}%)");
        }
        text.push('\n');
    }
    text
}
