use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::batch::{Answer, Format, print_json};
use super::book::{BookOption, note_other_board};
use super::input::Inputs;
use super::options::{EngineOptions, SearchOptions, allows_color, spinner};
use super::progress::{LiveText, Progress, catch_interrupt};
use fivefold_engine::{
    Analysis, AnalysisOptions, Guidance, Guide, Limits, Observer, PointWeight, Prediction, Variation,
    point_weights,
};
use fivefold_records::Fouls;
use fivefold_report::{book, diagram, json};
use fivefold_rules::{Game, GameError, Point, format_moves};

/// How many of the heaviest points have their threats named.
const NAMED_POINTS: usize = 5;
/// How many moves of the policy the text lists.
const LIKELIEST_MOVES: usize = 10;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, each position gets 1s.\n\nExamples:\n  fivefold analyze h8i9j7 --time 500ms --lines 3\n  \
    fivefold analyze game.sgf --ply 20 --weights\n  fivefold analyze h8i9j7 --only h7,j9\n  \
    fivefold analyze - --nodes 100000 --json < positions.txt"
)]
#[expect(clippy::struct_excessive_bools, reason = "independent switches")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    search: SearchOptions,
    /// Search until Ctrl-C, which prints the best so far
    #[arg(long, conflicts_with_all = ["time", "nodes", "depth"])]
    infinite: bool,
    /// Print the lines after each depth too, without replacing them
    #[arg(long)]
    stream: bool,
    /// How many of the best moves to show; moves that mirror each other count once [default: 1, or each of --only]
    #[arg(long, value_name = "K", value_parser = clap::value_parser!(u16).range(1..))]
    lines: Option<u16>,
    /// Search only these moves, such as h7,j9
    #[arg(long, value_name = "MOVES", value_delimiter = ',', conflicts_with = "except")]
    only: Vec<Point>,
    /// Search all moves but these
    #[arg(long, value_name = "MOVES", value_delimiter = ',')]
    except: Vec<Point>,
    /// Draw every point's threat-pattern weight as a heat map
    #[arg(long)]
    weights: bool,
    /// Also give the network's raw value and policy, which come before any search
    #[arg(long)]
    policy: bool,
    /// Choose as that level plays, from 1, with no look-ahead, to 10, full strength
    #[arg(long, default_value_t = 10, value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// Makes the choices of the levels below 10 repeat
    #[arg(long)]
    seed: Option<u64>,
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
        engine.set_level(self.level);
        if let Some(seed) = self.seed {
            engine.set_seed(seed);
        }
        let limits = if self.infinite { Limits::infinite() } else { limits };
        if !self.infinite {
            self.inputs.answer_every_line();
        }
        let book = self.book.open()?;
        self.inputs.follow(book.as_ref());
        self.format.answer_all(&self.inputs, self.infinite.then_some("--infinite"), out, |name, input| {
            let game = &input.game;
            book.iter().for_each(|book| note_other_board(name, book, game));
            let options = self.options(game)?;
            // The database must not take away a move that the user asks about.
            let is_chosen = !(self.only.is_empty() && self.except.is_empty());
            let known = if is_chosen { Guidance::default() } else { book.guidance(game) };
            let guidance = Guidance { searches_anyway: true, ..known };
            let search = |observer: &mut dyn Observer| {
                Ok(engine.analyze_guided(game, &limits, &options, &guidance, observer)?.chosen())
            };
            let analysis = self.watch(name, game, search)?;
            let known = book.as_ref().map(|book| book::Position::new(book, game));
            let weights = self.weights.then(|| point_weights(game));
            let mut text = diagram::text(game) + &lines_text(game, &analysis);
            if let Some(known) = &known {
                text += "\nIn the database:\n";
                text += &known.text();
            }
            if let Some(weights) = &weights {
                text += &weights_text(game, weights);
            }
            let prediction = self.policy.then(|| engine.predict(game)).transpose()?;
            if let Some(prediction) = &prediction {
                text += &policy_text(prediction);
            }
            let is_final = self.stream.then_some(true);
            let mut json = json::Analysis::new(game, &analysis, weights.as_deref(), is_final);
            json.book = known;
            json.network = prediction.as_ref().map(json::Prediction::new);
            Ok(Answer { text, json })
        })
    }

    fn options(&self, game: &Game) -> Result<AnalysisOptions> {
        game.ensure_ongoing()?;
        if let Some(&point) = self.except.iter().find(|&&point| !game.size().contains(point)) {
            bail!("--except: {}", GameError::OffBoard(point, game.size()));
        }
        for &point in &self.only {
            if let Err(error) = game.clone().play(point) {
                bail!("--only: {error}");
            }
            if let Some(foul) = game.foul(point) {
                bail!("--only: {point} is forbidden: {foul}");
            }
        }
        let options = AnalysisOptions::new().lines(self.lines.map_or(self.only.len(), usize::from));
        if !self.only.is_empty() {
            return Ok(options.only(self.only.iter().copied()));
        }
        let options = options.exclude(self.except.iter().copied()).merge_mirrors();
        ensure!(self.except.is_empty() || options.leaves_a_move(game), "--except leaves no move");
        Ok(options)
    }

    /// Shows each depth of `search` as the options ask.
    fn watch(
        &self,
        name: &str,
        game: &Game,
        search: impl FnOnce(&mut dyn Observer) -> Result<Analysis>,
    ) -> Result<Analysis> {
        let is_live = !self.stream && !self.format.json && io::stdout().is_terminal();
        let _spinner = (!self.stream && !is_live).then(|| spinner(name));
        let mut live = LiveText::default();
        let show = |analysis: &Analysis| match (self.stream, self.format.json) {
            (true, true) => {
                print_json(name, json::Analysis::new(game, analysis, None, Some(false)), &mut io::stdout())
            }
            (true, false) => Ok(io::stdout().write_all(lines_text(game, analysis).as_bytes())?),
            _ if is_live => Ok(live.replace(&lines_text(game, analysis))?),
            _ => Ok(()),
        };
        let is_interrupted = if self.infinite { catch_interrupt()? } else { Arc::default() };
        let mut progress = Progress { show, is_interrupted, shown: Ok(()) };
        let analysis = search(&mut progress)?;
        progress.shown?;
        live.replace("")?;
        Ok(analysis)
    }
}

fn lines_text(game: &Game, analysis: &Analysis) -> String {
    let Analysis { depth, nodes, time, lines, .. } = analysis;
    let mut text =
        format!("{}; depth {depth}, {nodes} nodes, {} ms\n", diagram::status(game), time.as_millis());
    for Variation { score, moves } in lines {
        let percent = 100.0 * score.win_rate();
        let _ = write!(text, "{:<4}{percent:5.1}% {score:>6}  {}", moves[0], format_moves(moves, " "));
        let mirrors = game.mirrors(moves[0]);
        if !mirrors.is_empty() {
            let _ = write!(text, " (likewise {})", format_moves(&mirrors, " "));
        }
        text.push('\n');
    }
    text
}

fn policy_text(Prediction { score, policy, .. }: &Prediction) -> String {
    let mut text =
        format!("\nThe network alone: {:.1}% ({score}). Its likeliest moves:\n", 100.0 * score.win_rate());
    for (point, probability) in policy.iter().take(LIKELIEST_MOVES) {
        let _ = writeln!(text, "{point:<4}{:5.1}%", 100.0 * probability);
    }
    text
}

fn weights_text(game: &Game, weights: &[PointWeight]) -> String {
    let has_color = io::stdout().is_terminal() && allows_color();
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
