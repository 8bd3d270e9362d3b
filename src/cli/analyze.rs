use std::fmt::Write as _;
use std::io::{IsTerminal, Write};
use std::time::Duration;

use anyhow::Result;

use super::batch::{Answer, Format};
use super::book::{BookOption, note_other_board};
use super::input::Inputs;
use super::options::{EngineOptions, SearchOptions, allows_color, spinner};
use crate::engine::{Analysis, AnalysisOptions, PointWeight, Variation, point_weights};
use crate::game::{Game, format_moves};
use crate::record::Fouls;
use crate::report::{book, diagram, json};

/// How many of the heaviest points have their threats named.
const NAMED_POINTS: usize = 5;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, each position gets 1s.\n\nExamples:\n  fivefold analyze h8i9j7 --time 500ms --lines 3\n  \
    fivefold analyze game.sgf --ply 20 --weights\n  fivefold analyze - --nodes 100000 --json < positions.txt"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    search: SearchOptions,
    /// How many of the best moves to show
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    lines: u16,
    /// Draw every point's threat-pattern weight as a heat map
    #[arg(long)]
    weights: bool,
    #[command(flatten)]
    book: BookOption,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::Stand;
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), Duration::from_secs(1));
        let options = AnalysisOptions::new().lines(self.lines.into());
        let book = self.book.open()?;
        self.format.answer_all(&self.inputs, None, out, |name, input| {
            let _spinner = spinner(name);
            let game = &input.game;
            book.iter().for_each(|book| note_other_board(name, book, game));
            let guidance = book.as_ref().map(|book| book.guidance(game)).unwrap_or_default();
            let mut analysis = engine.analyze(game, &limits, &guidance.options(options.clone()))?;
            guidance.overrule(&mut analysis);
            let known = book.as_ref().map(|book| book::Position::new(book, game));
            let weights = self.weights.then(|| point_weights(game));
            let mut text = lines_text(game, &analysis);
            if let Some(known) = &known {
                text += "\nIn the database:\n";
                text += &known.text();
            }
            if let Some(weights) = &weights {
                text += &weights_text(game, weights);
            }
            let mut json = json::Analysis::new(game, &analysis, weights.as_deref());
            json.book = known;
            Ok(Answer { text, json })
        })
    }
}

fn lines_text(game: &Game, analysis: &Analysis) -> String {
    let Analysis { depth, nodes, time, lines, .. } = analysis;
    let mut text = diagram::text(game);
    let _ =
        writeln!(text, "{}; depth {depth}, {nodes} nodes, {} ms", diagram::status(game), time.as_millis());
    for Variation { score, moves } in lines {
        let percent = 100.0 * score.win_rate();
        let _ = writeln!(text, "{:<4}{percent:5.1}% {score:>6}  {}", moves[0], format_moves(moves, " "));
    }
    text
}

fn weights_text(game: &Game, weights: &[PointWeight]) -> String {
    let has_color = std::io::stdout().is_terminal() && allows_color();
    let mut text = "\nThreat-pattern weights, 9 for the heaviest:\n".to_owned();
    text += &diagram::heat_map(game, has_color);
    for PointWeight { point, weight, makes, blocks, .. } in weights.iter().take(NAMED_POINTS) {
        let threats = match (makes.name(), blocks.name()) {
            (Some(makes), Some(blocks)) => format!("makes: {makes}; blocks: {blocks}"),
            (Some(makes), None) => format!("makes: {makes}"),
            (None, Some(blocks)) => format!("blocks: {blocks}"),
            (None, None) => "no threat yet".to_owned(),
        };
        let _ = writeln!(text, "{point:<4}{weight:6}  {threats}");
    }
    text
}
