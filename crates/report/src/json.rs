//! The shapes of `--json`. A key that has been released stays for ever; new ones may join it.

use std::time::Duration;

use serde::Serialize;

use super::diagram;
use fivefold_engine::{self as engine, Optimality, PointWeight, Remark, Score, Verdict};
use fivefold_records as record;
use fivefold_records::proof::Proof;
use fivefold_rules::opening::OpeningName;
use fivefold_rules::{Color, Foul, Game, Outcome, Point};

/// One line of output: the name of an input, then the keys of its answer, or else `error` or `comment`.
#[derive(Serialize)]
pub struct Reply<'a, T> {
    pub input: &'a str,
    #[serde(flatten)]
    pub answer: T,
}

#[derive(Serialize)]
pub struct Analysis {
    #[serde(flatten)]
    best: Variation,
    depth: u32,
    nodes: u64,
    time_ms: f64,
    to_move: &'static str,
    lines: Vec<Variation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    weights: Option<Vec<Weight>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<super::book::Position>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<Prediction>,
    /// In a stream of depths: whether this is the last line for its input.
    #[serde(rename = "final", skip_serializing_if = "Option::is_none")]
    is_final: Option<bool>,
}

impl Analysis {
    pub fn new(
        game: &Game,
        analysis: &engine::Analysis,
        weights: Option<&[PointWeight]>,
        is_final: Option<bool>,
    ) -> Self {
        Self {
            best: Variation::new(game, &analysis.lines[0]),
            depth: analysis.depth,
            nodes: analysis.nodes,
            time_ms: milliseconds(analysis.time),
            to_move: color_name(game.to_move()),
            lines: analysis.lines.iter().map(|line| Variation::new(game, line)).collect(),
            is_final,
            weights: weights.map(|weights| weights.iter().map(Weight::new).collect()),
            book: None,
            network: None,
        }
    }
}

#[derive(Serialize)]
struct Variation {
    r#move: String,
    #[serde(flatten)]
    rating: Rating,
    pv: Vec<String>,
    mirrors: Vec<String>,
}

impl Variation {
    fn new(game: &Game, line: &engine::Variation) -> Self {
        Self {
            r#move: line.moves[0].to_string(),
            rating: Rating::new(line.score),
            pv: point_names(&line.moves),
            mirrors: point_names(&game.mirrors(line.moves[0])),
        }
    }
}

/// A score, in its three forms.
#[derive(Serialize)]
pub struct Rating {
    score: i32,
    mate: Option<i64>,
    win_rate: f64,
}

impl Rating {
    pub fn new(score: Score) -> Self {
        let mate = match score {
            Score::Win(plies) => Some(i64::from(plies)),
            Score::Loss(plies) => Some(-i64::from(plies)),
            Score::Estimate(_) => None,
        };
        Self { score: score.to_raw(), mate, win_rate: win_rate(score) }
    }
}

/// What the network says without a search.
#[derive(Serialize)]
pub struct Prediction {
    #[serde(flatten)]
    rating: Rating,
    policy: Policy,
}

impl Prediction {
    pub fn new(prediction: &engine::Prediction) -> Self {
        Self { rating: Rating::new(prediction.score), policy: Policy::new(&prediction.policy) }
    }
}

/// An object from each move to its probability.
#[derive(Serialize)]
pub struct Policy(serde_json::Map<String, serde_json::Value>);

impl Policy {
    /// The shares of a move that stands twice add up.
    pub fn new(moves: &[(Point, f32)]) -> Self {
        let entry = |&(point, _): &(Point, f32)| {
            let total: f32 = moves.iter().filter(|other| other.0 == point).map(|other| other.1).sum();
            (point.to_string(), ((f64::from(total) * 1e5).round() / 1e5).into())
        };
        Self(moves.iter().map(entry).collect())
    }
}

#[derive(Serialize)]
#[expect(clippy::struct_field_names, reason = "released keys")]
struct Weight {
    r#move: String,
    weight: i32,
    makes: Option<&'static str>,
    blocks: Option<&'static str>,
}

impl Weight {
    fn new(weighed: &PointWeight) -> Self {
        Self {
            r#move: weighed.point.to_string(),
            weight: weighed.weight,
            makes: weighed.makes.name(),
            blocks: weighed.blocks.name(),
        }
    }
}

