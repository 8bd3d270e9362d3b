//! The value: the layers after the codebook, in integers.

use bytemuck::{Pod, Zeroable};

use super::accumulator::Accumulator;
use super::dense::{Dense, total};
use super::features::{MAX_TILES, PATTERN_VALUE};
use super::layers::Layers;
use super::{
    BOARD_DIVISOR, CHANNELS, CONTEXT, HIDDEN, INPUT_ONE, INPUTS, SECOND_HIDDEN, TILE_OUTPUTS, WEIGHT_ONE,
    WIDTH,
};
use crate::eval::{MAX_VALUE, StaticEval, Uncertainty, VALUE_UNIT};
use crate::simd::Kernel;
use crate::threat::set_bits;
use fivefold_rules::Color;

/// Black's channels, then White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector(pub [[i16; CHANNELS]; 2]);

/// What the value's layers make of a position. The policy reads it too.
#[derive(Clone, Copy, Zeroable)]
pub struct Activations {
    pub tiles: [[i16; TILE_OUTPUTS]; MAX_TILES],
    pub first: [i16; HIDDEN],
}

pub struct Head {
    /// By the side to move.
    tile: [Dense<{ WIDTH / 2 }, { TILE_OUTPUTS / 16 }>; 2],
    first: Dense<{ INPUTS / 2 }, { HIDDEN / 16 }>,
    second: Dense<{ HIDDEN / 2 }, { SECOND_HIDDEN / 16 }>,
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

impl Head {
    pub fn new(layers: &Layers<i16>) -> Self {
        let tile = |mover: Color| {
            Dense::new(|i, o| layers.tile[(i + mover.index() * CHANNELS) % WIDTH][o], &layers.tile_bias)
        };
        Self {
            tile: Color::BOTH.map(tile),
            first: Dense::new(|i, o| layers.first[i][o], &layers.first_bias),
            second: Dense::new(|i, o| layers.second[i][o], &layers.second_bias),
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

    /// Takes the sums of the tiles as far as the first hidden layer. Those not in use add nothing.
    #[inline(always)]
    pub fn activate(
        &self,
        kernel: impl Kernel,
        accumulator: &mut Accumulator,
        mover: Color,
        context: &[i16; CONTEXT],
        activations: &mut Activations,
    ) {
        let mut board = [[0i16; CHANNELS]; 2];
        let mut pooled = [0i16; TILE_OUTPUTS];
        for at in set_bits(accumulator.used_tiles()) {
            let (sums, &outputs) = accumulator.tile(
                at,
                mover,
                #[inline(always)]
                |sums| {
                    let mut outputs = [0; TILE_OUTPUTS];
                    self.tile[mover.index()].apply(kernel, sums.0.as_flattened(), &mut outputs);
                    outputs
                },
            );
            activations.tiles[at] = outputs;
            for (total, output) in pooled.iter_mut().zip(outputs) {
                *total = total.saturating_add(output);
            }
            for (total, &sums) in board.iter_mut().zip(&sums.0) {
                *total = kernel.saturating_add(*total, sums);
            }
        }
        let mut inputs = [0; INPUTS];
        for (half, color) in inputs.chunks_exact_mut(CHANNELS).zip([mover, !mover]) {
            for (input, total) in half.iter_mut().zip(&board[color.index()]) {
                *input = total >> BOARD_DIVISOR.ilog2();
            }
        }
        inputs[WIDTH..][..TILE_OUTPUTS].copy_from_slice(&pooled);
        inputs[WIDTH + TILE_OUTPUTS..].copy_from_slice(context);
        self.first.apply(kernel, &inputs, &mut activations.first);
    }

    /// The value is the log-odds of the mover's expected score.
    #[inline(always)]
    pub fn value(
        &self,
        kernel: impl Kernel,
        activations: &Activations,
        context: &[i16; CONTEXT],
    ) -> StaticEval {
        let mut second = [0; SECOND_HIDDEN];
        self.second.apply(kernel, &activations.first, &mut second);
        let [win, loss] = &self.outcomes;
        let [downside, upside] = &self.uncertainties;
        let value =
            softplus(win.apply(kernel, &second, context)) - softplus(loss.apply(kernel, &second, context));
        StaticEval {
            value: value.clamp(-MAX_VALUE, MAX_VALUE),
            downside: Uncertainty::from_log_ratio(downside.apply(kernel, &second, context)),
            upside: Uncertainty::from_log_ratio(upside.apply(kernel, &second, context)),
        }
    }
}

impl Output {
    /// In units of a value.
    #[inline(always)]
    fn apply(&self, kernel: impl Kernel, hidden: &[i16; SECOND_HIDDEN], context: &[i16; CONTEXT]) -> i32 {
        let sum = i64::from(total(kernel.add_pair_products([0; 16], hidden, &self.weights)))
            + i64::from(self.bias) * i64::from(INPUT_ONE)
            + i64::from(self.shortcut) * i64::from(context[PATTERN_VALUE]);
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
