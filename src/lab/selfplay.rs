//! Games of the engine against itself at a fixed node count, as training data.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::games::{Record, Turn, read_whole_records};
use crate::arena::openings::{Balance, balanced};
use crate::arena::workers;
use crate::engine::{Engine, Limits};
use crate::eval::{self, PRIOR_UNIT};
use crate::game::{Game, Outcome, Point, Rule, Size};
use crate::search::Score;

/// A search meets mostly positions that follow a second-rate move, so the data must hold some.
const DETOUR_CHANCE: f32 = 0.06;
/// Above 1, so that detours are rarely just the best move again.
const DETOUR_TEMPERATURE: f32 = 1.5;
const OPENING_MARGIN: i32 = 200;
/// A game is drawn at this many stones, or sooner once it has been dead level for a while.
const MAX_STONES: usize = 200;
const LEVEL_FROM_STONES: usize = 60;
const LEVEL_TURNS: usize = 12;
const LEVEL_MARGIN: i32 = 30;

pub struct Plan {
    pub rule: Rule,
    pub size: Size,
    pub nodes: u64,
    pub seed: u64,
    pub games: u32,
    pub jobs: usize,
}

/// Adds the games of `plan` that the file lacks. Returns how many games and positions it then holds.
pub fn run(plan: &Plan, path: &Path, new_engine: impl Fn() -> Engine + Sync) -> Result<(usize, usize)> {
    let (mut file, records) = resume(path).with_context(|| path.display().to_string())?;
    let is_of_plan =
        |record: &&Record| (record.seed, record.rule, record.size) == (plan.seed, plan.rule, plan.size);
    let done: HashSet<u32> = records.iter().filter(is_of_plan).map(|record| record.index).collect();
    let missing: Vec<u32> = (0..plan.games).filter(|index| !done.contains(index)).collect();
    let mut positions = records.iter().map(|record| record.turns.len()).sum();
    let new_worker = || {
        let mut engine = new_engine();
        move |&index: &u32| play(&mut engine, plan, index)
    };
    workers::run(&missing, plan.jobs, new_worker, |record, bar| {
        // One write for each game, so that a kill can cut only the last.
        file.write_all(&record.to_bytes()).with_context(|| path.display().to_string())?;
        positions += record.turns.len();
        bar.set_message(format!("{positions} positions"));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((records.len() + missing.len(), positions))
}

/// Opens the file for more games, dropping one that a kill cut short.
fn resume(path: &Path) -> Result<(File, Vec<Record>)> {
    let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    ensure!(
        !matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)),
        "another run is writing to it"
    );
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    let (records, len) = read_whole_records(&bytes)?;
    file.set_len(len as u64)?;
    std::io::Seek::seek(&mut file, std::io::SeekFrom::End(0))?;
    Ok((file, records))
}

pub(super) fn play(engine: &mut Engine, plan: &Plan, index: u32) -> Result<Record> {
    let &Plan { rule, size, seed, nodes, .. } = plan;
    let mut rng = workers::rng_for(seed, index.into());
    let mut game =
        balanced(engine, rule, size, Balance { nodes: nodes / 2, margin: OPENING_MARGIN }, &mut rng)?;
    let mut record =
        Record { rule, size, seed, index, winner: None, opening: game.moves().to_vec(), turns: Vec::new() };
    let limits = Limits::new().nodes(nodes).remembering();
    engine.forget();
    while game.outcome().is_none() && !is_drawn(&game, &record.turns) {
        let found = engine.think(&game, &limits)?;
        let detour = (rng.f32() < DETOUR_CHANCE).then(|| detour(engine, &game, &mut rng)).flatten();
        let turn = Turn { best: found.best, played: detour.unwrap_or(found.best), score: found.score };
        if let Score::Win(_) = found.score {
            record.turns.push(Turn { played: turn.best, ..turn });
            return Ok(Record { winner: Some(game.to_move()), ..record });
        }
        record.turns.push(turn);
        game.play(turn.played)?;
    }
    Ok(Record { winner: game.outcome().and_then(Outcome::winner), ..record })
}

/// A move drawn by its prior, unless the move is forced.
fn detour(engine: &Engine, game: &Game, rng: &mut Rng) -> Option<Point> {
    let priors = eval::priors(game, &engine.eval_config);
    // The largest of priors with Gumbel noise is a draw from their softmax.
    let mut noise =
        || -(-rng.f32().max(f32::MIN_POSITIVE).ln()).ln() * DETOUR_TEMPERATURE * PRIOR_UNIT as f32;
    let drawn = priors.iter().map(|rated| (rated.prior() + noise() as i32, rated.cell())).max();
    drawn.map(|(_, cell)| cell.point())
}

fn is_drawn(game: &Game, turns: &[Turn]) -> bool {
    let is_level = |turn: &&Turn| matches!(turn.score, Score::Estimate(value) if value.abs() <= LEVEL_MARGIN);
    let stones = game.moves().len();
    stones >= MAX_STONES
        || (stones >= LEVEL_FROM_STONES && turns.iter().rev().take_while(is_level).count() >= LEVEL_TURNS)
}