/// What `solve` says.
#[derive(Serialize)]
#[serde(untagged)]
pub enum Solved {
    One(Solution),
    Wins {
        verdict: String,
        wins: Vec<String>,
        #[serde(flatten)]
        list: ListDetails,
    },
    Defences {
        own: Forced,
        threat: Forced,
        defences: Vec<String>,
        #[serde(flatten)]
        list: ListDetails,
    },
}

#[derive(Serialize)]
pub struct Forced {
    verdict: String,
    line: Vec<String>,
}

impl Forced {
    fn new(solution: &engine::Solution) -> Self {
        Self { verdict: solution.verdict.to_string(), line: point_names(&solution.line) }
    }
}

#[derive(Serialize)]
pub struct ListDetails {
    undecided: Vec<String>,
    time_ms: f64,
    to_move: &'static str,
    nodes: u64,
}

impl Solved {
    pub fn wins(game: &Game, wins: &engine::MoveList) -> Self {
        let verdict = match (&wins.moves[..], &wins.undecided[..]) {
            ([], []) => Verdict::NoWin,
            ([], _) => Verdict::Unknown,
            _ => Verdict::Win,
        };
        Self::Wins {
            verdict: verdict.to_string(),
            wins: point_names(&wins.moves),
            list: ListDetails::new(game, wins),
        }
    }

    pub fn defences(game: &Game, defences: &engine::Defences) -> Self {
        let engine::Defences { own, threat, list, .. } = defences;
        Self::Defences {
            own: Forced::new(own),
            threat: Forced::new(threat),
            defences: point_names(&list.moves),
            list: ListDetails::new(game, list),
        }
    }
}

impl ListDetails {
    fn new(game: &Game, list: &engine::MoveList) -> Self {
        Self {
            undecided: point_names(&list.undecided),
            time_ms: milliseconds(list.time),
            to_move: color_name(game.to_move()),
            nodes: list.nodes,
        }
    }
}

#[derive(Serialize)]
pub struct Solution {
    verdict: String,
    line: Vec<String>,
    time_ms: f64,
    to_move: &'static str,
    nodes: u64,
    #[serde(flatten)]
    length: Option<Length>,
    #[serde(flatten)]
    proof_file: Option<ProofFile>,
}

/// Present if the shortest win was asked for.
#[derive(Serialize)]
struct Length {
    moves: Option<u32>,
    shortest: Option<&'static str>,
}

impl Length {
    fn new(win: &engine::ShortestWin) -> Self {
        let optimality = match win.optimality {
            Optimality::Unproven => "unproven",
            Optimality::AmongThreats => "among threats",
            Optimality::Proven => "proven",
        };
        Self { moves: win.moves, shortest: (win.solution.verdict == Verdict::Win).then_some(optimality) }
    }
}

/// Present if a proof was asked for.
#[derive(Serialize)]
pub struct ProofFile {
    /// Its name, if it was written.
    pub proof: Option<String>,
}

impl Solution {
    pub fn new(
        game: &Game,
        solution: &engine::Solution,
        shortest: Option<&engine::ShortestWin>,
        proof_file: Option<ProofFile>,
    ) -> Self {
        Self {
            verdict: solution.verdict.to_string(),
            line: point_names(&solution.line),
            time_ms: milliseconds(solution.time),
            to_move: color_name(game.to_move()),
            nodes: solution.nodes,
            length: shortest.map(Length::new),
            proof_file,
        }
    }
}

/// Of a proof that holds; a flawed one is an `error`.
#[derive(Serialize)]
pub struct Verification {
    valid: bool,
    winner: &'static str,
    r#move: String,
    rule: String,
    defences: u64,
}

impl Verification {
    pub fn new(game: &Game, proof: &Proof, defences: u64) -> Self {
        Self {
            valid: true,
            winner: color_name(game.to_move()),
            r#move: proof.first_move().to_string(),
            rule: game.rule().to_string(),
            defences,
        }
    }
}

