//! What a self-play game teaches about each of its positions.

use arrayvec::ArrayVec;

use super::games::{MAX_MOVES, Opinion, Record, Turn};
use fivefold_core::eval::{VALUE_UNIT, candidates};
use fivefold_core::search::Score;
use fivefold_core::threat::{Cell, Position, RuleKind};

/// How much of a position's target comes from the next position's, which saw further.
const HINDSIGHT: f32 = 0.8;
/// Below this expected score a teacher's moves are guesses, since it learns none in lost positions.
const HOPELESS: f32 = 0.01;

/// Places among a position's moves, with shares that add up to 1. Empty if there is nothing to learn.
pub type PolicyTarget = ArrayVec<(usize, f32), MAX_MOVES>;

pub struct Label {
    /// The mover's chances of a win, a draw and a loss.
    pub outcome: [f32; 3],
    /// The log-odds that the search or the teacher gave, without hindsight.
    pub log_odds: f32,
    /// The moves to choose among.
    pub moves: Vec<Cell>,
    /// The best move first.
    pub policy: PolicyTarget,
    pub threatened: bool,
}

impl Label {
    fn by_search(turn: &Turn, value: f32, is_drawn: bool, (moves, threatened): (Vec<Cell>, bool)) -> Self {
        // The target fixes the expected score; the result says how much of it came from a draw.
        let draw = if is_drawn { 2.0 * value.min(1.0 - value) } else { 0.0 };
        // The longest defence in a lost position says little about good play.
        let is_telling = moves.len() > 1 && !turn.score.is_loss();
        let best = moves.iter().position(|&cell| cell == turn.best.into()).filter(|_| is_telling);
        Self {
            outcome: [value - draw / 2.0, draw, 1.0 - value - draw / 2.0],
            log_odds: turn.score.to_raw() as f32 / VALUE_UNIT as f32,
            policy: best.map(|at| (at, 1.0)).into_iter().collect(),
            moves,
            threatened,
        }
    }

    fn by_teacher(opinion: &Opinion, (moves, threatened): (Vec<Cell>, bool)) -> Self {
        let outcome = opinion.outcome();
        let value = expected_score(outcome);
        let placed = |(point, share)| Some((moves.iter().position(|cell| cell.point() == point)?, share));
        let mut policy: PolicyTarget = opinion.moves().into_iter().filter_map(placed).collect();
        let total: f32 = policy.iter().map(|(_, share)| share).sum();
        policy.iter_mut().for_each(|(_, share)| *share /= total);
        // Nor is there much to learn where it mostly wants moves that a search would not try.
        if moves.len() == 1 || value < HOPELESS || total < 0.5 {
            policy.clear();
        }
        Self { outcome, log_odds: (value / (1.0 - value).max(0.0)).ln(), moves, policy, threatened }
    }
}

pub fn expected_score([win, draw, _]: [f32; 3]) -> f32 {
    win + draw / 2.0
}

/// [`for_some`] of every turn.
pub fn for_each<R: RuleKind>(record: &Record, learn: impl FnMut(&Position<R>, Label)) {
    for_some(record, |_| true, learn);
}

/// Calls `learn` for each position of `record` in which a search would ask for an evaluation, if its turn's
/// number `is_wanted`.
pub fn for_some<R: RuleKind>(
    record: &Record,
    is_wanted: impl Fn(usize) -> bool,
    mut learn: impl FnMut(&Position<R>, Label),
) {
    let Ok(start) = record.start() else { return };
    let mut position = Position::<R>::new(&start);
    for (at, (turn, value)) in record.turns.iter().zip(value_targets(record)).enumerate() {
        if is_wanted(at)
            && let Some(choice) = candidates(&mut position).filter(|(moves, _)| !moves.is_empty())
        {
            let label = match record.opinions.get(at) {
                Some(opinion) => Label::by_teacher(opinion, choice),
                None => Label::by_search(turn, value, record.winner.is_none(), choice),
            };
            learn(&position, label);
        }
        position.make(turn.played.into());
    }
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
