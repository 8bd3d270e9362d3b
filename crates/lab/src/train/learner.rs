//! The weights being trained, their optimiser, and their way to and from integers.

use std::sync::Arc;

use bytemuck::Zeroable;
use fastrand::Rng;
use rayon::prelude::*;

use super::algebra::{add, vectorised};
use super::codebook::Codebook;
use super::muon;
use super::noise::{randomise_layers, randomise_mixing, randomise_unused_units};
use super::pass::Tensors;
use crate::adam::Step;
use fivefold_core::eval::nnue::{Layers, Network, ROW_ONE, Shape, WEIGHT_ONE};
use fivefold_core::eval::weights::Weights;
use fivefold_rules::Rule;

/// Keeps a layer's integer sums far from overflow.
const MAX_WEIGHT: f32 = 8.0;
/// The mixing multiplies by its factors in sixteen bits, which hold less than 2.
const MAX_FACTOR: f32 = 1.99;
/// The refined value has learned from the fewest positions, so its matrices move this much faster.
const REFINED_RATE: f32 = 4.0;
const LAYER_DECAY: f32 = 0.01;
/// Adam's first steps are its least informed.
const WARM_UP_STEPS: f32 = 100.0;
/// A thread sums the gradients of this many weights at a time.
const BLOCK: usize = 4096;

pub struct Learner {
    /// Its rows follow from the codebook's terms.
    pub(super) weights: Tensors,
    pub(super) codebook: Codebook,
    pub(super) moments: Box<Moments>,
    pub(super) steps: u32,
    pub patterns: Arc<Weights>,
}

/// What the optimisers remember of the layers' gradients.
#[derive(Zeroable)]
pub struct Moments {
    pub means: Layers<f32>,
    pub squares: Layers<f32>,
    /// Muon's, for the matrices.
    pub momentum: Layers<f32>,
}

impl Learner {
    pub fn from_noise(rule: Rule, patterns: Arc<Weights>, rng: &mut Rng) -> Self {
        let mut learner = Self::new(Codebook::new(bytemuck::zeroed_vec(row_count(rule))), patterns);
        randomise_layers(&mut learner.weights.layers.0, rng);
        randomise_mixing(&mut learner.weights.layers.0.mixing, rng);
        learner.codebook.randomise(rng);
        learner.codebook.compose(&mut learner.weights.rows);
        learner
    }

    pub fn from_network(rule: Rule, network: &Network, rng: &mut Rng) -> Self {
        let start = network.codebook.iter().copied().cycle().take(row_count(rule)).collect();
        let mut learner = Self::new(Codebook::new(start), network.patterns.clone());
        let layers = &mut learner.weights.layers.0;
        for (weight, &stored) in layers.flat_mut().iter_mut().zip(network.layers.flat()) {
            *weight = f32::from(stored) / WEIGHT_ONE as f32;
        }
        randomise_unused_units(layers, rng);
        if !network.has_mixing() {
            randomise_mixing(&mut layers.mixing, rng);
        }
        if !network.refines() {
            layers.refined = layers.plain;
        }
        learner
    }

    /// With layers of zeros.
    pub(super) fn new(codebook: Codebook, patterns: Arc<Weights>) -> Self {
        let mut weights = Tensors::zeroed(codebook.start.len());
        codebook.compose(&mut weights.rows);
        Self { weights, codebook, moments: bytemuck::zeroed_box(), steps: 0, patterns }
    }

    /// Itself, unless `rule` needs another number of codebooks. Then the optimiser starts afresh.
    pub fn for_rule(self, rule: Rule, rng: &mut Rng) -> Self {
        if self.weights.rows.len() == row_count(rule) {
            return self;
        }
        Self::from_network(rule, &self.network(), rng)
    }

    /// Takes one step against the sum of `parts`.
    pub(super) fn step(&mut self, parts: &[&Tensors], rate: f32) {
        self.steps = self.steps.saturating_add(1);
        let rate = rate * (self.steps as f32 / WARM_UP_STEPS).min(1.0);
        let step_rows = || {
            let parts: Vec<_> = parts.iter().map(|part| &part.rows[..]).collect();
            self.codebook.step(&parts, self.steps, rate);
            self.codebook.compose(&mut self.weights.rows);
        };
        let step_layers = || {
            let weights = &mut self.weights.layers.0;
            let Moments { means, squares, momentum } = &mut *self.moments;
            let mut gradients = layer_sums(parts);
            step_matrices(weights, &mut gradients, momentum, rate);
            vectorised(
                #[inline(always)]
                || {
                    let step = Step::new(self.steps, rate, LAYER_DECAY);
                    step.apply(weights.flat_mut(), gradients.flat(), [means.flat_mut(), squares.flat_mut()]);
                    limit(weights);
                },
            );
        };
        rayon::join(step_layers, step_rows);
    }

    pub fn network(&self) -> Network {
        let rounded_row = |weight: f32| (weight * ROW_ONE as f32).round() as i8;
        let codebook = self.weights.rows.iter().map(|row| row.0.map(rounded_row)).collect();
        let exact = &self.weights.layers.0;
        let mut layers: Box<Layers<i16>> = bytemuck::zeroed_box();
        for (stored, weight) in layers.flat_mut().iter_mut().zip(exact.flat()) {
            *stored = (weight * WEIGHT_ONE as f32).round() as i16;
        }
        // It is added to rows, so it has only their precision.
        layers.cell_bias = exact
            .cell_bias
            .map(|bias| (bias * ROW_ONE as f32).round() as i16 * (WEIGHT_ONE / ROW_ONE) as i16);
        Network::new(codebook, layers, self.patterns.clone())
    }
}

/// Under renju each colour gets a codebook.
fn row_count(rule: Rule) -> usize {
    Shape::ROWS * if rule == Rule::Renju { 2 } else { 1 }
}

fn layer_sums(parts: &[&Tensors]) -> Box<Layers<f32>> {
    let mut sums: Box<Layers<f32>> = bytemuck::zeroed_box();
    sums.flat_mut().par_chunks_mut(BLOCK).enumerate().for_each(|(block, sums)| {
        parts.iter().for_each(|part| add(sums, &part.layers.0.flat()[block * BLOCK..]));
    });
    sums
}

/// Uses up the matrices' gradients, so that Adam gives those weights only their decay.
fn step_matrices(
    weights: &mut Layers<f32>,
    gradients: &mut Layers<f32>,
    momentum: &mut Layers<f32>,
    rate: f32,
) {
    rayon::scope(|scope| {
        macro_rules! step {
            ($rate:expr; $($($field:ident).+),+) => {
                $(scope.spawn(|_| muon::step(&mut weights.$($field).+, &mut gradients.$($field).+, &mut momentum.$($field).+, $rate));)+
            };
        }
        step!(rate * REFINED_RATE; refined.second, from_moves);
        step!(rate; first, tile, plain.second, board_policy, tile_policy);
        step!(rate; mixing.from_neighbours, mixing.from_cell, mixing.from_board);
    });
}

/// Keeps the weights within what the integer network can hold.
#[inline(always)]
fn limit(layers: &mut Layers<f32>) {
    let clamp =
        |weights: &mut [f32], most: f32| weights.iter_mut().for_each(|each| *each = each.clamp(-most, most));
    clamp(layers.flat_mut(), MAX_WEIGHT);
    clamp(layers.mixing.rays.as_flattened_mut().as_flattened_mut(), MAX_FACTOR);
    clamp(layers.mixing.lines.as_flattened_mut(), MAX_FACTOR);
    layers.cell_bias.iter_mut().chain(&mut layers.tile_bias).for_each(|bias| *bias = bias.min(0.0));
}
