//! The policy's stage: each move's logit from its own cell, with weights that the board and its tile set.

use std::mem::replace;

use bytemuck::Zeroable;

use super::super::algebra::{Algebra, transposed};
use super::super::sample::Sample;
use super::{Cells, Value, set_bits};
use fivefold_core::eval::nnue::features::MAX_TILES;
use fivefold_core::eval::nnue::{HIDDEN, Layers, TILE_OUTPUTS, WIDTH};

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Policy {
    board_transposed: [[f32; HIDDEN]; WIDTH],
    tile_transposed: [[f32; TILE_OUTPUTS]; WIDTH],
    /// By tile.
    weights: [[f32; WIDTH]; MAX_TILES],
    /// By tile; zero between samples.
    weight_deltas: [[f32; WIDTH]; MAX_TILES],
    /// A bit for each tile in use that holds a move. In the others every channel is zero, so any weights do.
    tiles: u32,
}

impl Policy {
    pub fn new(layers: &Layers<f32>) -> Box<Self> {
        let mut stage: Box<Self> = bytemuck::zeroed_box();
        stage.board_transposed = transposed(&layers.board_policy);
        stage.tile_transposed = transposed(&layers.tile_policy);
        stage
    }

    #[inline(always)]
    pub fn forward(
        &mut self,
        kernel: impl Algebra,
        layers: &Layers<f32>,
        sample: &Sample,
        (cells, value): (&Cells, &Value),
        logits: &mut Vec<f32>,
    ) {
        let threatened = usize::from(sample.threatened);
        let common = kernel.weighted_sum(&value.first, &layers.board_policy, &layers.policy[threatened]);
        self.tiles = sample.moves.iter().fold(0, |tiles, each| tiles | 1 << each.tile) & cells.used_tiles;
        for tile in set_bits(self.tiles) {
            self.weights[tile] = kernel.weighted_sum(&value.tile_outputs[tile], &layers.tile_policy, &common);
        }
        for each in &sample.moves {
            let shortcut = layers.policy_shortcut[threatened] * each.pattern_prior();
            logits.push(
                kernel.dot(cells.channels(each.cell), &self.weights[usize::from(each.tile)]) + shortcut,
            );
        }
    }

    #[inline(always)]
    pub fn backward(
        &mut self,
        kernel: impl Algebra,
        gradients: &mut Layers<f32>,
        sample: &Sample,
        (cells, value): (&mut Cells, &mut Value),
        deltas: &[f32],
    ) {
        let threatened = usize::from(sample.threatened);
        for (each, &delta) in sample.moves.iter().zip(deltas) {
            let tile = usize::from(each.tile);
            kernel.add_scaled(&mut self.weight_deltas[tile], cells.channels(each.cell), delta);
            kernel.add_scaled(cells.deltas(each.cell), &self.weights[tile], delta);
            gradients.policy_shortcut[threatened] += delta * each.pattern_prior();
        }
        let mut common = [0.0; WIDTH];
        for tile in set_bits(self.tiles) {
            let deltas = replace(&mut self.weight_deltas[tile], [0.0; WIDTH]);
            kernel.add_to(&mut common, &deltas);
            value.tile_output_deltas[tile] = kernel.backward(
                &value.tile_outputs[tile],
                &self.tile_transposed,
                &deltas,
                &mut gradients.tile_policy,
            );
        }
        kernel.add_to(&mut gradients.policy[threatened], &common);
        let deltas =
            kernel.backward(&value.first, &self.board_transposed, &common, &mut gradients.board_policy);
        kernel.add_to(&mut value.first_deltas, &deltas);
    }
}
