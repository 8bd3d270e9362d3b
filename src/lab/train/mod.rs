//! Trains the network on self-play games.
//!
//! Games stay packed, at about eleven bytes a move. Only one shuffled chunk of them is unpacked at a time.

mod algebra;
pub mod curve;
mod learner;
mod muon;
mod pass;
mod sample;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::adam::annealed;
use super::games::PackedRecord;
use crate::arena::workers::progress_bar;
use crate::eval::network::Network;
use crate::eval::weights::Weights;
use crate::game::Rule;
use crate::simd::{Kernel, Simd, Task};
use learner::Learner;
use pass::{Losses, Pass, Tensors};
use sample::Sample;

const BATCH: usize = 1024;
/// An epoch goes through the games this many times, and takes other positions from each every time. Positions of
/// one game are alike, and met close together they teach that game rather than the rules behind it.
const ROUNDS: usize = 8;
/// With about three positions from each, a chunk takes some 100 MB.
const GAMES_IN_A_CHUNK: usize = 16_384;
/// Adam's first steps are its least informed.
const WARM_UP_BATCHES: f32 = 100.0;

pub struct Plan<'a> {
    pub rule: Rule,
    pub start: Option<&'a Network>,
    pub patterns: Arc<Weights>,
    pub epochs: usize,
    pub rate: f32,
    /// The result depends on these two, and not on the machine.
    pub seed: u64,
    pub threads: usize,
}

/// Mean cross-entropies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Means {
    pub value: f32,
    pub policy: f32,
    pub unmixed_policy: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    pub training: Means,
    pub held_out: Means,
}

/// Calls `checkpoint` after each epoch with the network so far and the losses of every epoch.
pub fn run(
    plan: &Plan,
    games: &[PackedRecord],
    mut checkpoint: impl FnMut(&Network, &[Epoch]) -> Result<()>,
) -> Result<Network> {
    let (held_out, mut training): (Vec<_>, Vec<_>) = games.iter().partition(|game| game.is_held_out());
    ensure!(
        !training.is_empty() && !held_out.is_empty(),
        "too few games: one in twenty is held out, so play at least 20"
    );
    let pool = rayon::ThreadPoolBuilder::new().num_threads(plan.threads).build()?;
    let mut trainer = Trainer::new(plan, plan.epochs * ROUNDS * training.len());
    let bar = progress_bar(trainer.total_games);
    let mut epochs = Vec::new();
    for _ in 0..plan.epochs {
        let mut totals = Totals::default();
        for round in 0..ROUNDS {
            trainer.rng.shuffle(&mut training);
            for chunk in training.chunks(GAMES_IN_A_CHUNK) {
                totals += pool.install(|| trainer.learn(chunk, round));
                bar.inc(chunk.len() as u64);
            }
        }
        epochs.push(Epoch { training: totals.means(), held_out: pool.install(|| trainer.test(&held_out)) });
        bar.suspend(|| checkpoint(&trainer.network(), &epochs))?;
    }
    bar.finish_and_clear();
    Ok(trainer.network())
}

struct Trainer<'a> {
    plan: &'a Plan<'a>,
    learner: Learner,
    /// One for each thread.
    gradients: Vec<Tensors>,
    rng: Rng,
    simd: Simd,
    batches_done: usize,
    games_done: usize,
    total_games: usize,
}

impl<'a> Trainer<'a> {
    fn new(plan: &'a Plan, total_games: usize) -> Self {
        let mut rng = Rng::with_seed(plan.seed);
        let learner = Learner::new(plan.rule, plan.start, &mut rng);
        let gradients = vec![Tensors::zeroed(learner.books()); plan.threads];
        Self {
            plan,
            learner,
            gradients,
            rng,
            simd: Simd::default(),
            batches_done: 0,
            games_done: 0,
            total_games,
        }
    }

