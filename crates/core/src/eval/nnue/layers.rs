//! The weights besides the codebook, as files and the trainer have them.

use bytemuck::{Pod, Zeroable};

use super::features::{CLASS_PAIRS, RAYS, REACH};
use super::{CHANNELS, HIDDEN, INPUTS, MIXED, MIXING_HIDDEN, POOLED, SECOND_HIDDEN, TILE_OUTPUTS, WIDTH};

/// How many [`Layers::tensors`] there are, and how many come before those of the refined value.
pub const TENSORS: usize = 31;
pub const UNREFINED_TENSORS: usize = 23;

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
    /// With no threat to answer, then with one.
    pub policy: [[T; WIDTH]; 2],
    /// What the first hidden layer adds to the policy's weights.
    pub board_policy: [[T; WIDTH]; HIDDEN],
    /// What a tile's outputs add to them, for the moves in that tile.
    pub tile_policy: [[T; WIDTH]; TILE_OUTPUTS],
    pub mixing: MixingLayers<T>,
    /// What the mixed moves add to the second hidden layer of the refined value.
    pub from_moves: [[T; SECOND_HIDDEN]; POOLED],
    pub plain: OutputLayers<T>,
    pub refined: OutputLayers<T>,
    /// The weight of the pattern weights' prior, with no threat to answer and with one.
    pub policy_shortcut: [T; 2],
}

/// From the first hidden layer to a value and its uncertainties.
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct OutputLayers<T> {
    pub second: [[T; SECOND_HIDDEN]; HIDDEN],
    pub second_bias: [T; SECOND_HIDDEN],
    /// The log-odds of a win against half a draw, and of a loss likewise.
    pub outcome: [[T; SECOND_HIDDEN]; 2],
    /// The logarithms of the downside and of the upside, each over the typical uncertainty.
    pub uncertainty: [[T; SECOND_HIDDEN]; 2],
    pub outcome_bias: [T; 2],
    pub uncertainty_bias: [T; 2],
    /// From the pattern weights' value straight to the outcomes.
    pub outcome_shortcut: [T; 2],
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

    /// Every field, in the order of the file, as far as a network of those widths has it.
    pub fn tensors(&mut self, widths: Widths) -> [Vec<&mut T>; TENSORS] {
        let Widths { tile, first } = widths;
        let (from_sums, from_context) = self.first.split_at_mut(WIDTH + TILE_OUTPUTS);
        [
            all(&mut self.cell_bias),
            columns(&mut self.tile, tile),
            all(&mut self.tile_bias[..tile]),
            columns(from_sums[..WIDTH + tile].iter_mut().chain(from_context), first),
            all(&mut self.first_bias[..first]),
            columns(&mut self.plain.second[..first], SECOND_HIDDEN),
            all(&mut self.plain.second_bias),
            columns(&mut self.plain.outcome, SECOND_HIDDEN),
            all(&mut self.plain.outcome_bias),
            all(&mut self.plain.outcome_shortcut),
            columns(&mut self.policy, WIDTH),
            all(&mut self.policy_shortcut),
            columns(&mut self.board_policy[..first], WIDTH),
            columns(&mut self.tile_policy[..tile], WIDTH),
            columns(self.mixing.rays.as_flattened_mut(), MIXED),
            columns(&mut self.mixing.lines, MIXED),
            columns(&mut self.mixing.from_neighbours, MIXING_HIDDEN),
            columns(&mut self.mixing.from_cell, MIXING_HIDDEN),
            columns(&mut self.mixing.from_board[..first], MIXING_HIDDEN),
            columns(&mut self.mixing.bias, MIXING_HIDDEN),
            all(&mut self.mixing.output),
            columns(&mut self.plain.uncertainty, SECOND_HIDDEN),
            all(&mut self.plain.uncertainty_bias),
            columns(&mut self.from_moves, SECOND_HIDDEN),
            columns(&mut self.refined.second[..first], SECOND_HIDDEN),
            all(&mut self.refined.second_bias),
            columns(&mut self.refined.outcome, SECOND_HIDDEN),
            all(&mut self.refined.outcome_bias),
            all(&mut self.refined.outcome_shortcut),
            columns(&mut self.refined.uncertainty, SECOND_HIDDEN),
            all(&mut self.refined.uncertainty_bias),
        ]
    }
}

/// How many of each layer's units a network has. The weights of the others are zero, and change nothing.
#[derive(Clone, Copy)]
pub struct Widths {
    pub tile: usize,
    pub first: usize,
}

impl Widths {
    pub const FULL: Self = Self { tile: TILE_OUTPUTS, first: HIDDEN };
}

fn all<T>(numbers: &mut [T]) -> Vec<&mut T> {
    numbers.iter_mut().collect()
}

/// The first `count` of each row.
fn columns<'a, T, const N: usize>(
    rows: impl IntoIterator<Item = &'a mut [T; N]>,
    count: usize,
) -> Vec<&'a mut T> {
    rows.into_iter().flat_map(|row| &mut row[..count]).collect()
}
