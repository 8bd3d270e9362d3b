//! A collection's records as puzzles, and the opponent in one.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Listener;
use super::collections::Shelf;
use super::flat::FlatRecord;
use super::message::{Request, Text, texts};
use super::position::title;
use fivefold_collections::{Attempt, Puzzle, Reply, Task};
use fivefold_engine::Engine;
use fivefold_records::{Format, Record};
use fivefold_rules::{Game, Point};

/// The page lists them all.
const MAX_PUZZLES: usize = 10_000;
/// For each search on a move that no proof covers.
const NODES: u64 = 100_000;

/// Each puzzle's index and key. Records of games that are over are left out.
pub fn list(_: Request, shelf: &Shelf) -> Result<Value> {
    ensure!(shelf.collection.len() <= MAX_PUZZLES, "too large: the board's limit is {MAX_PUZZLES} puzzles");
    let puzzle =
        |index| anyhow::Ok(json!([index, key(&Puzzle::from_record(&shelf.record(index)?)?.position)]));
    let puzzles: Vec<_> = (0..shelf.collection.len()).flat_map(puzzle).collect();
    if puzzles.is_empty() {
        puzzle(0).context("there is no puzzle")?;
    }
    Ok(puzzles.into())
}

/// Browsers store this for a solved puzzle, so it must never change: FNV-1a of the position in words.
fn key(position: &Game) -> String {
    let stones: String =
        position.stones().flat_map(|(point, color)| [point.to_string(), color.to_string()]).collect();
    let text = format!("{} {} {} {stones}", position.rule(), position.size(), position.to_move());
    let step = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    format!("{:016x}", text.bytes().fold(0xcbf2_9ce4_8422_2325, step))
}

/// The position alone, the task in words, and the whole puzzle for [`attempt`].
pub fn open(request: Request, shelf: &Shelf) -> Result<Value> {
    #[derive(Deserialize)]
    struct Chosen {
        index: usize,
    }
    let record = shelf.record(request.keys::<Chosen>()?.index)?;
    let puzzle = Puzzle::from_record(&record)?;
    let Puzzle { position, answer, played, .. } = &puzzle;
    let mut sgf = Vec::new();
    puzzle.to_record(None)?.write(Format::Sgf, &mut sgf)?;
    let start = position.without_history(position.to_move());
    Ok(json!({
        "record": FlatRecord::new(&Record::from(&start))?,
        "title": puzzle.title(),
        "is_defence": answer.as_ref().is_some_and(|answer| matches!(answer.task, Task::Defence(_))),
        "kind": answer.as_ref().map(|answer| Text(answer.kind)),
        "missed": played.filter(|_| puzzle.is_missed()).map(Text),
        "source": title(&record),
        "sgf": String::from_utf8(sgf)?,
    }))
}

/// What becomes of a move, or without one a hint.
pub fn attempt(request: Request, engine: &mut Engine, listener: &dyn Listener) -> Result<Value> {
    #[derive(Deserialize)]
    struct Trying {
        sgf: String,
        moves: Vec<Text<Point>>,
        r#move: Option<Text<Point>>,
    }
    let Trying { sgf, moves, r#move } = request.keys()?;
    let puzzle = &Puzzle::from_record(&sgf.parse()?)?;
    let moves: Vec<_> = moves.iter().map(|point| point.0).collect();
    let attempt = Attempt { puzzle, moves: &moves, nodes: NODES, should_stop: &|| listener.should_stop() };
    let Some(Text(point)) = r#move else { return Ok(json!({"hint": attempt.hint(engine)?.map(Text)})) };
    Ok(match attempt.play(engine, point)? {
        Reply::Solved => json!({"verdict": "solved"}),
        Reply::Defends(reply) => json!({"verdict": "right", "line": [Text(reply)]}),
        Reply::Fails { why, line } => json!({"verdict": "wrong", "why": why, "line": texts(line)}),
        Reply::Undecided => json!({"verdict": "undecided"}),
    })
}