    fn samples(&self, games: &[&PackedRecord], round: usize) -> Vec<Sample> {
        let of_game = |game: &&PackedRecord| {
            let record = game.unpack();
            // The index staggers the games, or a round would hold one colour's moves alone.
            let is_wanted = |ply: usize| (record.index as usize % ROUNDS + ply) % ROUNDS == round;
            Sample::some_of(&record, &self.plan.patterns, &is_wanted)
        };
        games.par_iter().flat_map_iter(of_game).collect()
    }

    fn learn(&mut self, games: &[&PackedRecord], round: usize) -> Totals {
        let mut samples = self.samples(games, round);
        self.rng.shuffle(&mut samples);
        let batch_count = samples.len().div_ceil(BATCH).max(1);
        let mut totals = Totals::default();
        // Equal batches, since a small last one would take a noisy step.
        for (at, batch) in samples.chunks(samples.len().div_ceil(batch_count).max(1)).enumerate() {
            let parts = batch.par_chunks(batch.len().div_ceil(self.plan.threads)).zip(&mut self.gradients);
            let weights = &self.learner.weights;
            let parts =
                parts.map(|(samples, gradients)| self.simd.run(Passes(weights, samples, Some(gradients))));
            parts.collect::<Vec<_>>().into_iter().for_each(|part| totals += part);

            self.batches_done += 1;
            let warmth = (self.batches_done as f32 / WARM_UP_BATCHES).min(1.0);
            let progress =
                (self.games_done + games.len() * at / batch_count) as f32 / self.total_games as f32;
            self.simd.run(Step(
                &mut self.learner,
                &mut self.gradients,
                warmth * annealed(self.plan.rate, progress),
            ));
        }
        self.games_done += games.len();
        totals
    }

    fn test(&self, games: &[&PackedRecord]) -> Means {
        let test_some = |games: &[&PackedRecord]| {
            let samples = games.iter().flat_map(|game| Sample::all_of(&game.unpack(), &self.plan.patterns));
            self.simd.run(Passes(&self.learner.weights, &samples.collect::<Vec<_>>(), None))
        };
        let parts: Vec<Totals> = games.par_chunks(64).map(test_some).collect();
        let mut totals = Totals::default();
        parts.into_iter().for_each(|part| totals += part);
        totals.means()
    }

    fn network(&self) -> Network {
        self.learner.network(self.plan.patterns.clone())
    }
}

/// The sum of each loss, and the number of samples in it.
#[derive(Default)]
struct Totals {
    value: f64,
    policy: f64,
    unmixed_policy: f64,
    value_count: usize,
    policy_count: usize,
}

impl From<Losses> for Totals {
    fn from(losses: Losses) -> Self {
        let [unmixed_policy, policy] = losses.policy.unwrap_or_default().map(f64::from);
        let policy_count = usize::from(losses.policy.is_some());
        Self { value: losses.value.into(), policy, unmixed_policy, value_count: 1, policy_count }
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.unmixed_policy += other.unmixed_policy;
        self.value_count += other.value_count;
        self.policy_count += other.policy_count;
    }
}

impl Totals {
    fn means(&self) -> Means {
        let mean = |sum: f64, count: usize| (sum / count.max(1) as f64) as f32;
        Means {
            value: mean(self.value, self.value_count),
            policy: mean(self.policy, self.policy_count),
            unmixed_policy: mean(self.unmixed_policy, self.policy_count),
        }
    }
}

/// Samples through the weights, and their gradients added to the third if it is there.
struct Passes<'a>(&'a Tensors, &'a [Sample], Option<&'a mut Tensors>);

impl Task for Passes<'_> {
    type Output = Totals;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Totals {
        let Self(weights, samples, mut gradients) = self;
        let mut pass = Pass::new(weights);
        let mut totals = Totals::default();
        for sample in samples {
            totals += pass.learn(kernel, sample, gradients.as_deref_mut()).into();
        }
        totals
    }
}

struct Step<'a>(&'a mut Learner, &'a mut [Tensors], f32);

impl Task for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        self.0.step(kernel, self.1, self.2);
    }
}
