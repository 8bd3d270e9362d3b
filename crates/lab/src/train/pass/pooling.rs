//! The stage that gives the refined value its view of the mixed moves: their hidden layers' mean and maximum.

use bytemuck::{Zeroable, cast, cast_ref};

use super::super::algebra::{Algebra, transposed};
use super::mixing::Mixed;
use fivefold_core::eval::nnue::{Layers, MIXING_HIDDEN, POOLED, SECOND_HIDDEN};

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Pooling {
    transposed: [[f32; POOLED]; SECOND_HIDDEN],
    /// The mean, then the maximum.
    pooled: [[f32; MIXING_HIDDEN]; 2],
}

impl Pooling {
    pub fn new(layers: &Layers<f32>) -> Box<Self> {
        let mut stage: Box<Self> = bytemuck::zeroed_box();
        stage.transposed = transposed(&layers.from_moves);
        stage
    }

    /// Sets the moves' shares, and returns the biases of the refined value's second hidden layer.
    #[inline(always)]
    pub fn forward(
        &mut self,
        kernel: impl Algebra,
        layers: &Layers<f32>,
        moves: &mut [Mixed],
        logits: &[f32],
    ) -> [f32; SECOND_HIDDEN] {
        let top = moves.iter().map(|each| logits[each.at]).fold(f32::MIN, f32::max);
        moves.iter_mut().for_each(|each| each.share = (logits[each.at] - top).exp());
        let total: f32 = moves.iter().map(|each| each.share).sum();
        let [mut mean, mut maximum] = [[0.0; MIXING_HIDDEN]; 2];
        for each in moves {
            each.share /= total;
            kernel.add_scaled(&mut mean, &each.hidden, each.share);
            maximum.iter_mut().zip(each.hidden).for_each(|(most, unit)| *most = most.max(unit));
        }
        self.pooled = [mean, maximum];
        kernel.weighted_sum(cast_ref(&self.pooled), &layers.from_moves, &layers.refined.second_bias)
    }

    /// Sets the deltas of the moves' hidden layers, and adds to those of their logits.
    #[inline(always)]
    pub fn backward(
        &self,
        kernel: impl Algebra,
        gradients: &mut Layers<f32>,
        bias_deltas: &[f32; SECOND_HIDDEN],
        moves: &mut [Mixed],
        logit_deltas: &mut [f32],
    ) {
        let [mean, maximum] = &self.pooled;
        let deltas =
            kernel.backward(cast_ref(&self.pooled), &self.transposed, bias_deltas, &mut gradients.from_moves);
        let [of_mean, mut of_maximum]: [[f32; MIXING_HIDDEN]; 2] = cast(deltas);
        let along_mean = kernel.dot(mean, &of_mean);
        for each in moves {
            logit_deltas[each.at] += each.share * (kernel.dot(&each.hidden, &of_mean) - along_mean);
            for unit in 0..MIXING_HIDDEN {
                // Of equal moves only the first takes the maximum's delta.
                let taken = if each.hidden[unit] >= maximum[unit] { of_maximum[unit] } else { 0.0 };
                of_maximum[unit] -= taken;
                each.hidden_deltas[unit] = each.share * of_mean[unit] + taken;
            }
        }
    }
}
