//! From the first hidden layer to a value and its uncertainties, in integers.

use super::dense::{Matrix, rectified, starting_sums, total};
use super::head::Activations;
use super::layers::OutputLayers;
use super::{HIDDEN, INPUT_ONE, SECOND_HIDDEN, WEIGHT_ONE};
use crate::eval::{MAX_VALUE, StaticEval, Uncertainty, VALUE_UNIT};
use crate::simd::{Kernel, Sums};

pub const GROUPS: usize = SECOND_HIDDEN / 16;

pub struct Outputs {
    second: Matrix<{ HIDDEN / 2 }, GROUPS>,
    second_biases: [Sums; GROUPS],
    /// For a win, then for a loss.
    outcomes: [Output; 2],
    /// The downside, then the upside.
    uncertainties: [Output; 2],
}

struct Output {
    weights: [i16; SECOND_HIDDEN],
    bias: i16,
    shortcut: i16,
}

impl Outputs {
    pub fn new(layers: &OutputLayers<i16>) -> Self {
        Self {
            second: Matrix::new(|i, o| layers.second[i][o]),
            second_biases: starting_sums(&layers.second_bias),
            outcomes: [0, 1].map(|which| Output {
                weights: layers.outcome[which],
                bias: layers.outcome_bias[which],
                shortcut: layers.outcome_shortcut[which],
            }),
            uncertainties: [0, 1].map(|which| Output {
                weights: layers.uncertainty[which],
                bias: layers.uncertainty_bias[which],
                shortcut: 0,
            }),
        }
    }

    /// The second hidden layer, before its rectifier.
    #[inline(always)]
    pub fn second_sums(&self, kernel: impl Kernel, activations: &Activations) -> [Sums; GROUPS] {
        self.second.add_products(kernel, self.second_biases, &activations.first)
    }

    /// The value is the log-odds of the mover's expected score.
    #[inline(always)]
    pub fn eval(&self, kernel: impl Kernel, second_sums: &[Sums; GROUPS], pattern_value: i16) -> StaticEval {
        let mut second = [0; SECOND_HIDDEN];
        rectified(second_sums, &mut second);
        let [win, loss] = &self.outcomes;
        let [downside, upside] = &self.uncertainties;
        let value = softplus(win.apply(kernel, &second, pattern_value))
            - softplus(loss.apply(kernel, &second, pattern_value));
        StaticEval {
            value: value.clamp(-MAX_VALUE, MAX_VALUE),
            downside: Uncertainty::from_log_ratio(downside.apply(kernel, &second, pattern_value)),
            upside: Uncertainty::from_log_ratio(upside.apply(kernel, &second, pattern_value)),
            is_refined: false,
        }
    }
}

impl Output {
    /// In units of a value.
    #[inline(always)]
    fn apply(&self, kernel: impl Kernel, hidden: &[i16; SECOND_HIDDEN], pattern_value: i16) -> i32 {
        let sum = i64::from(total(kernel.add_pair_products([0; 16], hidden, &self.weights)))
            + i64::from(self.bias) * i64::from(INPUT_ONE)
            + i64::from(self.shortcut) * i64::from(pattern_value);
        (sum * i64::from(VALUE_UNIT) / i64::from(INPUT_ONE * WEIGHT_ONE)) as i32
    }
}

/// ln(1 + e^x) in units of a value, to within 0.02. Its bend is a quartic that ends at 5.6.
#[inline(always)]
fn softplus(x: i32) -> i32 {
    const END: i32 = 28 * VALUE_UNIT / 5;
    let left = (END - x.abs()).max(0) * 1024 / END;
    x.max(0) + ((((left * left) >> 10).pow(2) * (693 * VALUE_UNIT / 1000)) >> 20)
}
