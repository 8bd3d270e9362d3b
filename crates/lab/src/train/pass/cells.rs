//! The first stage: each cell's channels from the codebook, and their sums over the tiles.

use bytemuck::{Zeroable, cast, cast_ref};

use super::super::algebra::Algebra;
use super::super::sample::Sample;
use super::Tensors;
use fivefold_core::eval::nnue::features::MAX_TILES;
use fivefold_core::eval::nnue::{CHANNELS, INPUT_ONE, ROW_ONE, Shape, WIDTH};
use fivefold_core::threat::Cell;
use fivefold_rules::{Color, Size};

/// The integer network reads a sum of rows as a layer's input without rescaling it.
const TILE_SCALE: f32 = ROW_ONE as f32 / INPUT_ONE as f32;

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Cells {
    /// By slot. Slot 0 stands for every cell that is not in the sample, and stays zero.
    channels: [[f32; WIDTH]; Size::MAX_AREA + 1],
    /// By slot; zero between samples.
    deltas: [[f32; WIDTH]; Size::MAX_AREA + 1],
    pub tiles: [[f32; WIDTH]; MAX_TILES],
    pub tile_deltas: [[f32; WIDTH]; MAX_TILES],
    slots: [u16; Cell::COUNT],
    /// A bit for each tile that holds a cell. The sums of the others mean nothing.
    pub used_tiles: u32,
}

impl Cells {
    #[inline(always)]
    pub fn channels(&self, cell: Cell) -> &[f32; WIDTH] {
        &self.channels[usize::from(self.slots[cell.index()])]
    }

    #[inline(always)]
    pub fn deltas(&mut self, cell: Cell) -> &mut [f32; WIDTH] {
        &mut self.deltas[usize::from(self.slots[cell.index()])]
    }

    #[inline(always)]
    pub fn forward(&mut self, kernel: impl Algebra, weights: &Tensors, sample: &Sample) {
        self.slots.fill(0);
        self.used_tiles = sample.cells.iter().fold(0, |tiles, cell| tiles | 1 << cell.tile);
        for tile in super::set_bits(self.used_tiles) {
            self.tiles[tile] = [0.0; WIDTH];
        }
        for (slot, cell) in (1..).zip(&sample.cells) {
            let mut sums = [weights.layers.0.cell_bias; 2];
            for &shape in cell.shapes() {
                let [own, other] = rows_of(shape, sample.mover, weights.rows.len());
                kernel.add_to(&mut sums[0], &weights.rows[own].0);
                kernel.add_to(&mut sums[1], &weights.rows[other].0);
            }
            let channels = kernel.rectified(cast_ref::<_, [f32; WIDTH]>(&sums));
            kernel.add_scaled(&mut self.tiles[usize::from(cell.tile)], &channels, TILE_SCALE);
            self.channels[usize::from(slot)] = channels;
            self.slots[cell.cell.index()] = slot;
        }
    }

    #[inline(always)]
    pub fn backward(&mut self, kernel: impl Algebra, gradients: &mut Tensors, sample: &Sample) {
        let mut bias = [0.0; CHANNELS];
        self.deltas[0] = [0.0; WIDTH];
        for (slot, cell) in (1..).zip(&sample.cells) {
            let mut deltas = std::mem::replace(&mut self.deltas[slot], [0.0; WIDTH]);
            kernel.add_scaled(&mut deltas, &self.tile_deltas[usize::from(cell.tile)], TILE_SCALE);
            let deltas: [[f32; CHANNELS]; 2] = cast(kernel.gated(&deltas, &self.channels[slot]));
            kernel.add_to(&mut bias, &deltas[0]);
            kernel.add_to(&mut bias, &deltas[1]);
            for &shape in cell.shapes() {
                let [own, other] = rows_of(shape, sample.mover, gradients.rows.len());
                kernel.add_to(&mut gradients.rows[own].0, &deltas[0]);
                kernel.add_to(&mut gradients.rows[other].0, &deltas[1]);
            }
        }
        kernel.add_to(&mut gradients.layers.0.cell_bias, &bias);
    }
}

/// The shape's row for the mover, and for the opponent.
#[inline(always)]
fn rows_of(shape: Shape, mover: Color, row_count: usize) -> [usize; 2] {
    let [black, white] = shape.rows().map(usize::from);
    let white = white + row_count - Shape::ROWS;
    if mover == Color::Black { [black, white] } else { [white, black] }
}
