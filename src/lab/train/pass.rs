//! The network in floating point: one sample forwards, and its gradient backwards.

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};

use super::algebra::{
    add_scaled, combine, dense, dense_backward, dot, gated, rectify, transposed, weighted_sum,
};
use super::sample::Sample;
use crate::eval::network::features::{MAX_TILES, PATTERN_VALUE};
use crate::eval::network::{
    BOARD_DIVISOR, CHANNELS, HIDDEN, INPUT_ONE, INPUTS, Layers, ROW_ONE, Shape, TILE_OUTPUTS, WIDTH,
};
use crate::game::{Color, Size};
use crate::lab::adam::{logistic_loss, softmax_loss};

/// The integer network reads a sum of rows as a layer's input without rescaling it.
const TILE_SCALE: f32 = ROW_ONE as f32 / INPUT_ONE as f32;
const BOARD_SCALE: f32 = 1.0 / BOARD_DIVISOR as f32;
/// The policy's loss counts for this much beside the value's.
pub const POLICY_WEIGHT: f32 = 0.2;

/// Aligned, since most of training is spent fetching rows and one that straddles a cache line costs more.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct FloatRow(pub [f32; CHANNELS]);

/// Weights, or their gradients.
#[derive(Clone)]
pub struct Tensors {
    /// One codebook, or Black's and then White's.
    pub rows: Vec<FloatRow>,
    pub layers: Box<Layers<f32>>,
}

impl Tensors {
    pub fn zeroed(books: usize) -> Self {
        Self { rows: vec![FloatRow::zeroed(); books * Shape::ROWS], layers: Box::new(Layers::zeroed()) }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Losses {
    /// Over win, draw and loss: what training lowers.
    #[cfg_attr(not(test), expect(dead_code, reason = "the gradient test differentiates it"))]
    pub outcome: f32,
    /// Of the expected score alone, as `fit` reports it.
    pub value: f32,
    pub policy: Option<f32>,
}

/// The slopes of the policy's loss at the layers that it shares with the value.
struct PolicySlopes {
    tiles: [[f32; TILE_OUTPUTS]; MAX_TILES],
    first: [f32; HIDDEN],
}

/// Samples going through one set of weights.
pub struct Pass<'a> {
    weights: &'a Tensors,
    tile_transposed: [[f32; WIDTH]; TILE_OUTPUTS],
    first_transposed: [[f32; INPUTS]; HIDDEN],
    second_transposed: [[f32; HIDDEN]; HIDDEN],
    board_policy_transposed: [[f32; HIDDEN]; WIDTH],
    tile_policy_transposed: [[f32; TILE_OUTPUTS]; WIDTH],
    // What the forward pass leaves for the backward one.
    cells: Vec<[FloatRow; 2]>,
    tiles: [[f32; WIDTH]; MAX_TILES],
    tile_outputs: [[f32; TILE_OUTPUTS]; MAX_TILES],
    inputs: [f32; INPUTS],
    first: [f32; HIDDEN],
    second: [f32; HIDDEN],
    outcomes: [f32; 2],
    /// The policy's weights in each tile.
    policies: [[f32; WIDTH]; MAX_TILES],
    pub logits: Vec<f32>,
}

impl<'a> Pass<'a> {
    pub fn new(weights: &'a Tensors) -> Self {
        Self {
            weights,
            tile_transposed: transposed(&weights.layers.tile),
            first_transposed: transposed(&weights.layers.first),
            second_transposed: transposed(&weights.layers.second),
            board_policy_transposed: transposed(&weights.layers.board_policy),
            tile_policy_transposed: transposed(&weights.layers.tile_policy),
            cells: vec![Zeroable::zeroed(); Size::MAX_AREA],
            tiles: Zeroable::zeroed(),
            tile_outputs: Zeroable::zeroed(),
            inputs: [0.0; INPUTS],
            first: [0.0; HIDDEN],
            second: [0.0; HIDDEN],
            outcomes: [0.0; 2],
            policies: Zeroable::zeroed(),
            logits: Vec::new(),
        }
    }

