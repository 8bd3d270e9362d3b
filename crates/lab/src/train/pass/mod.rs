//! The network in floating point: one sample forwards, and its gradient backwards.
//!
//! Each stage keeps what its backward step needs, and has *deltas* that the later stages add to:
//! the gradient of the loss with respect to its outputs.

mod cells;
mod mixing;
mod outputs;
mod policy;
mod pooling;
mod value;

use super::algebra::{Algebra, Aligned};
use super::sample::Sample;
use crate::labels::expected_score;
use crate::losses::{logistic_loss, softmax_loss};
use cells::Cells;
use fivefold_core::eval::nnue::{CHANNELS, Layers};
use fivefold_core::threat::set_bits;
use mixing::Mixing;
pub use outputs::Outputs;
#[cfg(test)]
pub use outputs::UNCERTAINTY_QUANTILE;
use policy::Policy;
use pooling::Pooling;
use value::Value;

/// What the policy's loss counts for beside the value's: after mixing, and before.
/// The policy must be good without mixing too, since it chooses the moves to mix.
pub const POLICY_WEIGHT: f32 = 0.15;
pub const UNMIXED_POLICY_WEIGHT: f32 = 0.05;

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
    /// Of the refined expected score alone, as `fit` reports it.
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
    pooling: Box<Pooling>,
    pub plain: Box<Outputs>,
    pub refined: Box<Outputs>,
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
            pooling: Pooling::new(&weights.layers.0),
            plain: Outputs::new(&weights.layers.0.plain),
            refined: Outputs::new(&weights.layers.0.refined),
            unmixed_logits: Vec::new(),
            logits: Vec::new(),
        }
    }

    /// Leaves both values and the moves' logits.
    #[inline(always)]
    pub fn forward(&mut self, kernel: impl Algebra, sample: &Sample) {
        let layers = &self.weights.layers.0;
        self.cells.forward(kernel, self.weights, sample);
        self.value.forward(kernel, layers, sample, &self.cells);
        self.plain.forward(kernel, &layers.plain, &self.value, &layers.plain.second_bias);
        self.unmixed_logits.clear();
        self.policy.forward(kernel, layers, sample, (&self.cells, &self.value), &mut self.unmixed_logits);
        self.logits.clone_from(&self.unmixed_logits);
        self.mixing.forward(kernel, &layers.mixing, sample, (&self.cells, &self.value), &mut self.logits);
        let biases = self.pooling.forward(kernel, layers, &mut self.mixing.shortlist, &self.logits);
        self.refined.forward(kernel, &layers.refined, &self.value, &biases);
    }

    /// Adds the sample's gradient to `gradients`, if there are any.
    #[inline(always)]
    pub fn learn(
        &mut self,
        kernel: impl Algebra,
        sample: &Sample,
        gradients: Option<&mut Tensors>,
    ) -> Losses {
        self.forward(kernel, sample);
        let value = logistic_loss(self.refined.log_odds(), expected_score(sample.outcome)).0;
        let mut objective = self.plain.loss(sample) + self.refined.loss(sample);
        let mut policy = None;
        if sample.policy.is_empty() {
            self.unmixed_logits.fill(0.0);
            self.logits.fill(0.0);
        } else {
            let unmixed = softmax_loss(&mut self.unmixed_logits, &sample.policy, UNMIXED_POLICY_WEIGHT);
            let mixed = softmax_loss(&mut self.logits, &sample.policy, POLICY_WEIGHT);
            objective += UNMIXED_POLICY_WEIGHT * unmixed + POLICY_WEIGHT * mixed;
            policy = Some([unmixed, mixed]);
        }
        if let Some(gradients) = gradients {
            self.backward(kernel, sample, gradients);
        }
        Losses { objective, value, policy }
    }

    #[inline(always)]
    fn backward(&mut self, kernel: impl Algebra, sample: &Sample, all_gradients: &mut Tensors) {
        let Self { weights, cells, value, policy, mixing, pooling, plain, refined, unmixed_logits, logits } =
            self;
        let layers = &weights.layers.0;
        let gradients = &mut all_gradients.layers.0;
        let bias_deltas = refined.backward(kernel, (&layers.refined, &mut gradients.refined), value);
        pooling.backward(kernel, gradients, &bias_deltas, &mut mixing.shortlist, logits);
        mixing.backward(kernel, (&layers.mixing, &mut gradients.mixing), sample, (cells, value), logits);
        unmixed_logits.iter_mut().zip(&*logits).for_each(|(delta, later)| *delta += later);
        policy.backward(kernel, gradients, sample, (cells, value), unmixed_logits);
        plain.backward(kernel, (&layers.plain, &mut gradients.plain), value);
        value.backward(kernel, gradients, cells);
        cells.backward(kernel, all_gradients, sample);
    }
}
