//! The value: the layers after the codebook, in integers.

use bytemuck::{Pod, Zeroable};

use super::accumulator::Accumulator;
use super::dense::Dense;
use super::features::{MAX_TILES, PATTERN_VALUE};
use super::layers::Layers;
use super::outputs::Outputs;
use super::{BOARD_DIVISOR, CHANNELS, CONTEXT, HIDDEN, INPUTS, TILE_OUTPUTS, WIDTH};
use crate::eval::StaticEval;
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
    pub pattern_value: i16,
}

pub struct Head {
    /// By the side to move.
    tile: [Dense<{ WIDTH / 2 }, { TILE_OUTPUTS / 16 }>; 2],
    first: Dense<{ INPUTS / 2 }, { HIDDEN / 16 }>,
    outputs: Outputs,
}

impl Head {
    pub fn new(layers: &Layers<i16>) -> Self {
        let tile = |mover: Color| {
            Dense::new(|i, o| layers.tile[(i + mover.index() * CHANNELS) % WIDTH][o], &layers.tile_bias)
        };
        Self {
            tile: Color::BOTH.map(tile),
            first: Dense::new(|i, o| layers.first[i][o], &layers.first_bias),
            outputs: Outputs::new(&layers.plain),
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
        activations.pattern_value = context[PATTERN_VALUE];
    }

    #[inline(always)]
    pub fn value(&self, kernel: impl Kernel, activations: &Activations) -> StaticEval {
        self.outputs.eval(kernel, &self.outputs.second_sums(kernel, activations), activations.pattern_value)
    }
}
