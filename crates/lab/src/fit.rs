//! Fits pattern weights to self-play games: logistic regression for values, softmax for priors.
//!
//! A code's weight is its own term plus one for each of its line classes and each pair of them,
//! so that a rare code inherits a sensible weight from its parts.

use super::adam::{Adam, annealed};
use super::games::{PackedRecord, Record};
use super::labels;
use super::losses::{logistic_loss, softmax_loss};
use fivefold_arena::workers;
use fivefold_core::eval::patterns::{prior_features, threat_kinds};
use fivefold_core::eval::weights::{Block, VALUE_FINENESS, Weights, layout};
use fivefold_core::eval::{PRIOR_UNIT, VALUE_UNIT};
use fivefold_core::threat::{Code, LineClass, RuleKind, for_rule};
use fivefold_rules::{Color, Rule};

const BATCH: usize = 512;
const RATE: f32 = 0.01;
const DECAY: f32 = 0.05;
/// A value sums hundreds of weights, so each must move in far smaller steps than a prior's.
const VALUE_STEP: f32 = 0.01;

const CLASSES: usize = LineClass::ALL.len();
/// For each table of codes: a term for each pair of classes, and one for each class.
const SHARED_TERMS: usize = CLASSES * CLASSES + CLASSES;
const TERMS: usize = layout::LEN + layout::CODE_TABLES * SHARED_TERMS;

struct Sample {
    block: usize,
    /// Weights and how often each counts.
    value_features: Vec<(u16, u16)>,
    value: f32,
    move_features: Vec<[u16; 4]>,
    best: Option<usize>,
}

/// Mean cross-entropies on the held-out games.
pub struct Losses {
    pub value: f32,
    pub prior: f32,
}

/// Weights to play the very first games with: each line class counts about twice the one before.
pub fn seed_weights() -> Weights {
    let mut block: Block = [0; layout::LEN];
    for (code, classes) in Code::all_classes().enumerate() {
        let stones = classes.map(|class| match class {
            LineClass::Dead | LineClass::Foul => 0,
            _ => 1 << (class as usize * 3 / 5),
        });
        let worth: i16 = stones.iter().sum();
        block[layout::VALUE[0] + code] = 5 * (worth - 8);
        block[layout::VALUE[1] + code] = -4 * (worth - 8);
        for tables in layout::PRIOR {
            (block[tables[0] + code], block[tables[1] + code]) = (8 * worth.min(40), 5 * worth.min(40));
        }
    }
    Weights::new(vec![block])
}

/// Corrects `start` to fit `records`, giving each colour its own weights if `rule` treats them differently.
pub fn fit(
    rule: Rule,
    start: &Weights,
    records: &[PackedRecord],
    epochs: usize,
    seed: u64,
) -> (Weights, Option<Losses>) {
    let colors = &Color::BOTH[..if rule == Rule::Renju { 2 } else { 1 }];
    let mut training = Vec::new();
    let mut held_out = Vec::new();
    for record in records {
        let samples = if record.is_held_out() { &mut held_out } else { &mut training };
        let record = record.unpack();
        for_rule!(record.rule, add_samples(&record, colors.len(), samples));
    }
    let mut models: Vec<Model> = colors.iter().map(|&color| Model::new(start.block(color))).collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let bar = workers::progress_bar(epochs * training.len());
    for epoch in 0..epochs {
        rng.shuffle(&mut training);
        for (done, batch) in training.chunks(BATCH).enumerate() {
            for sample in batch {
                models[sample.block].learn(sample);
            }
            let progress = (epoch as f32 + (done * BATCH) as f32 / training.len() as f32) / epochs as f32;
            models.iter_mut().for_each(|model| model.step(annealed(RATE, progress)));
            bar.inc(batch.len() as u64);
        }
    }
    bar.finish_and_clear();
    let losses: Vec<_> = held_out.iter().map(|sample| models[sample.block].learn(sample)).collect();
    let mean = |losses: Vec<f32>| losses.iter().sum::<f32>() / losses.len().max(1) as f32;
    let losses = (!losses.is_empty()).then(|| Losses {
        value: mean(losses.iter().map(|loss| loss.0).collect()),
        prior: mean(losses.iter().filter_map(|loss| loss.1).collect()),
    });
    (Weights::new(models.iter().map(Model::block).collect()), losses)
}

