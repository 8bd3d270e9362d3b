//! The policy: a dot product with a cell's sums, whose weights depend on the board and on the cell's tile.

use bytemuck::Zeroable;

use super::dense::{Matrix, starting_sums, total};
use super::features::TILE_LIMIT;
use super::head::{Activations, Vector};
use super::layers::Layers;
use super::{CHANNELS, HIDDEN, INPUT_ONE, TILE_OUTPUTS, WEIGHT_ONE, WIDTH};
use crate::simd::{Kernel, Sums};
use crate::threat::set_bits;
use fivefold_rules::Color;

const GROUPS: usize = WIDTH / 16;

/// For one side to move, with its outputs in the order of a [`Vector`].
pub struct Policy {
    /// With no threat to answer, then with one.
    biases: [[Sums; GROUPS]; 2],
    shortcuts: [i16; 2],
    from_board: Matrix<{ HIDDEN / 2 }, GROUPS>,
    from_tile: Matrix<{ TILE_OUTPUTS / 2 }, GROUPS>,
}

impl Policy {
    pub fn new(layers: &Layers<i16>, mover: Color) -> Self {
        let stored = |output: usize| (output + mover.index() * CHANNELS) % WIDTH;
        let biases = |weights: [i16; WIDTH]| {
            starting_sums(&std::array::from_fn::<_, WIDTH, _>(|o| weights[stored(o)]))
        };
        Self {
            biases: layers.policy.map(biases),
            shortcuts: layers.policy_shortcut,
            from_board: Matrix::new(|i, o| layers.board_policy[i][stored(o)]),
            from_tile: Matrix::new(|i, o| layers.tile_policy[i][stored(o)]),
        }
    }

    /// Sets the weights of the `tiles`, a bit for each. In a tile that is not in use every channel is zero, so any weights do.
    #[inline(always)]
    pub fn set_weights(
        &self,
        kernel: impl Kernel,
        activations: &Activations,
        threatened: bool,
        tiles: u32,
        weights: &mut [Vector; TILE_LIMIT],
    ) {
        let common =
            self.from_board.add_products(kernel, self.biases[usize::from(threatened)], &activations.first);
        for tile in set_bits(tiles) {
            weights[tile] = narrowed(&self.from_tile.add_products(kernel, common, &activations.tiles[tile]));
        }
    }

    /// From a cell's sums and its tile's weights.
    #[inline(always)]
    pub fn prior(
        &self,
        kernel: impl Kernel,
        sums: &Vector,
        weights: &Vector,
        pattern_prior: i32,
        threatened: bool,
    ) -> i32 {
        let shortcut = pattern_prior.wrapping_mul(self.shortcuts[usize::from(threatened)].into());
        let sum = dot_positive(kernel, sums, weights).wrapping_add(shortcut);
        // Only a network that means nothing could wrap.
        i32::from((sum >> WEIGHT_ONE.ilog2()) as i16)
    }
}

#[inline(always)]
fn narrowed(sums: &[Sums; GROUPS]) -> Vector {
    let mut weights = Vector::zeroed();
    for (weight, sum) in weights.0.as_flattened_mut().iter_mut().zip(sums.as_flattened()) {
        *weight = (sum >> INPUT_ONE.ilog2()).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
    }
    weights
}

#[inline(always)]
fn dot_positive(kernel: impl Kernel, cell: &Vector, weights: &Vector) -> i32 {
    let sums = kernel.add_pair_products([0; 16], &kernel.rectify(cell.0[0]), &weights.0[0]);
    total(kernel.add_pair_products(sums, &kernel.rectify(cell.0[1]), &weights.0[1]))
}
