//! The weights besides the codebook, as files and the trainer have them.

use bytemuck::{Pod, Zeroable};

use super::features::{CLASS_PAIRS, RAYS, REACH};
use super::{CHANNELS, HIDDEN, INPUTS, MIXED, MIXING_HIDDEN, TILE_OUTPUTS, WIDTH};

/// Matrices are by input, then output; the mover's channels come first.
/// The short fields come last, so that every matrix starts on a cache line if the whole does.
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
    /// The logarithms of the downside and of the upside, each over the typical uncertainty.
    pub uncertainty: [[T; HIDDEN]; 2],
    /// With no threat to answer, then with one.
    pub policy: [[T; WIDTH]; 2],
    /// What the first hidden layer adds to the policy's weights.
    pub board_policy: [[T; WIDTH]; HIDDEN],
    /// What a tile's outputs add to them, for the moves in that tile.
    pub tile_policy: [[T; WIDTH]; TILE_OUTPUTS],
    pub mixing: MixingLayers<T>,
    pub outcome_bias: [T; 2],
    pub uncertainty_bias: [T; 2],
    /// From the pattern weights' value straight to the outcomes.
    pub outcome_shortcut: [T; 2],
    /// The weight of the pattern weights' prior, with no threat to answer and with one.
    pub policy_shortcut: [T; 2],
}

#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct MixingLayers<T> {
    /// For each channel of a neighbour: by the contents of its ray, and its place on that ray.
    pub rays: [[[T; MIXED]; REACH]; RAYS],
    /// For the sum along a line: by what the move makes and blocks on it.
    pub lines: [[T; MIXED]; CLASS_PAIRS],
    pub from_neighbours: [[T; MIXING_HIDDEN]; MIXED],
    pub from_cell: [[T; MIXING_HIDDEN]; WIDTH],
    pub from_board: [[T; MIXING_HIDDEN]; HIDDEN],
    /// With no threat to answer, then with one.
    pub bias: [[T; MIXING_HIDDEN]; 2],
    pub output: [T; MIXING_HIDDEN],
}

// SAFETY: every field is made of `T` alone, so `repr(C)` leaves no padding, and any bits are valid.
unsafe impl<T: Pod> Pod for Layers<T> {}

impl<T: Pod> Layers<T> {
    pub fn flat(&self) -> &[T] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    pub fn flat_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    /// Every field, in the order of the file.
    pub fn tensors(&mut self) -> [&mut [T]; 23] {
        [
            &mut self.cell_bias,
            self.tile.as_flattened_mut(),
            &mut self.tile_bias,
            self.first.as_flattened_mut(),
            &mut self.first_bias,
            self.second.as_flattened_mut(),
            &mut self.second_bias,
            self.outcome.as_flattened_mut(),
            &mut self.outcome_bias,
            &mut self.outcome_shortcut,
            self.policy.as_flattened_mut(),
            &mut self.policy_shortcut,
            self.board_policy.as_flattened_mut(),
            self.tile_policy.as_flattened_mut(),
            self.mixing.rays.as_flattened_mut().as_flattened_mut(),
            self.mixing.lines.as_flattened_mut(),
            self.mixing.from_neighbours.as_flattened_mut(),
            self.mixing.from_cell.as_flattened_mut(),
            self.mixing.from_board.as_flattened_mut(),
            self.mixing.bias.as_flattened_mut(),
            &mut self.mixing.output,
            self.uncertainty.as_flattened_mut(),
            &mut self.uncertainty_bias,
        ]
    }
}
