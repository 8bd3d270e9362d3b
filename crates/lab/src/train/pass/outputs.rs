//! The last stage of a value: from the first hidden layer to the logits of a win and of a loss, and the uncertainties.

use std::f32::consts::LN_2;

use bytemuck::Zeroable;

use super::super::algebra::{Algebra, transposed};
use super::super::sample::{DECIDED, Sample};
use super::Value;
use crate::losses::{logistic_loss, quantile_loss, softmax_loss};
use fivefold_core::eval::nnue::{HIDDEN, OutputLayers, SECOND_HIDDEN};
use fivefold_core::eval::{Uncertainty, VALUE_UNIT};

/// What each of the two values counts for, and each of its uncertainties.
const VALUE_WEIGHT: f32 = 0.5;
const UNCERTAINTY_WEIGHT: f32 = 0.05;
/// The share of searches that end no further below the value than its downside, and likewise above.
pub const UNCERTAINTY_QUANTILE: f32 = 0.85;
/// In log-odds. Smaller errors count as this, since zero has no logarithm.
const LEAST_ERROR: f32 = 0.06;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Outputs {
    second_transposed: [[f32; HIDDEN]; SECOND_HIDDEN],
    second: [f32; SECOND_HIDDEN],
    outcomes: [f32; 2],
    uncertainties: [f32; 2],
    outcome_deltas: [f32; 2],
    uncertainty_deltas: [f32; 2],
}

impl Outputs {
    pub fn new(layers: &OutputLayers<f32>) -> Box<Self> {
        let mut stage: Box<Self> = bytemuck::zeroed_box();
        stage.second_transposed = transposed(&layers.second);
        stage
    }

    /// The second hidden layer starts from `biases`.
    #[inline(always)]
    pub fn forward(
        &mut self,
        kernel: impl Algebra,
        layers: &OutputLayers<f32>,
        value: &Value,
        biases: &[f32; SECOND_HIDDEN],
    ) {
        self.second = kernel.dense(&value.first, &layers.second, biases);
        for which in 0..2 {
            let direct = layers.outcome_bias[which] + layers.outcome_shortcut[which] * value.pattern_value();
            self.outcomes[which] = kernel.dot(&self.second, &layers.outcome[which]) + direct;
            self.uncertainties[which] =
                kernel.dot(&self.second, &layers.uncertainty[which]) + layers.uncertainty_bias[which];
        }
    }

    /// Of the expected score.
    #[inline(always)]
    pub fn log_odds(&self) -> f32 {
        let [win, loss] = self.outcomes.map(|logit| logistic_loss(logit, 0.0).0);
        win - loss
    }

    /// The downside and the upside, in log-odds.
    #[cfg(test)]
    pub fn uncertainties(&self) -> [f32; 2] {
        self.uncertainties.map(|log_ratio| log_ratio.exp() * typical_uncertainty())
    }

    /// Returns the weighted loss, and keeps its deltas.
    #[inline(always)]
    pub fn loss(&mut self, sample: &Sample) -> f32 {
        let [win, draw, loss] = sample.outcome;
        let mut outcomes = [self.outcomes[0], LN_2, self.outcomes[1]];
        let outcome_loss = softmax_loss(&mut outcomes, &[(0, win), (1, draw), (2, loss)], VALUE_WEIGHT);
        // The error is a target alone: the value must not move to make its uncertainty right.
        let error = self.log_odds().clamp(-DECIDED, DECIDED) - sample.score;
        let [downside, upside] = self.uncertainties;
        let [downside, upside] = [uncertainty_loss(downside, error), uncertainty_loss(upside, -error)];
        self.outcome_deltas = [outcomes[0], outcomes[2]];
        self.uncertainty_deltas = [downside.1, upside.1];
        VALUE_WEIGHT * outcome_loss + downside.0 + upside.0
    }

    /// Returns the deltas of the biases that [`Self::forward`] was given.
    #[inline(always)]
    pub fn backward(
        &self,
        kernel: impl Algebra,
        (layers, gradients): (&OutputLayers<f32>, &mut OutputLayers<f32>),
        value: &mut Value,
    ) -> [f32; SECOND_HIDDEN] {
        for (which, delta) in self.outcome_deltas.into_iter().enumerate() {
            gradients.outcome_bias[which] += delta;
            gradients.outcome_shortcut[which] += delta * value.pattern_value();
            kernel.add_scaled(&mut gradients.outcome[which], &self.second, delta);
        }
        for (which, delta) in self.uncertainty_deltas.into_iter().enumerate() {
            gradients.uncertainty_bias[which] += delta;
            kernel.add_scaled(&mut gradients.uncertainty[which], &self.second, delta);
        }
        let deltas = kernel.weighted_sum(&self.outcome_deltas, &layers.outcome, &[0.0; SECOND_HIDDEN]);
        let deltas = kernel.weighted_sum(&self.uncertainty_deltas, &layers.uncertainty, &deltas);
        let deltas = kernel.gated(&deltas, &self.second);
        kernel.add_to(&mut gradients.second_bias, &deltas);
        let first = kernel.backward(&value.first, &self.second_transposed, &deltas, &mut gradients.second);
        kernel.add_to(&mut value.first_deltas, &first);
        deltas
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
