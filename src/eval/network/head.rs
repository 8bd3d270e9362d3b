//! The layers after the codebook, in integers.

use bytemuck::{Pod, Zeroable};

use super::features::PATTERN_VALUE;
use super::{BOARD_DIVISOR, CHANNELS, CONTEXT, HIDDEN, INPUT_ONE, INPUTS, TILE_OUTPUTS, WEIGHT_ONE, WIDTH};
use crate::eval::VALUE_UNIT;
use crate::game::Color;
use crate::simd::{Kernel, Sums};

/// Black's channels, then White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Vector(pub [[i16; CHANNELS]; 2]);

/// The weights besides the codebook, as files and the trainer have them. Matrices are by input, then output;
/// the mover's channels come first.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct Layers<T> {
    pub cell_bias: [T; CHANNELS],
    pub tile: [[T; TILE_OUTPUTS]; WIDTH],
    pub tile_bias: [T; TILE_OUTPUTS],
    pub first: [[T; HIDDEN]; INPUTS],
    pub first_bias: [T; HIDDEN],
    pub second: [[T; HIDDEN]; HIDDEN],
    pub second_bias: [T; HIDDEN],
    /// The log-odds of a win against half a draw, and of a loss likewise.
    pub outcome: [[T; HIDDEN]; 2],
    pub outcome_bias: [T; 2],
    /// From the pattern weights' value straight to the outcomes.
    pub outcome_shortcut: [T; 2],
    /// With no threat to answer, then with one.
    pub policy: [[[T; CHANNELS]; 2]; 2],
    /// The weight of the pattern weights' prior, likewise.
    pub policy_shortcut: [T; 2],
}

// SAFETY: every field is an array of `T`, so `repr(C)` leaves no padding, and any bits are valid.
unsafe impl<T: Pod> Pod for Layers<T> {}

impl<T: Pod> Layers<T> {
    pub fn flat(&self) -> &[T] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn flat_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }
}

/// For a pair of inputs and sixteen outputs: each output's two weights.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PairWeights([i16; 32]);

/// A rectified layer with `PAIRS` pairs of inputs and `GROUPS` groups of sixteen outputs.
struct Dense<const PAIRS: usize, const GROUPS: usize> {
    weights: [[PairWeights; GROUPS]; PAIRS],
    biases: [Sums; GROUPS],
}

impl<const PAIRS: usize, const GROUPS: usize> Dense<PAIRS, GROUPS> {
    fn new(weight: impl Fn(usize, usize) -> i16, biases: &[i16]) -> Self {
        let pair_weights = |pair: usize, group: usize| {
            PairWeights(std::array::from_fn(|i| weight(2 * pair + i % 2, 16 * group + i / 2)))
        };
        Self {
            weights: std::array::from_fn(|pair| std::array::from_fn(|group| pair_weights(pair, group))),
            biases: std::array::from_fn(|group| {
                std::array::from_fn(|i| i32::from(biases[16 * group + i]) * INPUT_ONE)
            }),
        }
    }

    #[inline(always)]
    fn apply(&self, kernel: impl Kernel, inputs: &[i16], outputs: &mut [i16]) {
        let mut sums = self.biases;
        for (&pair, weights) in inputs.as_chunks::<2>().0[..PAIRS].iter().zip(&self.weights) {
            let repeated: [i16; 32] = bytemuck::cast([bytemuck::cast::<_, i32>(pair); 16]);
            for (sums, weights) in sums.iter_mut().zip(weights) {
                *sums = kernel.add_pair_products(*sums, &repeated, &weights.0);
            }
        }
        for (output, sum) in outputs[..16 * GROUPS].iter_mut().zip(sums.as_flattened()) {
            *output = (sum >> WEIGHT_ONE.ilog2()).clamp(0, i16::MAX.into()) as i16;
        }
    }
}

pub struct Head {
    pub layers: Layers<i16>,
    /// By the side to move.
    tile: [Dense<{ WIDTH / 2 }, { TILE_OUTPUTS / 16 }>; 2],
    first: Dense<{ INPUTS / 2 }, { HIDDEN / 16 }>,
    second: Dense<{ HIDDEN / 2 }, { HIDDEN / 16 }>,
}

