//! The value's stage: from the tiles' sums to the first hidden layer.

use std::array::from_fn;
use std::mem::replace;

use bytemuck::Zeroable;

use super::super::algebra::{Algebra, transposed};
use super::super::sample::Sample;
use super::{Cells, set_bits};
use fivefold_core::eval::nnue::features::{MAX_TILES, PATTERN_VALUE};
use fivefold_core::eval::nnue::{BOARD_DIVISOR, HIDDEN, INPUTS, Layers, TILE_OUTPUTS, WIDTH};

const BOARD_SCALE: f32 = 1.0 / BOARD_DIVISOR as f32;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Value {
    tile_transposed: [[f32; WIDTH]; TILE_OUTPUTS],
    first_transposed: [[f32; INPUTS]; HIDDEN],
    pub tile_outputs: [[f32; TILE_OUTPUTS]; MAX_TILES],
    inputs: [f32; INPUTS],
    pub first: [f32; HIDDEN],
    /// These two are zero between samples.
    pub tile_output_deltas: [[f32; TILE_OUTPUTS]; MAX_TILES],
    pub first_deltas: [f32; HIDDEN],
}

impl Value {
    pub fn new(layers: &Layers<f32>) -> Box<Self> {
        let mut stage: Box<Self> = bytemuck::zeroed_box();
        stage.tile_transposed = transposed(&layers.tile);
        stage.first_transposed = transposed(&layers.first);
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
    }

    #[inline(always)]
    pub fn pattern_value(&self) -> f32 {
        self.inputs[WIDTH + TILE_OUTPUTS + PATTERN_VALUE]
    }

    #[inline(always)]
    pub fn backward(&mut self, kernel: impl Algebra, gradients: &mut Layers<f32>, cells: &mut Cells) {
        let deltas = kernel.gated(&replace(&mut self.first_deltas, [0.0; HIDDEN]), &self.first);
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
