//! Games of the engine against itself at a fixed node count, as training data.

use std::collections::HashSet;
use std::fs::{File, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::ops::ControlFlow;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::games::{Reader, Record, Turn};
use super::player::{Plan, draw_by_prior, search};
use super::starts::Start;
use fivefold_arena::workers;
use fivefold_core::search::Score;
use fivefold_engine::{Analysis, Engine};
use fivefold_rules::{Game, Outcome};

/// A search meets mostly positions that follow a second-rate move, so the data must hold some.
const DETOUR_CHANCE: f32 = 0.08;
/// A search must refute every defence, and not only the longest.
const LOSERS_DETOUR_CHANCE: f32 = 0.3;
/// A won game is played on, since the policy must learn to finish. A win in this many plies needs no network.
const PLAIN_WIN: u32 = 7;
/// Once the result is proven, a move gets one part in this many of the nodes.
const PROVEN_SHARE: u64 = 12;
/// A game is drawn at this many stones, or sooner once it has been dead level for a while.
const MAX_STONES: usize = 200;
const LEVEL_FROM_STONES: usize = 60;
const LEVEL_TURNS: usize = 12;
const LEVEL_MARGIN: i32 = 30;

/// What a file holds.
#[derive(Default)]
pub struct Contents {
    pub games: usize,
    pub positions: usize,
    /// One for each damaged stretch.
    pub warnings: Vec<String>,
}

/// Adds the games of `plan` that the file lacks.
pub fn run(plan: &Plan, path: &Path, new_engine: impl Fn() -> Engine + Sync) -> Result<Contents> {
    let (mut file, mut contents, done) = resume(plan, path).with_context(|| path.display().to_string())?;
    let missing: Vec<u32> = (0..plan.count as u32).filter(|index| !done.contains(index)).collect();
    let new_worker = || {
        let mut engine = new_engine();
        move |&index: &u32| play(&mut engine, plan, index)
    };
    workers::run(&missing, plan.jobs, new_worker, |record, bar| {
        // One write for each game, so that a kill can cut only the last.
        file.write_all(&record.to_bytes()).with_context(|| path.display().to_string())?;
        contents.games += 1;
        contents.positions += record.turns.len();
        bar.set_message(format!("{} positions", contents.positions));
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(contents)
}

/// Opens the file for more games, dropping one that a kill cut short. Also gives the plan's games that it holds.
fn resume(plan: &Plan, path: &Path) -> Result<(File, Contents, HashSet<u32>)> {
    let mut file = OpenOptions::new().read(true).write(true).create(true).truncate(false).open(path)?;
    // The superuser may open anything.
    ensure!(!file.metadata()?.permissions().readonly(), "the file is read-only");
    fivefold_files::lock(&file)?;
    let mut contents = Contents::default();
    let mut done = HashSet::new();
    let mut reader = Reader::new(&file);
    while let Some(game) = reader.next_game()? {
        let record = game.unpack();
        contents.games += 1;
        contents.positions += record.turns.len();
        if (record.seed, record.rule, record.size) == (plan.seed, plan.rule, plan.size) {
            done.insert(record.index);
        }
    }
    contents.warnings =
        reader.warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect();
    if let Some(len) = reader.cut_at {
        file.set_len(len)?;
    }
    file.seek(SeekFrom::End(0))?;
    Ok((file, contents, done))
}

pub(super) fn play(engine: &mut Engine, plan: &Plan, index: u32) -> Result<Record> {
    let &Plan { rule, size, seed, nodes, .. } = plan;
    let rng = &mut workers::rng_for(seed, index.into());
    engine.clear();
    let mut game = Start::draw(rng).position(engine, rule, size, rng)?;
    let mut record = Record {
        rule,
        size,
        seed,
        index,
        winner: None,
        opening: game.moves().to_vec(),
        turns: Vec::new(),
        opinions: Vec::new(),
    };
    while game.outcome().is_none() && !is_drawn(&game, &record.turns) {
        let was_proven = record.turns.last().is_some_and(|last| last.score.is_proven());
        let Analysis { best, score, .. } = label(engine, &game, nodes, was_proven)?;
        let mut turn = Turn { best, played: best, score };
        let detour_chance = match turn.score {
            Score::Win(..=PLAIN_WIN) => {
                record.turns.push(turn);
                return Ok(Record { winner: Some(game.to_move()), ..record });
            }
            Score::Win(_) => 0.0,
            Score::Loss(_) => LOSERS_DETOUR_CHANCE,
            Score::Estimate(_) => DETOUR_CHANCE,
        };
        if rng.f32() < detour_chance {
            turn.played = draw_by_prior(engine, &game, rng).unwrap_or(turn.best);
        }
        game.play(turn.played)?;
        record.turns.push(turn);
    }
    Ok(Record { winner: game.outcome().and_then(Outcome::winner), ..record })
}

/// A proof is mostly still in the table, so a short search finds it again.
fn label(engine: &mut Engine, game: &Game, nodes: u64, was_proven: bool) -> Result<Analysis> {
    if was_proven {
        let found = search(engine, game, nodes / PROVEN_SHARE)?;
        if found.score.is_proven() {
            return Ok(found);
        }
    }
    search(engine, game, nodes)
}

fn is_drawn(game: &Game, turns: &[Turn]) -> bool {
    let is_level = |turn: &&Turn| matches!(turn.score, Score::Estimate(value) if value.abs() <= LEVEL_MARGIN);
    let stones = game.moves().len();
    stones >= MAX_STONES
        || (stones >= LEVEL_FROM_STONES && turns.iter().rev().take_while(is_level).count() >= LEVEL_TURNS)
}
