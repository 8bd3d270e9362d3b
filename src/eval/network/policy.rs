//! The policy: a dot product with a cell's sums, whose weights depend on the board and on the cell's tile.

use bytemuck::Zeroable;

use super::dense::{Matrix, starting_sums, total};
use super::features::Tiling;
use super::head::{Activations, Vector};
use super::layers::Layers;
use super::{CHANNELS, HIDDEN, INPUT_ONE, TILE_OUTPUTS, WEIGHT_ONE, WIDTH};
use crate::eval::RatedMove;
use crate::game::Color;
use crate::simd::{Kernel, Sums};
use crate::threat::Cell;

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
        let biases = |weights: [[i16; CHANNELS]; 2]| {
            starting_sums(&std::array::from_fn::<_, WIDTH, _>(|o| weights.as_flattened()[stored(o)]))
        };
        Self {
            biases: layers.policy.map(biases),
            shortcuts: layers.policy_shortcut,
            from_board: Matrix::new(|i, o| layers.board_policy[i][stored(o)]),
            from_tile: Matrix::new(|i, o| layers.tile_policy[i][stored(o)]),
        }
    }

    /// Turns the pattern weights' priors into the network's. `weights` is room for a vector for each tile.
    #[inline(always)]
    pub fn refine<'a>(
        &self,
        kernel: impl Kernel,
        (activations, threatened): (&Activations, bool),
        (tiling, weights): (&Tiling, &mut [Vector]),
        sums_of: impl Fn(Cell) -> &'a Vector,
        moves: &mut [RatedMove],
    ) {
        let common =
            self.from_board.add_products(kernel, self.biases[usize::from(threatened)], &activations.first);
        let mut tiles = moves.iter().fold(0u32, |tiles, rated| tiles | 1 << tiling.tile(rated.cell()));
        while tiles != 0 {
            let tile = tiles.trailing_zeros() as usize;
            weights[tile] = narrowed(&self.from_tile.add_products(kernel, common, &activations.tiles[tile]));
            tiles &= tiles - 1;
        }
        let shortcut = i32::from(self.shortcuts[usize::from(threatened)]);
        for rated in moves {
            let cell = rated.cell();
            let sum = dot_positive(kernel, sums_of(cell), &weights[tiling.tile(cell)])
                .wrapping_add(rated.prior().wrapping_mul(shortcut));
            *rated =
                RatedMove::new(cell, (sum >> WEIGHT_ONE.ilog2()).clamp(i16::MIN.into(), i16::MAX.into()));
        }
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
    let (mut active, mut sums) = (*cell, [0; 16]);
    active.0.as_flattened_mut().iter_mut().for_each(|sum| *sum = (*sum).max(0));
    for (active, weights) in
        active.0.as_flattened().as_chunks().0.iter().zip(weights.0.as_flattened().as_chunks().0)
    {
        sums = kernel.add_pair_products(sums, active, weights);
    }
    total(sums)
}
