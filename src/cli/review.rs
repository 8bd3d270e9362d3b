use std::fmt::Write as _;
use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use super::batch::{self, Answer, Format};
use super::diagram;
use super::input::{Input, Inputs};
use super::options::{EngineOptions, SearchOptions};
use crate::arena::workers::progress_bar;
use crate::engine::{Observer, Remark, ReviewedMove};
use crate::files;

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
        self.inputs.protect_from(self.html.as_ref())?;
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), Duration::from_millis(300));
        self.format.answer_all(&self.inputs, self.html.as_ref().map(|_| "--html"), out, |name, input| {
            let bar = progress_bar(input.game.moves().len());
            let moves = engine.review_with(&input.game, &limits, &mut Progress(&bar)).moves;
            bar.finish_and_clear();
            let json = to_json(&input, &moves);
            if let Some(path) = &self.html {
                // With `<` escaped, no name can close the script that holds it.
                let page = include_str!("review.html").replace("{board}", &diagram::svg(&input.game));
                files::write(
                    path,
                    page.replace("{review}", &json.to_string().replace('<', "\\u003c")).as_bytes(),
                )?;
            }
            Ok(Answer { text: format!("{name}: {}\n{}", diagram::status(&input.game), table(&moves)), json })
        })
    }
}

struct Progress<'a>(&'a indicatif::ProgressBar);

impl Observer for Progress<'_> {
    fn on_move_reviewed(&mut self, _: &ReviewedMove) {
        self.0.inc(1);
    }
}

fn table(moves: &[ReviewedMove]) -> String {
    let mut text = String::new();
    for (judged, number) in moves.iter().zip(1..) {
        let (color, played, rate) =
            (judged.color, judged.played.to_string(), 100.0 * judged.score.win_rate());
        let _ = write!(text, "{number:3}. {color} {played:<4}{rate:5.1}% {:>6}", judged.score.to_string());
        if let Some(kind) = judged.remark {
            let _ = write!(
                text,
                "  {}; {} was better ({:.1}%)",
                kind,
                judged.best,
                100.0 * judged.best_score.win_rate()
            );
        }
        text.push('\n');
    }
    text
}

fn to_json(input: &Input, moves: &[ReviewedMove]) -> Value {
    let describe = |(judged, number): (&ReviewedMove, usize)| {
        json!({
            "number": number,
            "color": batch::color(judged.color),
            "move": judged.played.to_string(),
            "score": judged.score.to_raw(),
            "win_rate": batch::win_rate(judged.score),
            "best": judged.best.to_string(),
            "best_win_rate": batch::win_rate(judged.best_score),
            "remark": judged.remark.map(|remark| remark.to_string()),
        })
    };
    let numbered = || moves.iter().zip(1..);
    json!({
        "black": input.names[0],
        "white": input.names[1],
        "status": diagram::status(&input.game),
        "height": input.game.size().height(),
        "losing_move": numbered().find(|(judged, _)| judged.remark == Some(Remark::LosingMove)).map(describe),
        "moves": numbered().map(describe).collect::<Value>(),
    })
}
