//! What a self-play game teaches about each of its positions.

use super::games::{Record, Turn};
use crate::eval::candidates;
use crate::search::Score;
use crate::threat::{Cell, Position, RuleKind};

/// How much of a position's target comes from the next position's, which saw further.
const HINDSIGHT: f32 = 0.8;

pub struct Label {
    /// The mover's expected score, from 0 to 1.
    pub value: f32,
    /// What the search made of the position.
    pub score: Score,
    /// The moves to choose among.
    pub moves: Vec<Cell>,
    /// The best move's place among them, unless there is nothing to learn from it.
    pub best: Option<usize>,
    pub threatened: bool,
}

/// Calls `learn` for each position of `record` in which a search would ask for an evaluation.
pub fn for_each<R: RuleKind>(record: &Record, mut learn: impl FnMut(&Position<R>, Label)) {
    let Ok(start) = record.start() else { return };
    let mut position = Position::<R>::new(&start);
    for (turn, value) in record.turns.iter().zip(value_targets(record)) {
        if let Some((moves, threatened)) = candidates(&mut position).filter(|(moves, _)| !moves.is_empty()) {
            let best = policy_target(turn, &moves);
            learn(&position, Label { value, score: turn.score, moves, best, threatened });
        }
        position.make(turn.played.into());
    }
}

fn policy_target(turn: &Turn, moves: &[Cell]) -> Option<usize> {
    // The longest defence in a lost position says little about good play.
    let is_telling = moves.len() > 1 && !matches!(turn.score, Score::Loss(_));
    moves.iter().position(|&cell| cell == turn.best.into()).filter(|_| is_telling)
}

/// Each turn's score blended with those that follow, back from the result, but never across a detour.
fn value_targets(record: &Record) -> Vec<f32> {
    let mut next = record.winner.is_none().then_some(0.5);
    let backwards = record.turns.iter().rev().map(|turn| {
        let own = turn.score.win_rate();
        let is_open = turn.played == turn.best && matches!(turn.score, Score::Estimate(_));
        let target = next.filter(|_| is_open).map_or(own, |next: f32| own + HINDSIGHT * (1.0 - next - own));
        next = Some(target);
        target
    });
    let mut targets: Vec<f32> = backwards.collect();
    targets.reverse();
    targets
}
