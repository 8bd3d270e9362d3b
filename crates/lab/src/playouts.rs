//! Lines of plausible moves that branch off self-play games, for a teacher to label.
//!
//! The network is asked about the inside of a search tree, where one side tries move after move and the other
//! refutes them. A playout imitates one line of such a tree, at one evaluation a move.

use std::ops::ControlFlow;

use anyhow::Result;
use fastrand::Rng;

use super::games::{PackedRecord, Record, Turn};
use super::player::draw;
use fivefold_arena::workers;
use fivefold_core::eval::{EvalConfig, Evaluator, RatedMove, candidates};
use fivefold_core::search::Score;
use fivefold_core::threat::{Cell, Position, RuleKind, Threat, for_rule};
use fivefold_rules::Point;

/// Of the policy: for the side that tries moves, and for the side that answers them.
const TEMPERATURES: [f32; 2] = [1.2, 0.6];
const MAX_TURNS: usize = 20;
/// No playout starts beyond this score, and one that passes it soon ends.
const DECIDED: i32 = 800;
const END_CHANCE: f32 = 0.35;

pub struct Plan {
    pub per_game: usize,
    pub seed: u64,
    pub jobs: usize,
    pub eval_config: EvalConfig,
}

/// Returns the playouts as a self-play file, and the number of their positions.
pub fn run(plan: &Plan, games: &[PackedRecord]) -> Result<(Vec<u8>, usize)> {
    let numbered: Vec<_> = (0..).zip(games).collect();
    let new_worker = || {
        |&(number, game): &(u64, &PackedRecord)| {
            let game = game.unpack();
            let rng = &mut workers::rng_for(plan.seed, number);
            for_rule!(game.rule, playouts(plan, &game, rng))
        }
    };
    let mut bytes = Vec::new();
    let mut positions = 0;
    workers::run(&numbered, plan.jobs, new_worker, |playouts, _| {
        for playout in playouts {
            bytes.extend(playout.to_bytes());
            positions += playout.turns.len();
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok((bytes, positions))
}

/// Each keeps the index of `game`, so that it is held out of training if that is.
fn playouts<R: RuleKind>(plan: &Plan, game: &Record, rng: &mut Rng) -> Result<Vec<Record>> {
    let is_open = |&at: &usize| {
        let has_room = game.opening.len() + at <= Record::MAX_OPENING;
        has_room && matches!(game.turns[at].score, Score::Estimate(value) if value.abs() < DECIDED)
    };
    let open: Vec<usize> = (0..game.turns.len()).filter(is_open).collect();
    // A long draw has no more to teach than a short game.
    let mut starts: Vec<usize> = (0..plan.per_game).filter_map(|_| rng.choice(&open).copied()).collect();
    starts.sort_unstable();

    let mut position = Position::<R>::new(&game.start()?);
    let mut evaluator = plan.eval_config.evaluator(&position, game.rule, game.size);
    let mut playouts = Vec::new();
    for start in starts {
        for turn in &game.turns[position.ply()..start] {
            position.make(turn.played.into());
        }
        let mover = position.side();
        let turns = play_out(&mut position, &mut evaluator, rng);
        let Some(last) = turns.last() else { continue };
        let is_mover_ahead = (last.score.to_raw() > 0) == (turns.len() % 2 == 1);
        let played = game.turns[..start].iter().map(|turn| turn.played);
        playouts.push(Record {
            seed: plan.seed,
            winner: Some(if is_mover_ahead { mover } else { !mover }),
            opening: game.opening.iter().copied().chain(played).collect(),
            turns,
            opinions: Vec::new(),
            ..*game
        });
    }
    Ok(playouts)
}

/// Leaves `position` as it was.
fn play_out<R: RuleKind>(position: &mut Position<R>, evaluator: &mut Evaluator, rng: &mut Rng) -> Vec<Turn> {
    let explorer = rng.usize(..2);
    let mut turns = Vec::new();
    while turns.len() < MAX_TURNS && position.static_win().is_none() {
        let value = evaluator.value(position);
        let moves = rated_moves(position, evaluator);
        let temperature = TEMPERATURES[(explorer + turns.len()) % 2];
        let Some((best, played)) = moves.iter().max().zip(draw(&moves, temperature, rng)) else { break };
        turns.push(turn(best.cell().point(), played, value));
        position.make(played.into());
        if value.abs() > DECIDED && rng.f32() < END_CHANCE {
            break;
        }
    }
    for _ in &turns {
        position.undo();
    }
    evaluator.rewind(position.ply());
    turns
}

fn rated_moves<R: RuleKind>(position: &mut Position<R>, evaluator: &mut Evaluator) -> Vec<RatedMove> {
    let unrated = |cell: Cell| RatedMove::new(cell, 0);
    if position.has(!position.side(), Threat::Five) {
        return position.legal_blocks().into_iter().flatten().map(unrated).collect();
    }
    let (cells, threatened) = candidates(position).unwrap_or_default();
    let mut moves: Vec<_> = cells.into_iter().map(unrated).collect();
    evaluator.rate_moves(position, threatened, &mut moves);
    evaluator.mix_priors(position, threatened, &mut moves);
    moves
}

fn turn(best: Point, played: Point, value: i32) -> Turn {
    Turn { best, played, score: Score::Estimate(value) }
}