    /// Returns the log-odds of the expected score, and leaves the moves' logits.
    #[inline(always)]
    pub fn forward(&mut self, sample: &Sample) -> f32 {
        self.forward_cells(sample);
        let (layers, context) = (&*self.weights.layers, sample.context());
        let (mut board, mut pooled) = ([0.0; WIDTH], [0.0; TILE_OUTPUTS]);
        for (tile, outputs) in self.tiles[..sample.tile_count].iter().zip(&mut self.tile_outputs) {
            *outputs = dense(tile, &layers.tile, &layers.tile_bias);
            add_scaled(&mut board, tile, BOARD_SCALE);
            add_scaled(&mut pooled, outputs, 1.0);
        }
        self.inputs[..WIDTH].copy_from_slice(&board);
        self.inputs[WIDTH..][..TILE_OUTPUTS].copy_from_slice(&pooled);
        self.inputs[WIDTH + TILE_OUTPUTS..].copy_from_slice(&context);
        self.first = dense(&self.inputs, &layers.first, &layers.first_bias);
        self.second = dense(&self.first, &layers.second, &layers.second_bias);
        for which in 0..2 {
            let direct = layers.outcome_bias[which] + layers.outcome_shortcut[which] * context[PATTERN_VALUE];
            self.outcomes[which] = dot(&self.second, &layers.outcome[which]) + direct;
        }
        self.forward_policy(sample);
        let softplus = |x: f32| logistic_loss(x, 0.0).0;
        softplus(self.outcomes[0]) - softplus(self.outcomes[1])
    }

    #[inline(always)]
    fn forward_cells(&mut self, sample: &Sample) {
        let Tensors { rows, layers } = self.weights;
        self.tiles[..sample.tile_count].fill([0.0; WIDTH]);
        for (cell, active) in sample.cells.iter().zip(&mut self.cells) {
            let (mut sums, active) = ([layers.cell_bias; 2], cast_mut::<_, [f32; WIDTH]>(active));
            for &shape in cell.shapes() {
                for (sums, row) in sums.iter_mut().zip(rows_of(shape, sample, rows.len())) {
                    add_scaled(sums, &rows[row].0, 1.0);
                }
            }
            combine(active, cast_ref(&sums), |_, sum| rectify(sum));
            add_scaled(&mut self.tiles[usize::from(cell.tile)], active, TILE_SCALE);
        }
    }

    #[inline(always)]
    fn forward_policy(&mut self, sample: &Sample) {
        let (layers, threatened) = (&*self.weights.layers, usize::from(sample.threatened));
        let common = weighted_sum(&self.first, &layers.board_policy, cast_ref(&layers.policy[threatened]));
        for (policy, outputs) in self.policies[..sample.tile_count].iter_mut().zip(&self.tile_outputs) {
            *policy = weighted_sum(outputs, &layers.tile_policy, &common);
        }
        self.logits.clear();
        for (cell, active) in sample.cells[..sample.move_count].iter().zip(&self.cells) {
            let shortcut = layers.policy_shortcut[threatened] * cell.pattern_prior();
            self.logits.push(dot(cast_ref(active), &self.policies[usize::from(cell.tile)]) + shortcut);
        }
    }

    /// Adds the sample's gradient to `gradients`, if there are any.
    #[inline(always)]
    pub fn learn(&mut self, sample: &Sample, gradients: Option<&mut Tensors>) -> Losses {
        let value = logistic_loss(self.forward(sample), sample.outcome[0] + sample.outcome[1] / 2.0).0;
        let logits = [self.outcomes[0], std::f32::consts::LN_2, self.outcomes[1]];
        let top = logits.into_iter().fold(f32::MIN, f32::max);
        let log_total = top + logits.iter().map(|logit| (logit - top).exp()).sum::<f32>().ln();
        let outcome =
            logits.iter().zip(sample.outcome).map(|(logit, chance)| chance * (log_total - logit)).sum();
        let policy = sample.best.map(|best| softmax_loss(&mut self.logits, best));
        if policy.is_none() {
            self.logits.clear();
        }
        if let Some(gradients) = gradients {
            let slopes = [0, 2].map(|at| (logits[at] - log_total).exp() - sample.outcome[at]);
            let from_policy = self.backward_policy(sample, &mut gradients.layers);
            self.backward_head(sample, slopes, &from_policy, &mut gradients.layers);
            self.backward_cells(sample, gradients);
        }
        Losses { outcome, value, policy }
    }