/// What `judge` says.
#[derive(Serialize)]
pub struct GameResult {
    /// What the board says.
    pub result: &'static str,
    /// What the file says.
    pub recorded: Option<&'static str>,
    reason: Option<&'static str>,
    pub moves: usize,
    row: Vec<String>,
    pub forbidden: Vec<String>,
    to_move: Option<&'static str>,
    rule: String,
    size: String,
    opening: Option<String>,
    black: Option<String>,
    white: Option<String>,
    legal: Vec<String>,
}

impl GameResult {
    /// `game` is the main line of `record`, or its start.
    pub fn new(game: &Game, record: &record::Record) -> Self {
        let name = |player| record.info(player).filter(|name| !name.is_empty()).map(str::to_owned);
        let [black, white] = record::Info::PLAYERS.map(name);
        let outcome = game.outcome();
        Self {
            result: outcome.map_or("ongoing", |outcome| outcome.winner().map_or("draw", color_name)),
            recorded: record.result().map(result_name),
            reason: outcome.map(reason),
            moves: game.history().len(),
            row: if let Some(Outcome::Row(_, row)) = outcome { point_names(row) } else { Vec::new() },
            forbidden: point_names(&game.forbidden_points()),
            to_move: outcome.is_none().then(|| color_name(game.to_move())),
            rule: game.rule().to_string(),
            size: game.size().to_string(),
            opening: OpeningName::of(game).map(|name| name.to_string()),
            black,
            white,
            legal: point_names(&game.legal_points()),
        }
    }
}

pub fn result_name(result: record::GameResult) -> &'static str {
    match result {
        record::GameResult::Win(winner) => color_name(winner),
        record::GameResult::Draw => "draw",
    }
}

pub fn reason(outcome: &Outcome) -> &'static str {
    match outcome {
        Outcome::Row(..) => "five",
        Outcome::Foul(_, Foul::Overline) => "overline",
        Outcome::Foul(_, Foul::DoubleFour) => "double four",
        Outcome::Foul(_, Foul::DoubleThree) => "double three",
        Outcome::FullBoard => "full board",
        Outcome::BothPassed => "both passed",
    }
}

#[derive(Serialize)]
pub struct Review {
    black: String,
    white: String,
    status: String,
    height: usize,
    rule: String,
    size: String,
    losing_move: Option<ReviewedMove>,
    moves: Vec<ReviewedMove>,
}

impl Review {
    pub fn new(game: &Game, names: [String; 2], review: &engine::Review) -> Self {
        let [black, white] = names;
        let losing_move = review.moves.iter().find(|reviewed| reviewed.remark == Some(Remark::LosingMove));
        Self {
            black,
            white,
            status: diagram::status(game),
            height: game.size().height(),
            rule: game.rule().to_string(),
            size: game.size().to_string(),
            losing_move: losing_move.map(ReviewedMove::new),
            moves: review.moves.iter().map(ReviewedMove::new).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct ReviewedMove {
    number: usize,
    color: &'static str,
    r#move: String,
    score: i32,
    win_rate: f64,
    best: String,
    best_win_rate: f64,
    remark: Option<String>,
    explanation: Option<String>,
    best_line: Vec<String>,
    refutation: Vec<String>,
}

impl ReviewedMove {
    pub fn new(reviewed: &engine::ReviewedMove) -> Self {
        Self {
            number: reviewed.number,
            color: color_name(reviewed.color),
            r#move: reviewed.played.to_string(),
            score: reviewed.score.to_raw(),
            win_rate: win_rate(reviewed.score),
            best: reviewed.best.to_string(),
            best_win_rate: win_rate(reviewed.best_score),
            remark: reviewed.remark.map(|remark| remark.to_string()),
            explanation: reviewed.explanation.clone(),
            best_line: point_names(&reviewed.best_line),
            refutation: point_names(&reviewed.refutation),
        }
    }
}

/// What `show` and `convert` give: one key, which names the kind of text.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rendering {
    Diagram(String),
    Svg(String),
    Text(String),
}

pub fn point_names(points: &[Point]) -> Vec<String> {
    points.iter().map(Point::to_string).collect()
}

pub fn color_name(color: Color) -> &'static str {
    match color {
        Color::Black => "black",
        Color::White => "white",
    }
}

/// Rounded, so that it prints short.
pub(super) fn win_rate(score: Score) -> f64 {
    (f64::from(score.win_rate()) * 1000.0).round() / 1000.0
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
