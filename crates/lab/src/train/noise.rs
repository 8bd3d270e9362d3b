//! The weights that a new network starts from.

use fastrand::Rng;

use fivefold_core::eval::nnue::{CHANNELS, Layers, MixingLayers};

/// Close to the pattern weights alone, with noise to tell the units apart.
pub fn randomise_layers(layers: &mut Layers<f32>, rng: &mut Rng) {
    randomise_unused_units(layers, rng);
    randomise(layers.plain.outcome.as_flattened_mut(), 0.05, rng);
    randomise(layers.policy.as_flattened_mut(), 0.2, rng);
    randomise(layers.board_policy.as_flattened_mut(), 0.05, rng);
    randomise(layers.tile_policy.as_flattened_mut(), 0.05, rng);
    layers.cell_bias = [-0.05; CHANNELS];
    layers.plain.outcome_bias = [3.0; 2];
    layers.plain.outcome_shortcut = [1.0, -1.0];
    layers.policy_shortcut = [1.0; 2];
    layers.refined = layers.plain;
}

/// A unit with no weights in or out, as a narrower network leaves it, would never get a gradient.
/// Only those going in are set, so the outputs start as they were.
pub fn randomise_unused_units(layers: &mut Layers<f32>, rng: &mut Rng) {
    randomise_unused_columns(&mut layers.tile, 0.25, rng);
    randomise_unused_columns(&mut layers.first, 0.2, rng);
    randomise_unused_columns(&mut layers.plain.second, 0.35, rng);
}

fn randomise_unused_columns<const N: usize>(matrix: &mut [[f32; N]], limit: f32, rng: &mut Rng) {
    for column in 0..N {
        if matrix.iter().all(|row| row[column] == 0.0) {
            matrix.iter_mut().for_each(|row| randomise(&mut row[column..=column], limit, rng));
        }
    }
}

/// The output stays zero, so the priors start as they were.
pub fn randomise_mixing(layers: &mut MixingLayers<f32>, rng: &mut Rng) {
    // Every ray starts alike, so that the rare ones start sensibly.
    randomise(layers.rays[0].as_flattened_mut(), 0.4, rng);
    let first = layers.rays[0];
    layers.rays.fill(first);
    layers.lines.as_flattened_mut().fill(0.7);
    randomise(layers.from_neighbours.as_flattened_mut(), 0.3, rng);
    randomise(layers.from_cell.as_flattened_mut(), 0.2, rng);
    randomise(layers.from_board.as_flattened_mut(), 0.05, rng);
}

pub fn randomise(weights: &mut [f32], limit: f32, rng: &mut Rng) {
    weights.fill_with(|| limit * (2.0 * rng.f32() - 1.0));
}
