//! The Adam optimiser with decoupled weight decay, and the schedule of its rate.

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

/// A rate that holds at first, and then falls straight to nothing as `progress` reaches 1.
pub fn annealed(rate: f32, progress: f32) -> f32 {
    rate * ((1.0 - progress) / 0.8).min(1.0)
}
