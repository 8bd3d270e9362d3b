//! The requests that run the engine.

use std::time::Duration;

use anyhow::{Result, bail, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::message::{self, Request, Text, texts};
use super::opening::Start;
use super::position::{FOULS, Located, game_of};
use super::{Extras, Listener, puzzles, solving};
use fivefold_core::clock::Instant;
use fivefold_engine::bench;
use fivefold_engine::{Analysis, AnalysisOptions, Engine, Limits, Observer, ReviewedMove};
use fivefold_report::json;
use fivefold_rules::{Color, Game, LiveGame, Point};

/// The first depths come faster than anyone reads.
const REPORT_INTERVAL: Duration = Duration::from_millis(60);
/// For each point of the graph that no longer search has given.
const RATING_NODES: u64 = 5000;

#[derive(Deserialize)]
struct Effort {
    seed: u64,
    ms: Option<u64>,
    nodes: Option<u64>,
    level: Option<u8>,
    lines: Option<usize>,
}

impl Effort {
    fn limits(&self) -> Limits {
        let limits =
            self.ms.map_or(Limits::infinite(), |ms| Limits::new().move_time(Duration::from_millis(ms)));
        self.nodes.into_iter().fold(limits, Limits::nodes)
    }
}

/// Reports any progress, and then one result or error.
pub fn run(message: &[u8], engine: &mut Engine, extras: &Extras, listener: &dyn Listener) {
    let outcome = dispatch(Request::new(message), engine, extras, listener);
    listener.report(&message::or_error(outcome.map(message::result)));
}

fn dispatch(
    request: Request,
    engine: &mut Engine,
    extras: &Extras,
    listener: &dyn Listener,
) -> Result<Value> {
    let effort: Effort = request.keys()?;
    let limits = effort.limits();
    engine.set_seed(effort.seed);
    engine.set_level(effort.level.unwrap_or(Engine::MAX_LEVEL));
    let mut decide = |live: &LiveGame| {
        // A hint has no level, and is always the best move.
        let options = AnalysisOptions::new().varied(effort.level.is_some());
        let should_stop = &mut || listener.should_stop();
        let decision =
            engine.decide(live, &limits.clone().for_play(), &options, &extras.book, should_stop)?;
        Ok(json!(texts(decision.choices())))
    };
    match request.name()?.as_str() {
        "analyze" => analyze(request, engine, &effort, listener),
        "rate" => rate(request, engine, listener),
        "review" => review(request, engine, &limits, listener),
        "solve" => solving::solve(request, engine, listener),
        "attempt" => puzzles::attempt(request, engine, listener),
        "move" => decide(&game_of(request)?.into()),
        "advise" => decide(&request.keys::<Start>()?.live_game()?),
        "bench" => bench(request),
        other => bail!("{other:?} is not a search"),
    }
}

fn analysis_json(game: &Game, analysis: &Analysis) -> Value {
    let mut value = json!(json::Analysis::new(game, analysis, None, None));
    value["refuted"] = json!(texts(&analysis.refuted));
    value
}

struct DepthReporter<'a> {
    game: &'a Game,
    listener: &'a dyn Listener,
    unreported: Option<Analysis>,
    last_report: Option<Instant>,
}

impl DepthReporter<'_> {
    fn report_if_due(&mut self) {
        let is_due = |_: &mut _| self.last_report.is_none_or(|last| last.elapsed() >= REPORT_INTERVAL);
        if let Some(analysis) = self.unreported.take_if(is_due) {
            self.listener.report(&message::progress(analysis_json(self.game, &analysis)));
            self.last_report = Some(Instant::now());
        }
    }
}

impl Observer for DepthReporter<'_> {
    fn should_stop(&mut self) -> bool {
        self.report_if_due();
        self.listener.should_stop()
    }

    fn on_progress(&mut self, analysis: &Analysis) {
        self.unreported = Some(analysis.clone());
        self.report_if_due();
    }
}

