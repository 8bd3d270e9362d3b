//! The weights besides the codebook, as files and the trainer have them.

use bytemuck::{Pod, Zeroable};

use super::{CHANNELS, HIDDEN, INPUTS, TILE_OUTPUTS, WIDTH};

/// Matrices are by input, then output; the mover's channels come first. The order of the fields is the file's.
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
    /// What the first hidden layer adds to the policy's weights.
    pub board_policy: [[T; WIDTH]; HIDDEN],
    /// What a tile's outputs add to them, for the moves in that tile.
    pub tile_policy: [[T; WIDTH]; TILE_OUTPUTS],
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
