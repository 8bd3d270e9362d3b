//! The refined value, which also reads what the mixing found at the likeliest moves.
//!
//! The plain value sees cells one by one. This one knows whether the mover's best moves join up with their
//! neighbours, or which defences are left. It costs little once a position's moves have been rated.

use super::dense::Matrix;
use super::head::Activations;
use super::layers::Layers;
use super::mixing::MixedMove;
use super::outputs::{GROUPS, Outputs};
use super::{MIXING_HIDDEN, POOLED};
use crate::eval::{StaticEval, relative_chance};
use crate::simd::{Kernel, Lanes};

pub struct Refiner {
    from_moves: Matrix<{ POOLED / 2 }, GROUPS>,
    outputs: Outputs,
}

impl Refiner {
    pub fn new(layers: &Layers<i16>) -> Self {
        Self {
            from_moves: Matrix::new(|i, o| layers.from_moves[i][o]),
            outputs: Outputs::new(&layers.refined),
        }
    }

    #[inline(always)]
    pub fn value(&self, kernel: impl Kernel, activations: &Activations, moves: &[MixedMove]) -> StaticEval {
        let sums = self.outputs.second_sums(kernel, activations);
        let sums = self.from_moves.add_products(kernel, sums, pooled(kernel, moves).as_flattened());
        StaticEval { is_refined: true, ..self.outputs.eval(kernel, &sums, activations.pattern_value) }
    }
}

/// The mean of the moves' hidden layers, each weighted by its share of the policy, and their maximum.
#[inline(always)]
fn pooled(kernel: impl Kernel, moves: &[MixedMove]) -> [Lanes; 2] {
    let best = moves.iter().fold(i32::MIN, |best, each| best.max(each.prior));
    let chance = |each: &MixedMove| relative_chance(best - each.prior);
    let total: i32 = moves.iter().map(chance).sum();
    let [mut mean, mut maximum] = [[0; MIXING_HIDDEN]; 2];
    for each in moves {
        let share = (chance(each) * i32::from(i16::MAX) / total) as i16;
        mean = kernel.saturating_add(mean, kernel.multiply_rounded(each.hidden, [share; 32]));
        maximum = kernel.add(maximum, kernel.rectify(kernel.subtract(each.hidden, maximum)));
    }
    [mean, maximum]
}
