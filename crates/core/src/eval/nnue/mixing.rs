//! Spatial mixing: a second look at the likeliest moves, which takes in the empty cells along their lines.
//!
//! A move is good for what it does to its neighbours, such as turning a point where its side could make a four
//! into one where it could make a four-three. So each neighbour's channels are weighted by the stones on its ray,
//! each line's sum by what the move makes there, and one hidden layer turns the total into a correction of the
//! prior. It reads the sums that the value needs anyway, so making a move costs no more.

use std::array::from_fn;

use bytemuck::{cast, cast_ref};

use super::accumulator::Accumulator;
use super::dense::{Matrix, rectified, starting_sums, total};
use super::features::{CLASS_PAIRS, Line, RAYS, REACH, is_empty_on_ray, neighbour};
use super::head::{Activations, Vector};
use super::layers::MixingLayers;
use super::{HIDDEN, INPUT_ONE, MIXED, MIXING_HIDDEN, ROW_ONE, WEIGHT_ONE, WIDTH};
use crate::eval::{PRIOR_UNIT, RatedMove};
use crate::simd::{Kernel, Lanes, Sums};
use crate::threat::Direction;
use fivefold_rules::Color;

const GROUPS: usize = MIXING_HIDDEN / 16;
/// What 1.0 is in a weight for [`Kernel::multiply_rounded`], which then halves. So such weights stay below 2.
const FACTOR_ONE: i32 = 1 << 14;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Factors(Lanes);

impl Factors {
    fn new(weights: &[i16; MIXED]) -> Self {
        Self(weights.map(|weight| weight.saturating_mul((FACTOR_ONE / WEIGHT_ONE) as i16).max(-i16::MAX)))
    }
}

pub struct Mixer {
    /// Zero for a cell that is not empty, so that the sum needs no branch.
    rays: [[Factors; REACH]; RAYS],
    lines: [Factors; CLASS_PAIRS],
    from_neighbours: Matrix<{ MIXED / 2 }, GROUPS>,
    from_cell: Matrix<{ WIDTH / 2 }, GROUPS>,
    from_board: Matrix<{ HIDDEN / 2 }, GROUPS>,
    biases: [[Sums; GROUPS]; 2],
    output: Lanes,
}

/// The part of the hidden layer that all the moves of a position have in common.
#[derive(Clone, Copy)]
pub struct CommonSums([Sums; GROUPS]);

/// A move after its mixing.
#[derive(Clone, Copy)]
pub struct MixedMove {
    pub hidden: Lanes,
    pub prior: i32,
}

impl Mixer {
    pub fn new(layers: &MixingLayers<i16>) -> Self {
        let factors = |ray: usize, place: usize| {
            Factors::new(if is_empty_on_ray(ray, place) { &layers.rays[ray][place] } else { &[0; MIXED] })
        };
        Self {
            rays: from_fn(|ray| from_fn(|place| factors(ray, place))),
            lines: layers.lines.each_ref().map(Factors::new),
            from_neighbours: Matrix::new(|i, o| layers.from_neighbours[i][o]),
            from_cell: Matrix::new(|i, o| layers.from_cell[i][o]),
            from_board: Matrix::new(|i, o| layers.from_board[i][o]),
            biases: layers.bias.map(|bias| starting_sums(&bias)),
            output: layers.output,
        }
    }

    #[inline(always)]
    pub fn common_sums(
        &self,
        kernel: impl Kernel,
        activations: &Activations,
        threatened: bool,
    ) -> CommonSums {
        CommonSums(self.from_board.add_products(
            kernel,
            self.biases[usize::from(threatened)],
            &activations.first,
        ))
    }

    #[inline(always)]
    pub fn mix(
        &self,
        kernel: impl Kernel,
        common: CommonSums,
        (rated, mover): (RatedMove, Color),
        lines: &[Line; 4],
        accumulator: &Accumulator,
    ) -> MixedMove {
        let cell = rated.cell();
        let mut mixed = [0; MIXED];
        for (direction, line) in Direction::ALL.into_iter().zip(lines) {
            let mut along = [0; MIXED];
            for (side, ray) in line.rays(mover).into_iter().enumerate() {
                for (place, factors) in self.rays[ray].iter().enumerate() {
                    let channels = mixed_channels(
                        kernel,
                        accumulator.sums(neighbour(cell, direction, side, place)),
                        mover,
                    );
                    along = kernel.saturating_add(along, kernel.multiply_rounded(channels, factors.0));
                }
            }
            mixed =
                kernel.saturating_add(mixed, kernel.multiply_rounded(along, self.lines[line.classes()].0));
        }
        let own = accumulator.sums(cell);
        let own = [
            scaled(kernel, own.0[mover.index()], INPUT_ONE),
            scaled(kernel, own.0[(!mover).index()], INPUT_ONE),
        ];
        let sums = self.from_neighbours.add_products(kernel, common.0, &mixed);
        let sums = self.from_cell.add_products(kernel, sums, own.as_flattened());
        let mut hidden = [0; MIXING_HIDDEN];
        rectified(&sums, &mut hidden);
        let correction = total(kernel.add_pair_products([0; 16], &hidden, &self.output));
        MixedMove { hidden, prior: rated.prior() + correction / (INPUT_ONE * WEIGHT_ONE / PRIOR_UNIT) }
    }
}

/// The first half of each colour's channels, on a scale that two halvings bring to an input's.
#[inline(always)]
fn mixed_channels(kernel: impl Kernel, sums: &Vector, mover: Color) -> Lanes {
    let halves: &[[[i16; MIXED / 2]; 2]; 2] = cast_ref(&sums.0);
    scaled(kernel, cast([halves[mover.index()][0], halves[(!mover).index()][0]]), 4 * INPUT_ONE)
}

/// The positive part of a cell's sums, with `one` for 1.0.
#[inline(always)]
fn scaled(kernel: impl Kernel, sums: Lanes, one: i32) -> Lanes {
    kernel.multiply(kernel.rectify(sums), [(one / ROW_ONE) as i16; 32])
}
