//! The Adam optimiser with decoupled weight decay, and the two losses that the trainers use.

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

pub struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: i32,
}

impl Adam {
    pub fn new(len: usize) -> Self {
        Self { means: vec![0.0; len], squares: vec![0.0; len], steps: 0 }
    }

    /// Moves `weights` against `gradients`, which it then clears. `decay` is per unit of `rate`.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], gradients: &mut [f32], rate: f32, decay: f32) {
        self.steps += 1;
        let unbiased =
            rate * (1.0 - SQUARE_DECAY.powi(self.steps)).sqrt() / (1.0 - MEAN_DECAY.powi(self.steps));
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            *mean = flush(*mean + (1.0 - MEAN_DECAY) * (*gradient - *mean));
            *square = flush(*square + (1.0 - SQUARE_DECAY) * (*gradient * *gradient - *square));
            *weight = flush(*weight - unbiased * *mean / (square.sqrt() + EPSILON) - rate * decay * *weight);
            *gradient = 0.0;
        }
    }
}

/// The moments of unused weights decay into subnormal numbers, which are very slow.
#[inline(always)]
fn flush(number: f32) -> f32 {
    if number.abs() < 1e-30 { 0.0 } else { number }
}

/// A rate that falls along half a cosine as `progress` goes from 0 to 1.
pub fn annealed(rate: f32, progress: f32) -> f32 {
    rate * (0.51 + 0.49 * (progress * std::f32::consts::PI).cos())
}

/// The cross-entropy of a logit against a target probability, and its derivative.
pub fn logistic_loss(logit: f32, target: f32) -> (f32, f32) {
    let loss = logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p();
    (loss, 1.0 / (1.0 + (-logit).exp()) - target)
}

/// The cross-entropy of a softmax against `target`: places in `logits` with shares that add up to 1.
/// Turns `logits` into its derivatives, times `weight`.
#[inline(always)]
pub fn softmax_loss(logits: &mut [f32], target: &[(usize, f32)], weight: f32) -> f32 {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let shortfall: f32 = target.iter().map(|&(at, share)| share * (top - logits[at])).sum();
    let mut total = 0.0;
    for logit in logits.iter_mut() {
        *logit = (*logit - top).max(-16.0).exp();
        total += *logit;
    }
    logits.iter_mut().for_each(|share| *share *= weight / total);
    target.iter().for_each(|&(at, share)| logits[at] -= weight * share);
    shortfall + total.ln()
}
