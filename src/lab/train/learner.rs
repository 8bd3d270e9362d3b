//! The weights being trained, their optimiser, and their way to and from integers.
//!
//! A row of the codebook is its starting value plus several terms, most of them shared with like shapes,
//! so that a rare shape inherits a sensible row.

use std::collections::HashMap;
use std::sync::Arc;

use fastrand::Rng;

use super::algebra::{Algebra, Aligned};
use super::muon;
use super::pass::{FloatRow, Tensors};
use crate::eval::network::{CHANNELS, Layers, MixingLayers, Network, ROW_ONE, Shape, WEIGHT_ONE};
use crate::eval::weights::Weights;
use crate::game::{Color, Rule};
use crate::lab::adam::Adam;
use crate::threat::{Classifier, LineClass, ray, ray_id};

const MAX_ROW: f32 = i8::MAX as f32 / ROW_ONE as f32;
/// Keeps a layer's integer sums far from overflow.
const MAX_WEIGHT: f32 = 8.0;
/// The mixing multiplies by its factors in sixteen bits, which hold less than 2.
const MAX_FACTOR: f32 = 1.99;
const LAYER_DECAY: f32 = 0.01;
const SHARED_DECAY: f32 = 0.02;
/// A shape's own term has few samples behind it, so it moves slowly and is pulled hard towards nothing.
const OWN_RATE: f32 = 0.3;
const OWN_DECAY: f32 = 1.0;

/// What rows have in common.
#[derive(PartialEq, Eq, Hash)]
enum SharedTerm {
    /// Both sides' line classes, and the codebook.
    Classes([u8; 2], usize),
    /// One side's stones and obstacles, and which side that is.
    Stones([usize; 2], usize),
    /// The cells on one side.
    Ray(usize),
}

pub struct Learner {
    pub weights: Tensors,
    start: Vec<FloatRow>,
    /// A term for each shape, and then the shared ones.
    terms: Vec<[f32; CHANNELS]>,
    term_gradients: Vec<[f32; CHANNELS]>,
    /// Each row that holds a stone, and its terms.
    recipes: Vec<(usize, [usize; 6])>,
    optimisers: [Adam; 3],
    /// Muon's, for the matrices.
    momentum: Box<Layers<f32>>,
}

impl Learner {
    /// From `start`, or from noise. Under renju each colour gets a codebook.
    pub fn new(rule: Rule, start: Option<&Network>, rng: &mut Rng) -> Self {
        let books = if rule == Rule::Renju { 2 } else { 1 };
        let (recipes, term_count) = recipes(books);
        let mut weights = Tensors::zeroed(books);
        let mut terms = vec![[0.0; CHANNELS]; term_count];
        if let Some(network) = start {
            for (row, stored) in weights.rows.iter_mut().zip(network.codebook.iter().cycle()) {
                row.0 = stored.map(|weight| f32::from(weight) / ROW_ONE as f32);
            }
            for (weight, &stored) in weights.layers.0.flat_mut().iter_mut().zip(network.layers.flat()) {
                *weight = f32::from(stored) / WEIGHT_ONE as f32;
            }
        } else {
            randomise_layers(&mut weights.layers.0, rng);
            randomise(terms[Shape::ROWS..].as_flattened_mut(), 0.08, rng);
        }
        if !start.is_some_and(Network::has_mixing) {
            randomise_mixing(&mut weights.layers.0.mixing, rng);
        }
        let lens =
            [weights.layers.0.flat().len(), Shape::ROWS * CHANNELS, (term_count - Shape::ROWS) * CHANNELS];
        let term_gradients = vec![[0.0; CHANNELS]; term_count];
        let mut learner = Self {
            start: weights.rows.clone(),
            weights,
            terms,
            term_gradients,
            recipes,
            optimisers: lens.map(Adam::new),
            momentum: bytemuck::zeroed_box(),
        };
        learner.compose_rows();
        learner
    }

    pub fn books(&self) -> usize {
        self.weights.rows.len() / Shape::ROWS
    }

