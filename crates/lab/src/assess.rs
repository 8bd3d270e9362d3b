//! How well an evaluator foretells the searches in some games, without a search of its own.

use super::games::{PackedRecord, Record};
use super::labels::{self, expected_score};
use super::losses::{logistic_loss, softmax_loss};
use fivefold_core::eval::{EvalConfig, PRIOR_UNIT, RatedMove, StaticEval, VALUE_UNIT, win_rate};
use fivefold_core::threat::{RuleKind, for_rule};

/// Values beyond this are as good as a proof, so the distance between them is no error.
const DECIDED: i32 = 5 * VALUE_UNIT;

#[derive(Default)]
pub struct Mean {
    sum: f64,
    pub count: usize,
}

impl Mean {
    fn add(&mut self, number: impl Into<f64>) {
        self.sum += number.into();
        self.count += 1;
    }

    pub fn get(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }
}

#[derive(Default)]
pub struct Assessment {
    /// This and the uncertainties are of the refined value, where the network has one.
    pub value_loss: Mean,
    pub plain_value_loss: Mean,
    /// Of the win rate.
    pub squared_error: Mean,
    pub policy_loss: Mean,
    /// How often the likeliest move is the best.
    pub top_move: Mean,
    /// How often the search ends within the downside, and within the upside.
    pub coverage: [Mean; 2],
    /// Those two uncertainties.
    pub distances: [Mean; 2],
}

pub fn run(games: &[PackedRecord], eval_config: &EvalConfig) -> Assessment {
    let mut assessment = Assessment::default();
    for record in games.iter().map(PackedRecord::unpack) {
        for_rule!(record.rule, add_game(&mut assessment, &record, eval_config));
    }
    assessment
}

fn add_game<R: RuleKind>(assessment: &mut Assessment, record: &Record, eval_config: &EvalConfig) {
    let mut evaluator = None;
    labels::for_each::<R>(record, |position, label| {
        let evaluator =
            evaluator.get_or_insert_with(|| eval_config.evaluator(position, record.rule, record.size));
        let plain = evaluator.static_eval(position);
        assessment.plain_value_loss.add(value_loss(plain.value, &label));
        let mut moves: Vec<_> = label.moves.iter().map(|&cell| RatedMove::new(cell, 0)).collect();
        evaluator.rate_moves(position, label.threatened, &mut moves);
        evaluator.mix_priors(position, label.threatened, &mut moves);
        assessment.add_value(evaluator.refined_eval(position).unwrap_or(plain), &label);
        assessment.add_priors(&moves, &label);
    });
}

fn value_loss(value: i32, label: &labels::Label) -> f32 {
    logistic_loss(value as f32 / VALUE_UNIT as f32, expected_score(label.outcome)).0
}

impl Assessment {
    fn add_value(&mut self, StaticEval { value, downside, upside, .. }: StaticEval, label: &labels::Label) {
        let target = expected_score(label.outcome);
        self.value_loss.add(value_loss(value, label));
        self.squared_error.add((win_rate(value) - target).powi(2));
        let score = (label.log_odds * VALUE_UNIT as f32) as i32;
        let drop = value.clamp(-DECIDED, DECIDED) - score.clamp(-DECIDED, DECIDED);
        for (side, (error, uncertainty)) in [(drop, downside), (-drop, upside)].into_iter().enumerate() {
            self.coverage[side].add(error <= uncertainty.distance());
            self.distances[side].add(uncertainty.distance());
        }
    }

    fn add_priors(&mut self, moves: &[RatedMove], label: &labels::Label) {
        let Some(&(best, _)) = label.policy.first() else { return };
        let mut logits: Vec<_> = moves.iter().map(|rated| rated.prior() as f32 / PRIOR_UNIT as f32).collect();
        self.policy_loss.add(softmax_loss(&mut logits, &label.policy, 1.0));
        self.top_move.add(moves.iter().max() == Some(&moves[best]));
    }
}