fn add_samples<R: RuleKind>(record: &Record, blocks: usize, samples: &mut Vec<Sample>) {
    labels::for_each::<R>(record, |position, label| {
        let us = position.side();
        let mut features = vec![(layout::THREATS + threat_kinds(position)) as u16];
        for cell in position.empty_cells().cells() {
            let feature =
                |table: usize, color| (layout::VALUE[table] + position.code(cell, color).index()) as u16;
            features.extend([feature(0, us), feature(1, !us)]);
        }
        features.retain(|&feature| !layout::VALUE.contains(&feature.into()));
        features.sort_unstable();
        let of_move = prior_features(position, label.threatened);
        samples.push(Sample {
            block: us.index() % blocks,
            value_features: features.chunk_by(u16::eq).map(|same| (same[0], same.len() as u16)).collect(),
            value: labels::expected_score(label.outcome),
            move_features: label
                .moves
                .iter()
                .map(|&cell| of_move(cell).map(|feature| feature as u16))
                .collect(),
            best: label.policy.first().map(|&(best, _)| best),
        });
    });
}

/// One block of weights, in logits.
struct Model {
    start: Vec<f32>,
    terms: Vec<f32>,
    /// For each code, the shared terms in its weight.
    shared: Vec<[usize; 10]>,
    weights: Vec<f32>,
    gradients: Vec<f32>,
    adam: Adam,
}

impl Model {
    fn new(block: &Block) -> Self {
        let start: Vec<f32> =
            block.iter().enumerate().map(|(i, &weight)| f32::from(weight) / unit(i)).collect();
        let shared = Code::all_classes().map(|classes| {
            let [a, b, c, d] = classes.map(|class| class as usize);
            let rows = [a, a, a, b, b, c, CLASSES, CLASSES, CLASSES, CLASSES];
            let columns = [b, c, d, c, d, d, a, b, c, d];
            std::array::from_fn(|at| rows[at] * CLASSES + columns[at])
        });
        let terms = vec![0.0; TERMS];
        let gradients = vec![0.0; TERMS];
        Self {
            weights: start.clone(),
            start,
            terms,
            shared: shared.collect(),
            gradients,
            adam: Adam::new(TERMS),
        }
    }

    /// Adds the sample's gradient, and returns its value loss and its prior loss.
    fn learn(&mut self, sample: &Sample) -> (f32, Option<f32>) {
        let counted =
            || sample.value_features.iter().map(|&(feature, count)| (usize::from(feature), f32::from(count)));
        let (value_loss, gradient) =
            logistic_loss(counted().map(|(i, count)| self.weights[i] * count).sum(), sample.value);
        counted().for_each(|(i, count)| self.gradients[i] += gradient * count);
        let prior_loss = sample.best.map(|best| {
            let logit = |features: &[u16; 4]| features.iter().map(|&i| self.weights[usize::from(i)]).sum();
            let mut gradients: Vec<f32> = sample.move_features.iter().map(logit).collect();
            let loss = softmax_loss(&mut gradients, &[(best, 1.0)], 1.0);
            for (features, gradient) in sample.move_features.iter().zip(gradients) {
                features.iter().for_each(|&i| self.gradients[usize::from(i)] += gradient);
            }
            loss
        });
        (value_loss, prior_loss)
    }

    fn step(&mut self, rate: f32) {
        for i in 0..layout::THREATS {
            for term in shared_terms(&self.shared, i) {
                self.gradients[term] += self.gradients[i];
            }
        }
        self.adam.step(&mut self.terms, &mut self.gradients, rate, DECAY);
        for (i, weight) in self.weights.iter_mut().enumerate() {
            let shared: f32 = if i < layout::THREATS {
                shared_terms(&self.shared, i).map(|term| self.terms[term]).sum()
            } else {
                0.0
            };
            let step = if i < layout::PRIOR[0][0] { VALUE_STEP } else { 1.0 };
            *weight = self.start[i] + step * (self.terms[i] + shared);
        }
    }

    fn block(&self) -> Block {
        std::array::from_fn(|i| (self.weights[i] * unit(i)).round() as i16)
    }
}

fn shared_terms(shared: &[[usize; 10]], weight: usize) -> impl Iterator<Item = usize> + use<> {
    let first = layout::LEN + weight / Code::COUNT * SHARED_TERMS;
    shared[weight % Code::COUNT].into_iter().map(move |term| first + term)
}

/// What one logit is worth in the stored form of a weight.
fn unit(weight: usize) -> f32 {
    let is_value = weight < layout::PRIOR[0][0] || (layout::THREATS..layout::OFFSET[0]).contains(&weight);
    (if is_value { VALUE_UNIT * VALUE_FINENESS } else { PRIOR_UNIT }) as f32
}