impl Head {
    pub fn new(layers: &Layers<i16>) -> Self {
        let tile = |mover: Color| {
            Dense::new(|i, o| layers.tile[(i + mover.index() * CHANNELS) % WIDTH][o], &layers.tile_bias)
        };
        Self {
            layers: *layers,
            tile: Color::BOTH.map(tile),
            first: Dense::new(|i, o| layers.first[i][o], &layers.first_bias),
            second: Dense::new(|i, o| layers.second[i][o], &layers.second_bias),
        }
    }

    /// The log-odds of the mover's expected score, in units of a value.
    #[inline(always)]
    pub fn value(
        &self,
        kernel: impl Kernel,
        tiles: &[Vector],
        mover: Color,
        context: &[i16; CONTEXT],
    ) -> i32 {
        let (mut board, mut pooled) = ([[0i16; CHANNELS]; 2], [0i16; TILE_OUTPUTS]);
        for tile in tiles {
            let mut outputs = [0; TILE_OUTPUTS];
            self.tile[mover.index()].apply(kernel, tile.0.as_flattened(), &mut outputs);
            for (total, output) in pooled.iter_mut().zip(outputs) {
                *total = total.saturating_add(output);
            }
            for (total, sum) in board.as_flattened_mut().iter_mut().zip(tile.0.as_flattened()) {
                *total = total.saturating_add(*sum);
            }
        }
        let (mut inputs, mut first, mut second) = ([0; INPUTS], [0; HIDDEN], [0; HIDDEN]);
        for (half, color) in inputs.chunks_exact_mut(CHANNELS).zip([mover, !mover]) {
            for (input, total) in half.iter_mut().zip(&board[color.index()]) {
                *input = total >> BOARD_DIVISOR.ilog2();
            }
        }
        inputs[WIDTH..][..TILE_OUTPUTS].copy_from_slice(&pooled);
        inputs[WIDTH + TILE_OUTPUTS..].copy_from_slice(context);
        self.first.apply(kernel, &inputs, &mut first);
        self.second.apply(kernel, &first, &mut second);
        softplus(self.outcome(kernel, 0, &second, context))
            - softplus(self.outcome(kernel, 1, &second, context))
    }

    #[inline(always)]
    fn outcome(
        &self,
        kernel: impl Kernel,
        which: usize,
        hidden: &[i16; HIDDEN],
        context: &[i16; CONTEXT],
    ) -> i32 {
        let layers = &self.layers;
        let sum = i64::from(total(kernel.add_pair_products([0; 16], hidden, &layers.outcome[which])))
            + i64::from(layers.outcome_bias[which]) * i64::from(INPUT_ONE)
            + i64::from(layers.outcome_shortcut[which]) * i64::from(context[PATTERN_VALUE]);
        (sum * i64::from(VALUE_UNIT) / i64::from(INPUT_ONE * WEIGHT_ONE)) as i32
    }

    /// A move's prior, from its cell's sums and the pattern weights' prior.
    #[inline(always)]
    pub fn prior(
        &self,
        kernel: impl Kernel,
        cell: &Vector,
        mover: Color,
        threatened: bool,
        pattern_prior: i32,
    ) -> i32 {
        let mut sums = [0; 16];
        for (color, weights) in [mover, !mover].into_iter().zip(&self.layers.policy[usize::from(threatened)])
        {
            let mut active = cell.0[color.index()];
            active.iter_mut().for_each(|sum| *sum = (*sum).max(0));
            for (active, weights) in active.as_chunks().0.iter().zip(weights.as_chunks().0) {
                sums = kernel.add_pair_products(sums, active, weights);
            }
        }
        let shortcut =
            pattern_prior.wrapping_mul(self.layers.policy_shortcut[usize::from(threatened)].into());
        (total(sums).wrapping_add(shortcut) >> WEIGHT_ONE.ilog2()).clamp(i16::MIN.into(), i16::MAX.into())
    }
}

#[inline(always)]
fn total(sums: Sums) -> i32 {
    sums.iter().fold(0, |total, &sum| total.wrapping_add(sum))
}

/// ln(1 + e^x) in units of a value, to within 0.02. Its bend is a quartic that ends at 5.6.
#[inline(always)]
fn softplus(x: i32) -> i32 {
    const END: i32 = 28 * VALUE_UNIT / 5;
    let left = (END - x.abs()).max(0) * 1024 / END;
    x.max(0) + ((((left * left) >> 10).pow(2) * (693 * VALUE_UNIT / 1000)) >> 20)
}
