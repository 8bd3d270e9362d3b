//! What a self-play game teaches about each of its positions.

use arrayvec::ArrayVec;

use super::games::{MAX_RUNNERS_UP, Record, Turn};
use crate::eval::candidates;
use crate::game::Point;
use crate::search::Score;
use crate::threat::{Cell, Position, RuleKind};

/// How much of a position's target comes from the next position's, which saw further.
const HINDSIGHT: f32 = 0.7;
/// The weight, beside the best move's, of a runner-up that seemed as good. Its score is only an upper bound.
const RUNNER_UP_WEIGHT: f32 = 0.0;
/// A runner-up's weight falls by a factor of e for each deficit of this size.
const DEFICIT_SCALE: f32 = 40.0;

/// Places in a list of moves, the best first, each with its share. Empty if there is nothing to learn.
pub type PolicyTarget = ArrayVec<(usize, f32), { 1 + MAX_RUNNERS_UP }>;

pub struct Label {
    /// The mover's expected score, from 0 to 1.
    pub value: f32,
    /// The moves to choose among.
    pub moves: Vec<Cell>,
    pub policy: PolicyTarget,
    pub threatened: bool,
}

/// Calls `learn` for each position of `record` in which a search would ask for an evaluation.
pub fn for_each<R: RuleKind>(record: &Record, mut learn: impl FnMut(&Position<R>, Label)) {
    let Ok(start) = record.start() else { return };
    let mut position = Position::<R>::new(&start);
    for (turn, value) in record.turns.iter().zip(value_targets(record)) {
        if let Some((moves, threatened)) = candidates(&mut position).filter(|(moves, _)| !moves.is_empty()) {
            let policy = policy_target(turn, &moves);
            learn(&position, Label { value, moves, policy, threatened });
        }
        position.make(turn.played.into());
    }
}

fn policy_target(turn: &Turn, moves: &[Cell]) -> PolicyTarget {
    let place = |point: Point| moves.iter().position(|&cell| cell == point.into());
    let mut target = PolicyTarget::new();
    // The longest defence in a lost position says little about good play.
    let is_telling = moves.len() > 1 && !matches!(turn.score, Score::Loss(_));
    let Some(best) = place(turn.best).filter(|_| is_telling) else { return target };
    target.push((best, 1.0));
    for runner_up in &turn.runners_up {
        let weight = RUNNER_UP_WEIGHT * (-f32::from(runner_up.deficit) / DEFICIT_SCALE).exp();
        target.extend(place(runner_up.point).map(|at| (at, weight)));
    }
    let total: f32 = target.iter().map(|&(_, weight)| weight).sum();
    target.iter_mut().for_each(|(_, weight)| *weight /= total);
    target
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