fn analyze(request: Request, engine: &mut Engine, effort: &Effort, listener: &dyn Listener) -> Result<Value> {
    #[derive(Deserialize)]
    struct Chosen {
        only: Option<Vec<Text<Point>>>,
        #[serde(default)]
        except: Vec<Text<Point>>,
    }
    let Chosen { only, except } = request.keys()?;
    let game = &game_of(request)?;
    let options =
        AnalysisOptions::new().lines(effort.lines.unwrap_or(1)).exclude(except.iter().map(|point| point.0));
    let options = match only {
        Some(only) => options.only(only.iter().map(|point| point.0)),
        None => options.merge_mirrors(),
    };
    ensure!(except.is_empty() || options.leaves_a_move(game), "no move is left to analyse");
    let mut reporter = DepthReporter { game, listener, unreported: None, last_report: None };
    Ok(analysis_json(game, &engine.analyze_with(game, &effort.limits(), &options, &mut reporter)?))
}

/// Black's win rate at some places of a line, the last first so that each search knows what followed.
fn rate(request: Request, engine: &mut Engine, listener: &dyn Listener) -> Result<Value> {
    #[derive(Deserialize)]
    struct Places {
        places: Vec<usize>,
    }
    let Places { places } = request.keys()?;
    let limits = Limits::new().nodes(RATING_NODES).reuse_table();
    request.keys::<Located>()?.with_node(|record, _| {
        for &at in places.iter().rev() {
            let Some(Ok(game)) = record.main_line().nth(at).map(|node| node.replayed(FOULS)) else {
                continue;
            };
            let for_black = |color, rate: f32| if color == Color::Black { rate } else { 1.0 - rate };
            let rate = match game.outcome() {
                Some(outcome) => outcome.winner().map_or(0.5, |winner| for_black(winner, 1.0)),
                None => for_black(game.to_move(), engine.think(&game, &limits)?.score.win_rate()),
            };
            listener.report(&message::progress(json!({"at": at, "rate": rate})));
            if listener.should_stop() {
                break;
            }
        }
        Ok(json!({}))
    })
}

struct MoveReporter<'a> {
    listener: &'a dyn Listener,
    /// The place on the line of each turn of the game.
    places: Vec<usize>,
}

impl MoveReporter<'_> {
    fn placed(&self, reviewed: &ReviewedMove) -> Value {
        json!({"at": self.places[reviewed.number - 1], "reviewed": json::ReviewedMove::new(reviewed)})
    }
}

impl Observer for MoveReporter<'_> {
    fn should_stop(&mut self) -> bool {
        self.listener.should_stop()
    }

    fn on_move_reviewed(&mut self, reviewed: &ReviewedMove) {
        self.listener.report(&message::progress(self.placed(reviewed)));
    }
}

fn review(request: Request, engine: &mut Engine, limits: &Limits, listener: &dyn Listener) -> Result<Value> {
    request.keys::<Located>()?.with_node(|record, end| {
        let game = end.replayed(FOULS)?;
        let line: Vec<_> = record.main_line().collect();
        // Stones that are set up start the game afresh.
        let start = line.iter().rposition(|node| node.setup().next().is_some()).unwrap_or(0);
        let places = (start..line.len()).filter(|&at| line[at].turn().is_some()).collect::<Vec<_>>();
        ensure!(places.len() >= game.history().len(), "a review runs to the end of its line");
        let mut reporter = MoveReporter { listener, places };
        let review = engine.review_with(&game, limits, &mut reporter);
        Ok(review.moves.iter().map(|reviewed| reporter.placed(reviewed)).collect())
    })
}

/// As `fivefold bench`, to hold the two hosts to the same results.
fn bench(request: Request) -> Result<Value> {
    #[derive(Deserialize)]
    struct Bench {
        depth: Option<u32>,
    }
    let totals = bench::run(request.keys::<Bench>()?.depth.unwrap_or(bench::DEPTH), Engine::new())?;
    let signature = format!("{:08x}", totals.signature);
    Ok(json!({"nodes": totals.nodes, "seconds": totals.time.as_secs_f64(), "signature": signature}))
}
