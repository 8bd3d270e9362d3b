//! The network in floating point: one sample forwards, and its gradient backwards.
//!
//! Each stage keeps what its backward step needs, and has *deltas* that the later stages add to:
//! the gradient of the loss with respect to its outputs.

mod cells;
mod mixing;
mod policy;
mod value;

use std::f32::consts::LN_2;

use super::algebra::{Algebra, Aligned};
use super::sample::{DECIDED, Sample};
use crate::losses::{logistic_loss, quantile_loss, softmax_loss};
use cells::Cells;
use fivefold_core::eval::nnue::{CHANNELS, Layers};
use fivefold_core::eval::{Uncertainty, VALUE_UNIT};
use fivefold_core::threat::set_bits;
use mixing::Mixing;
use policy::Policy;
use value::Value;

/// What the policy's loss counts for beside the value's: after mixing, and before.
/// The policy must be good without mixing too, since it chooses the moves to mix.
pub const POLICY_WEIGHT: f32 = 0.15;
pub const UNMIXED_POLICY_WEIGHT: f32 = 0.05;
const UNCERTAINTY_WEIGHT: f32 = 0.1;
/// The share of searches that end no further below the value than its downside, and likewise above.
pub const UNCERTAINTY_QUANTILE: f32 = 0.85;
/// In log-odds. Smaller errors count as this, since zero has no logarithm.
const LEAST_ERROR: f32 = 0.06;

pub type FloatRow = Aligned<[f32; CHANNELS]>;

/// Weights, or their gradients.
#[derive(Clone)]
pub struct Tensors {
    /// One codebook, or Black's and then White's.
    pub rows: Vec<FloatRow>,
    pub layers: Box<Aligned<Layers<f32>>>,
}

impl Tensors {
    pub fn zeroed(row_count: usize) -> Self {
        Self { rows: bytemuck::zeroed_vec(row_count), layers: bytemuck::zeroed_box() }
    }

    pub fn clear(&mut self) {
        bytemuck::fill_zeroes(&mut self.rows);
        self.layers.0.flat_mut().fill(0.0);
    }
}

#[derive(Clone, Copy, Default)]
pub struct Losses {
    /// What training lowers: the weighted sum of the losses against the whole targets.
    #[cfg_attr(not(test), expect(dead_code, reason = "the gradient test differentiates it"))]
    pub objective: f32,
    /// Of the expected score alone, as `fit` reports it.
    pub value: f32,
    /// Before mixing, and after.
    pub policy: Option<[f32; 2]>,
}

/// Samples going through one set of weights.
pub struct Pass<'a> {
    weights: &'a Tensors,
    cells: Box<Cells>,
    value: Box<Value>,
    policy: Box<Policy>,
    mixing: Mixing,
    /// For each move. The losses turn them into their deltas.
    pub unmixed_logits: Vec<f32>,
    pub logits: Vec<f32>,
}

impl<'a> Pass<'a> {
    pub fn new(weights: &'a Tensors) -> Self {
        Self {
            weights,
            cells: bytemuck::zeroed_box(),
            value: Value::new(&weights.layers.0),
            policy: Policy::new(&weights.layers.0),
            mixing: Mixing::new(&weights.layers.0.mixing),
            unmixed_logits: Vec::new(),
            logits: Vec::new(),
        }
    }

    /// Returns the log-odds of the expected score, and leaves the moves' logits.
    #[inline(always)]
    pub fn forward(&mut self, kernel: impl Algebra, sample: &Sample) -> f32 {
        let layers = &self.weights.layers.0;
        self.cells.forward(kernel, self.weights, sample);
        self.value.forward(kernel, layers, sample, &self.cells);
        self.unmixed_logits.clear();
        self.logits.clear();
        if !sample.moves.is_empty() {
            self.policy.forward(kernel, layers, sample, (&self.cells, &self.value), &mut self.unmixed_logits);
            self.logits.extend_from_slice(&self.unmixed_logits);
            self.mixing.forward(kernel, &layers.mixing, sample, (&self.cells, &self.value), &mut self.logits);
        }
        let [win, loss] = self.value.outcomes.map(|logit| logistic_loss(logit, 0.0).0);
        win - loss
    }

    /// The downside and the upside of the last sample, in log-odds.
    #[cfg(test)]
    pub fn uncertainties(&self) -> [f32; 2] {
        self.value.uncertainties.map(|log_ratio| log_ratio.exp() * typical_uncertainty())
    }

    /// Adds the sample's gradient to `gradients`, if there are any.
    #[inline(always)]
    pub fn learn(
        &mut self,
        kernel: impl Algebra,
        sample: &Sample,
        gradients: Option<&mut Tensors>,
    ) -> Losses {
        let [win, draw, loss] = sample.outcome;
        let log_odds = self.forward(kernel, sample);
        let value = logistic_loss(log_odds, win + draw / 2.0).0;
        let mut outcomes = [self.value.outcomes[0], LN_2, self.value.outcomes[1]];
        let mut objective = softmax_loss(&mut outcomes, &[(0, win), (1, draw), (2, loss)], 1.0);
        // The error is a target alone: the value must not move to make its uncertainty right.
        let error = log_odds.clamp(-DECIDED, DECIDED) - sample.score;
        let [downside, upside] = self.value.uncertainties;
        let [downside, upside] = [uncertainty_loss(downside, error), uncertainty_loss(upside, -error)];
        objective += downside.0 + upside.0;
        let mut policy = None;
        if !sample.policy.is_empty() {
            let unmixed = softmax_loss(&mut self.unmixed_logits, &sample.policy, UNMIXED_POLICY_WEIGHT);
            let mixed = softmax_loss(&mut self.logits, &sample.policy, POLICY_WEIGHT);
            objective += UNMIXED_POLICY_WEIGHT * unmixed + POLICY_WEIGHT * mixed;
            policy = Some([unmixed, mixed]);
        }
        if let Some(gradients) = gradients {
            self.backward(kernel, sample, [[outcomes[0], outcomes[2]], [downside.1, upside.1]], gradients);
        }
        Losses { objective, value, policy }
    }

    #[inline(always)]
    fn backward(
        &mut self,
        kernel: impl Algebra,
        sample: &Sample,
        value_deltas: [[f32; 2]; 2],
        gradients: &mut Tensors,
    ) {
        let Self { weights, cells, value, policy, mixing, unmixed_logits, logits } = self;
        let layers = &weights.layers.0;
        if !sample.moves.is_empty() {
            let mixing_layers = (&layers.mixing, &mut gradients.layers.0.mixing);
            mixing.backward(kernel, mixing_layers, sample, (cells, value), logits);
            unmixed_logits.iter_mut().zip(&*logits).for_each(|(delta, later)| *delta += later);
            policy.backward(kernel, &mut gradients.layers.0, sample, (cells, value), unmixed_logits);
        }
        value.backward(kernel, (layers, &mut gradients.layers.0), cells, value_deltas);
        cells.backward(kernel, gradients, sample);
    }
}

/// In log-odds.
fn typical_uncertainty() -> f32 {
    Uncertainty::default().distance() as f32 / VALUE_UNIT as f32
}

/// The weighted loss of one side's uncertainty against the `error` on that side, and its derivative.
#[inline(always)]
fn uncertainty_loss(log_ratio: f32, error: f32) -> (f32, f32) {
    let target = (error.max(LEAST_ERROR) / typical_uncertainty()).ln();
    let (loss, delta) = quantile_loss(log_ratio, target, UNCERTAINTY_QUANTILE);
    (UNCERTAINTY_WEIGHT * loss, UNCERTAINTY_WEIGHT * delta)
}