    #[inline(always)]
    fn backward_policy(&self, sample: &Sample, gradients: &mut Layers<f32>) -> PolicySlopes {
        let (mut by_tile, threatened) = ([[0.0; WIDTH]; MAX_TILES], usize::from(sample.threatened));
        for ((cell, active), slope) in sample.cells.iter().zip(&self.cells).zip(&self.logits) {
            add_scaled(&mut by_tile[usize::from(cell.tile)], cast_ref(active), slope * POLICY_WEIGHT);
            gradients.policy_shortcut[threatened] += slope * POLICY_WEIGHT * cell.pattern_prior();
        }
        let (mut common, mut tiles) = ([0.0; WIDTH], [[0.0; TILE_OUTPUTS]; MAX_TILES]);
        for tile in 0..sample.tile_count {
            // The sum over the tiles is the gradient of a bias, and the slope of what they have in common.
            tiles[tile] = dense_backward(
                &self.tile_outputs[tile],
                &self.tile_policy_transposed,
                &by_tile[tile],
                (&mut gradients.tile_policy, &mut common),
            );
        }
        let first = dense_backward(
            &self.first,
            &self.board_policy_transposed,
            &common,
            (&mut gradients.board_policy, cast_mut(&mut gradients.policy[threatened])),
        );
        PolicySlopes { tiles, first }
    }

    /// Leaves in `tiles` the slope of the loss in each cell of that tile.
    #[inline(always)]
    fn backward_head(
        &mut self,
        sample: &Sample,
        outcome_slopes: [f32; 2],
        from_policy: &PolicySlopes,
        gradients: &mut Layers<f32>,
    ) {
        let Layers { tile, tile_bias, first, first_bias, second, second_bias, .. } = gradients;
        for (which, slope) in outcome_slopes.into_iter().enumerate() {
            gradients.outcome_bias[which] += slope;
            gradients.outcome_shortcut[which] += slope * self.inputs[WIDTH + TILE_OUTPUTS + PATTERN_VALUE];
            add_scaled(&mut gradients.outcome[which], &self.second, slope);
        }
        let slopes = weighted_sum(&outcome_slopes, &self.weights.layers.outcome, &[0.0; HIDDEN]);
        let mut slopes = dense_backward(
            &self.first,
            &self.second_transposed,
            &gated(&slopes, &self.second),
            (second, second_bias),
        );
        add_scaled(&mut slopes, &from_policy.first, 1.0);
        let slopes = dense_backward(
            &self.inputs,
            &self.first_transposed,
            &gated(&slopes, &self.first),
            (first, first_bias),
        );
        let (board, pooled) =
            (std::array::from_fn(|i| slopes[i]), std::array::from_fn(|i| slopes[WIDTH + i]));
        for (at, (sums, outputs)) in
            self.tiles[..sample.tile_count].iter_mut().zip(&self.tile_outputs).enumerate()
        {
            let mut slopes = from_policy.tiles[at];
            add_scaled(&mut slopes, &pooled, 1.0);
            *sums = dense_backward(sums, &self.tile_transposed, &gated(&slopes, outputs), (tile, tile_bias));
            combine(sums, &board, |own, board| (own + board * BOARD_SCALE) * TILE_SCALE);
        }
    }

    #[inline(always)]
    fn backward_cells(&self, sample: &Sample, gradients: &mut Tensors) {
        let (Tensors { rows, layers }, mut bias) = (gradients, [0.0; WIDTH]);
        for (at, (cell, active)) in sample.cells.iter().zip(&self.cells).enumerate() {
            let mut slopes = self.tiles[usize::from(cell.tile)];
            if let Some(slope) = self.logits.get(at) {
                add_scaled(&mut slopes, &self.policies[usize::from(cell.tile)], slope * POLICY_WEIGHT);
            }
            let slopes = gated(&slopes, cast_ref(active));
            add_scaled(&mut bias, &slopes, 1.0);
            for &shape in cell.shapes() {
                for (half, row) in slopes.as_chunks().0.iter().zip(rows_of(shape, sample, rows.len())) {
                    add_scaled(&mut rows[row].0, half, 1.0);
                }
            }
        }
        for half in bias.as_chunks().0 {
            add_scaled(&mut layers.cell_bias, half, 1.0);
        }
    }
}

/// The shape's row for the mover, and for the opponent.
#[inline(always)]
fn rows_of(shape: Shape, sample: &Sample, row_count: usize) -> [usize; 2] {
    let [black, white] = shape.rows().map(usize::from);
    let white = white + row_count - Shape::ROWS;
    if sample.mover == Color::Black { [black, white] } else { [white, black] }
}
