//! The value's stage: from the tiles' sums to the logits of a win and of a loss, and the uncertainties.

use std::array::from_fn;
use std::mem::replace;

use bytemuck::Zeroable;

use super::super::algebra::{Algebra, transposed};
use super::super::sample::Sample;
use super::{Cells, set_bits};
use fivefold_core::eval::nnue::features::{MAX_TILES, PATTERN_VALUE};
use fivefold_core::eval::nnue::{BOARD_DIVISOR, HIDDEN, INPUTS, Layers, SECOND_HIDDEN, TILE_OUTPUTS, WIDTH};

const BOARD_SCALE: f32 = 1.0 / BOARD_DIVISOR as f32;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Value {
    tile_transposed: [[f32; WIDTH]; TILE_OUTPUTS],
    first_transposed: [[f32; INPUTS]; HIDDEN],
    second_transposed: [[f32; HIDDEN]; SECOND_HIDDEN],
    pub tile_outputs: [[f32; TILE_OUTPUTS]; MAX_TILES],
    inputs: [f32; INPUTS],
    pub first: [f32; HIDDEN],
    second: [f32; SECOND_HIDDEN],
    /// These two are zero between samples.
    pub tile_output_deltas: [[f32; TILE_OUTPUTS]; MAX_TILES],
    pub first_deltas: [f32; HIDDEN],
    pub outcomes: [f32; 2],
    pub uncertainties: [f32; 2],
}

impl Value {
    pub fn new(layers: &Layers<f32>) -> Box<Self> {
        let mut stage: Box<Self> = bytemuck::zeroed_box();
        stage.tile_transposed = transposed(&layers.tile);
        stage.first_transposed = transposed(&layers.first);
        stage.second_transposed = transposed(&layers.second);
        stage
    }

    #[inline(always)]
    pub fn forward(&mut self, kernel: impl Algebra, layers: &Layers<f32>, sample: &Sample, cells: &Cells) {
        let mut board = [0.0; WIDTH];
        let mut pooled = [0.0; TILE_OUTPUTS];
        for tile in set_bits(cells.used_tiles) {
            self.tile_outputs[tile] = kernel.dense(&cells.tiles[tile], &layers.tile, &layers.tile_bias);
            kernel.add_scaled(&mut board, &cells.tiles[tile], BOARD_SCALE);
            kernel.add_to(&mut pooled, &self.tile_outputs[tile]);
        }
        let context = sample.context();
        self.inputs[..WIDTH].copy_from_slice(&board);
        self.inputs[WIDTH..][..TILE_OUTPUTS].copy_from_slice(&pooled);
        self.inputs[WIDTH + TILE_OUTPUTS..].copy_from_slice(&context);
        self.first = kernel.dense(&self.inputs, &layers.first, &layers.first_bias);
        self.second = kernel.dense(&self.first, &layers.second, &layers.second_bias);
        for which in 0..2 {
            let direct = layers.outcome_bias[which] + layers.outcome_shortcut[which] * context[PATTERN_VALUE];
            self.outcomes[which] = kernel.dot(&self.second, &layers.outcome[which]) + direct;
            self.uncertainties[which] =
                kernel.dot(&self.second, &layers.uncertainty[which]) + layers.uncertainty_bias[which];
        }
    }

    #[inline(always)]
    pub fn backward(
        &mut self,
        kernel: impl Algebra,
        (layers, gradients): (&Layers<f32>, &mut Layers<f32>),
        cells: &mut Cells,
        [outcome_deltas, uncertainty_deltas]: [[f32; 2]; 2],
    ) {
        for (which, delta) in outcome_deltas.into_iter().enumerate() {
            gradients.outcome_bias[which] += delta;
            gradients.outcome_shortcut[which] += delta * self.inputs[WIDTH + TILE_OUTPUTS + PATTERN_VALUE];
            kernel.add_scaled(&mut gradients.outcome[which], &self.second, delta);
        }
        for (which, delta) in uncertainty_deltas.into_iter().enumerate() {
            gradients.uncertainty_bias[which] += delta;
            kernel.add_scaled(&mut gradients.uncertainty[which], &self.second, delta);
        }
        let deltas = kernel.weighted_sum(&outcome_deltas, &layers.outcome, &[0.0; SECOND_HIDDEN]);
        let deltas = kernel.weighted_sum(&uncertainty_deltas, &layers.uncertainty, &deltas);
        let deltas = kernel.gated(&deltas, &self.second);
        kernel.add_to(&mut gradients.second_bias, &deltas);
        let mut deltas =
            kernel.backward(&self.first, &self.second_transposed, &deltas, &mut gradients.second);

        kernel.add_to(&mut deltas, &replace(&mut self.first_deltas, [0.0; HIDDEN]));
        let deltas = kernel.gated(&deltas, &self.first);
        kernel.add_to(&mut gradients.first_bias, &deltas);
        let deltas = kernel.backward(&self.inputs, &self.first_transposed, &deltas, &mut gradients.first);

        let board: [f32; WIDTH] = from_fn(|i| deltas[i]);
        let pooled: [f32; TILE_OUTPUTS] = from_fn(|i| deltas[WIDTH + i]);
        for tile in set_bits(cells.used_tiles) {
            let mut deltas = replace(&mut self.tile_output_deltas[tile], [0.0; TILE_OUTPUTS]);
            kernel.add_to(&mut deltas, &pooled);
            let deltas = kernel.gated(&deltas, &self.tile_outputs[tile]);
            kernel.add_to(&mut gradients.tile_bias, &deltas);
            let mut deltas =
                kernel.backward(&cells.tiles[tile], &self.tile_transposed, &deltas, &mut gradients.tile);
            kernel.add_scaled(&mut deltas, &board, BOARD_SCALE);
            cells.tile_deltas[tile] = deltas;
        }
    }
}