    /// Takes one step against the sum of `gradients`, and clears them.
    #[inline(always)]
    pub fn step(&mut self, kernel: impl Algebra, gradients: &mut [Tensors], rate: f32) {
        for &(row, terms) in &self.recipes {
            let mut sum = [0.0; CHANNELS];
            for part in gradients.iter_mut() {
                kernel.add_to(&mut sum, &std::mem::replace(&mut part.rows[row], Aligned([0.0; CHANNELS])).0);
            }
            for term in terms {
                kernel.add_to(&mut self.term_gradients[term], &sum);
            }
        }
        let [first, others @ ..] = gradients else { return };
        let layer_gradients = &mut first.layers.0;
        for part in others {
            for (sum, gradient) in layer_gradients.flat_mut().iter_mut().zip(part.layers.0.flat_mut()) {
                *sum += std::mem::take(gradient);
            }
        }
        self.step_matrices(layer_gradients, rate);
        let (own, shared) = self.terms.as_flattened_mut().split_at_mut(Shape::ROWS * CHANNELS);
        let (own_gradients, shared_gradients) =
            self.term_gradients.as_flattened_mut().split_at_mut(own.len());
        self.optimisers[0].step(
            self.weights.layers.0.flat_mut(),
            layer_gradients.flat_mut(),
            rate,
            LAYER_DECAY,
        );
        self.optimisers[1].step(own, own_gradients, rate * OWN_RATE, OWN_DECAY);
        self.optimisers[2].step(shared, shared_gradients, rate, SHARED_DECAY);

        let layers = &mut self.weights.layers.0;
        layers.flat_mut().iter_mut().for_each(|weight| *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        layers.cell_bias.iter_mut().chain(&mut layers.tile_bias).for_each(|bias| *bias = bias.min(0.0));
        for factors in [layers.mixing.rays.as_flattened_mut(), &mut layers.mixing.lines] {
            factors
                .as_flattened_mut()
                .iter_mut()
                .for_each(|each| *each = each.clamp(-MAX_FACTOR, MAX_FACTOR));
        }
        self.compose_rows();
    }

    /// Uses up the matrices' gradients, so that Adam gives those weights only their decay.
    #[inline(always)]
    fn step_matrices(&mut self, gradients: &mut Layers<f32>, rate: f32) {
        let weights = &mut self.weights.layers.0;
        macro_rules! step {
            ($($($field:ident).+),+) => {
                $(muon::step(&mut weights.$($field).+, &mut gradients.$($field).+, &mut self.momentum.$($field).+, rate);)+
            };
        }
        step!(tile, first, second, board_policy, tile_policy);
        step!(mixing.from_neighbours, mixing.from_cell, mixing.from_board);
    }

    #[inline(always)]
    fn compose_rows(&mut self) {
        for &(row, terms) in &self.recipes {
            let mut sum = self.start[row].0;
            for term in terms {
                sum.iter_mut().zip(&self.terms[term]).for_each(|(sum, term)| *sum += term);
            }
            for (weight, sum) in self.weights.rows[row].0.iter_mut().zip(sum) {
                *weight = sum.clamp(-MAX_ROW, MAX_ROW);
            }
        }
    }

    pub fn network(&self, patterns: Arc<Weights>) -> Network {
        let codebook = self
            .weights
            .rows
            .iter()
            .map(|row| row.0.map(|weight| (weight * ROW_ONE as f32).round() as i8))
            .collect();
        let mut layers: Box<Layers<i16>> = bytemuck::zeroed_box();
        for (stored, weight) in layers.flat_mut().iter_mut().zip(self.weights.layers.0.flat()) {
            *stored = (weight * WEIGHT_ONE as f32).round() as i16;
        }
        // It is added to rows, so it has only their precision.
        layers.cell_bias = self
            .weights
            .layers
            .0
            .cell_bias
            .map(|bias| (bias * ROW_ONE as f32).round() as i16 * (WEIGHT_ONE / ROW_ONE) as i16);
        Network::new(codebook, layers, patterns)
    }
}

/// The terms of each row, and how many terms there are.
fn recipes(books: usize) -> (Vec<(usize, [usize; 6])>, usize) {
    let mut classifier = Classifier::new(Rule::Freestyle, Color::Black);
    let mut recipes = Vec::new();
    let mut shared = HashMap::new();
    let is_first_of_its_row = |shape: &Shape| shape.rays().is_sorted() && shape.rows()[0] != 0;
    for (book, shape) in
        (0..books).flat_map(|book| Shape::all().filter(is_first_of_its_row).map(move |shape| (book, shape)))
    {
        let [own, other]: [(LineClass, [usize; 2]); 2] = Color::BOTH.map(|color| {
            let rays = shape.rays().map(|number| ray(number, color));
            let ids = [ray_id(rays[0]), ray_id(rays[1])];
            (classifier.class([&rays[0], &rays[1]], ids), [ids[0].min(ids[1]), ids[0].max(ids[1])])
        });
        let mut term = |shared_term: SharedTerm| {
            let next = Shape::ROWS + shared.len();
            *shared.entry(shared_term).or_insert(next)
        };
        let row = usize::from(shape.rows()[0]);
        let classes = term(SharedTerm::Classes([own.0 as u8, other.0 as u8], book));
        let [before, after] = shape.rays().map(|number| term(SharedTerm::Ray(number)));
        recipes.push((
            book * Shape::ROWS + row,
            [
                row,
                classes,
                before,
                after,
                term(SharedTerm::Stones(own.1, 0)),
                term(SharedTerm::Stones(other.1, 1)),
            ],
        ));
    }
    (recipes, Shape::ROWS + shared.len())
}

/// Close to the pattern weights alone, with noise to tell the units apart.
fn randomise_layers(layers: &mut Layers<f32>, rng: &mut Rng) {
    randomise(layers.tile.as_flattened_mut(), 0.25, rng);
    randomise(layers.first.as_flattened_mut(), 0.2, rng);
    randomise(layers.second.as_flattened_mut(), 0.35, rng);
    randomise(layers.outcome.as_flattened_mut(), 0.05, rng);
    randomise(layers.policy.as_flattened_mut(), 0.2, rng);
    randomise(layers.board_policy.as_flattened_mut(), 0.05, rng);
    randomise(layers.tile_policy.as_flattened_mut(), 0.05, rng);
    layers.cell_bias = [-0.05; CHANNELS];
    layers.outcome_bias = [3.0; 2];
    layers.outcome_shortcut = [1.0, -1.0];
    layers.policy_shortcut = [1.0; 2];
}

/// The output stays zero, so the priors start as they were.
fn randomise_mixing(layers: &mut MixingLayers<f32>, rng: &mut Rng) {
    // Every ray starts alike, so that the rare ones start sensibly.
    randomise(layers.rays[0].as_flattened_mut(), 0.4, rng);
    let first = layers.rays[0];
    layers.rays.fill(first);
    layers.lines.as_flattened_mut().fill(0.7);
    randomise(layers.from_neighbours.as_flattened_mut(), 0.3, rng);
    randomise(layers.from_cell.as_flattened_mut(), 0.2, rng);
    randomise(layers.from_board.as_flattened_mut(), 0.05, rng);
}

fn randomise(weights: &mut [f32], limit: f32, rng: &mut Rng) {
    weights.fill_with(|| limit * (2.0 * rng.f32() - 1.0));
}
