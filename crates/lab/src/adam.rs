//! The Adam optimiser with decoupled weight decay, and the schedule of its rate.

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
const EPSILON: f32 = 1e-8;

/// One step, which may be applied to the weights part by part.
#[derive(Clone, Copy)]
pub struct Step {
    unbiased_rate: f32,
    decay: f32,
}

impl Step {
    /// The first step's `number` is 1. `decay` is per unit of `rate`.
    pub fn new(number: u32, rate: f32, decay: f32) -> Self {
        let filled = |decay: f32| 1.0 - decay.powi(number.min(i32::MAX as u32) as i32);
        Self { unbiased_rate: rate * filled(SQUARE_DECAY).sqrt() / filled(MEAN_DECAY), decay: rate * decay }
    }

    /// Moves `weights` against `gradients`, and updates the running means of those and of their squares.
    #[inline(always)]
    pub fn apply(self, weights: &mut [f32], gradients: &[f32], [means, squares]: [&mut [f32]; 2]) {
        let moments = means.iter_mut().zip(squares);
        for ((weight, gradient), (mean, square)) in weights.iter_mut().zip(gradients).zip(moments) {
            *mean = flush(*mean + (1.0 - MEAN_DECAY) * (gradient - *mean));
            *square = flush(*square + (1.0 - SQUARE_DECAY) * (gradient * gradient - *square));
            let change = self.unbiased_rate * *mean / (square.sqrt() + EPSILON);
            *weight = flush(*weight - change - self.decay * *weight);
        }
    }
}

/// Keeps the running means for one run of weights.
pub struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    steps: u32,
}

impl Adam {
    pub fn new(len: usize) -> Self {
        Self { means: vec![0.0; len], squares: vec![0.0; len], steps: 0 }
    }

    /// Moves `weights` against `gradients`, which it then clears.
    pub fn step(&mut self, weights: &mut [f32], gradients: &mut [f32], rate: f32, decay: f32) {
        self.steps += 1;
        Step::new(self.steps, rate, decay).apply(weights, gradients, [&mut self.means, &mut self.squares]);
        gradients.fill(0.0);
    }
}

/// The moments of unused weights decay into subnormal numbers, which are very slow.
#[inline(always)]
fn flush(number: f32) -> f32 {
    if number.abs() < 1e-30 { 0.0 } else { number }
}

/// A rate that holds at first, and then falls straight to nothing as `progress` reaches 1.
pub fn annealed(rate: f32, progress: f32) -> f32 {
    rate * ((1.0 - progress) / 0.8).min(1.0)
}
