//! The mixing's stage: corrections to the likeliest moves' logits, from their neighbours.

use bytemuck::{Zeroable, cast, cast_mut, cast_ref};

use super::super::algebra::{Algebra, transposed};
use super::super::sample::{MoveInput, Sample};
use super::{Cells, Value, set_bits};
use fivefold_core::eval::PRIOR_UNIT;
use fivefold_core::eval::nnue::features::{RAYS, REACH, is_empty_on_ray, neighbour};
use fivefold_core::eval::nnue::{HIDDEN, MIXED, MIXING_HIDDEN, MixingLayers, SHORTLIST_GAP, WIDTH};
use fivefold_core::threat::{Cell, Direction};
use fivefold_rules::Color;

/// A cell's channels in quarters: the first and the third are mixed.
type Quarters = [[f32; MIXED / 2]; 4];

#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Transposes {
    neighbours: [[f32; MIXED]; MIXING_HIDDEN],
    cell: [[f32; WIDTH]; MIXING_HIDDEN],
    board: [[f32; HIDDEN]; MIXING_HIDDEN],
}

/// One move of the shortlist.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Mixed {
    along: [[f32; MIXED]; 4],
    total: [f32; MIXED],
    pub hidden: [f32; MIXING_HIDDEN],
    /// From the refined value.
    pub hidden_deltas: [f32; MIXING_HIDDEN],
    /// Its place among the sample's moves.
    pub at: usize,
    /// Of the shortlist's policy.
    pub share: f32,
}

pub struct Mixing {
    transposes: Box<Transposes>,
    pub shortlist: Vec<Mixed>,
}

impl Mixing {
    pub fn new(layers: &MixingLayers<f32>) -> Self {
        let transposes = Transposes {
            neighbours: transposed(&layers.from_neighbours),
            cell: transposed(&layers.from_cell),
            board: transposed(&layers.from_board),
        };
        Self { transposes: Box::new(transposes), shortlist: Vec::new() }
    }

    #[inline(always)]
    pub fn forward(
        &mut self,
        kernel: impl Algebra,
        layers: &MixingLayers<f32>,
        sample: &Sample,
        (cells, value): (&Cells, &Value),
        logits: &mut [f32],
    ) {
        let floor =
            logits.iter().copied().fold(f32::MIN, f32::max) - SHORTLIST_GAP as f32 / PRIOR_UNIT as f32;
        let bias = &layers.bias[usize::from(sample.threatened)];
        let common = kernel.weighted_sum(&value.first, &layers.from_board, bias);
        self.shortlist.clear();
        for (at, (each, logit)) in sample.moves.iter().zip(logits).enumerate() {
            if *logit < floor {
                continue;
            }
            let mut mixed = Mixed { at, ..Mixed::zeroed() };
            for direction in Direction::ALL {
                let mut along = [0.0; MIXED];
                for (cell, ray, place) in neighbours(each, direction, sample.mover) {
                    kernel.add_products(&mut along, &mixed_channels(cells, cell), &layers.rays[ray][place]);
                }
                let classes = each.lines[direction as usize].classes();
                kernel.add_products(&mut mixed.total, &along, &layers.lines[classes]);
                mixed.along[direction as usize] = along;
            }
            let sums = kernel.weighted_sum(&mixed.total, &layers.from_neighbours, &common);
            mixed.hidden = kernel.dense(cells.channels(each.cell), &layers.from_cell, &sums);
            *logit += kernel.dot(&mixed.hidden, &layers.output);
            self.shortlist.push(mixed);
        }
    }

    #[inline(always)]
    pub fn backward(
        &self,
        kernel: impl Algebra,
        (layers, gradients): (&MixingLayers<f32>, &mut MixingLayers<f32>),
        sample: &Sample,
        (cells, value): (&mut Cells, &mut Value),
        logit_deltas: &[f32],
    ) {
        let Transposes { neighbours: from_neighbours, cell: from_cell, board: from_board } =
            &*self.transposes;
        let mut common = [0.0; MIXING_HIDDEN];
        for mixed in &self.shortlist {
            let each = &sample.moves[mixed.at];
            kernel.add_scaled(&mut gradients.output, &mixed.hidden, logit_deltas[mixed.at]);
            let mut deltas = mixed.hidden_deltas;
            kernel.add_scaled(&mut deltas, &layers.output, logit_deltas[mixed.at]);
            let deltas = kernel.gated(&deltas, &mixed.hidden);
            kernel.add_to(&mut common, &deltas);

            let own =
                kernel.backward(cells.channels(each.cell), from_cell, &deltas, &mut gradients.from_cell);
            kernel.add_to(cells.deltas(each.cell), &own);

            let total =
                kernel.backward(&mixed.total, from_neighbours, &deltas, &mut gradients.from_neighbours);
            for direction in Direction::ALL {
                let classes = each.lines[direction as usize].classes();
                kernel.add_products(&mut gradients.lines[classes], &total, &mixed.along[direction as usize]);
                let mut along = [0.0; MIXED];
                kernel.add_products(&mut along, &total, &layers.lines[classes]);
                for (cell, ray, place) in neighbours(each, direction, sample.mover) {
                    kernel.add_products(
                        &mut gradients.rays[ray][place],
                        &along,
                        &mixed_channels(cells, cell),
                    );
                    add_to_mixed_channels(kernel, cells.deltas(cell), &along, &layers.rays[ray][place]);
                }
            }
        }
        kernel.add_to(&mut gradients.bias[usize::from(sample.threatened)], &common);
        let deltas = kernel.backward(&value.first, from_board, &common, &mut gradients.from_board);
        kernel.add_to(&mut value.first_deltas, &deltas);
    }
}

/// The empty cells along one line of a move, each with its ray and its place on that ray.
#[inline(always)]
fn neighbours(
    each: &MoveInput,
    direction: Direction,
    mover: Color,
) -> impl Iterator<Item = (Cell, usize, usize)> {
    /// For each ray, a bit for each place that is empty.
    static EMPTY_PLACES: [u32; RAYS] = {
        let mut places = [0; RAYS];
        let mut i = 0;
        while i < RAYS * REACH {
            places[i / REACH] |= (is_empty_on_ray(i / REACH, i % REACH) as u32) << (i % REACH);
            i += 1;
        }
        places
    };
    let rays = each.lines[direction as usize].rays(mover);
    let cell = each.cell;
    set_bits(EMPTY_PLACES[rays[0]] | EMPTY_PLACES[rays[1]] << REACH).map(move |bit| {
        let side = bit / REACH % 2;
        (neighbour(cell, direction, side, bit % REACH), rays[side], bit % REACH)
    })
}

#[inline(always)]
fn mixed_channels(cells: &Cells, cell: Cell) -> [f32; MIXED] {
    let quarters: &Quarters = cast_ref(cells.channels(cell));
    cast([quarters[0], quarters[2]])
}

#[inline(always)]
fn add_to_mixed_channels(
    kernel: impl Algebra,
    deltas: &mut [f32; WIDTH],
    a: &[f32; MIXED],
    b: &[f32; MIXED],
) {
    let quarters: &mut Quarters = cast_mut(deltas);
    let [a, b]: [[[f32; MIXED / 2]; 2]; 2] = cast([*a, *b]);
    kernel.add_products(&mut quarters[0], &a[0], &b[0]);
    kernel.add_products(&mut quarters[2], &a[1], &b[1]);
}
