//! Trains the network on self-play games.

mod algebra;
pub mod curve;
mod learner;
mod pass;
mod sample;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::adam::annealed;
use super::games::Record;
use crate::arena::workers::progress_bar;
use crate::eval::network::{Network, Shape};
use crate::eval::weights::Weights;
use crate::game::Rule;
use crate::simd::{Kernel, Simd, Task};
use learner::Learner;
use pass::{Pass, Tensors};
use sample::Sample;

const BATCH: usize = 1024;
/// A batch is split into this many parts whatever the machine, so that results depend on the seed alone.
const THREADS: usize = 2;
/// Adam's first steps are its least informed.
const WARM_UP_BATCHES: f32 = 100.0;

pub struct Plan<'a> {
    pub rule: Rule,
    pub start: Option<&'a Network>,
    pub patterns: Arc<Weights>,
    pub epochs: usize,
    pub rate: f32,
    pub seed: u64,
}

/// Mean cross-entropies.
#[derive(Clone, Copy, Debug, Default)]
pub struct Means {
    pub value: f32,
    pub policy: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Epoch {
    pub training: Means,
    pub held_out: Means,
}

/// Calls `checkpoint` after each epoch with the network so far and the losses of every epoch.
pub fn run(
    plan: &Plan,
    records: &[Record],
    mut checkpoint: impl FnMut(&Network, &[Epoch]) -> Result<()>,
) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(THREADS).build()?;
    let [mut training, held_out]: [Vec<Sample>; 2] = [false, true].map(|is_held_out| {
        let chosen = records.par_iter().filter(|record| record.is_held_out() == is_held_out);
        pool.install(|| chosen.flat_map_iter(|record| Sample::all_of(record, &plan.patterns)).collect())
    });
    ensure!(
        !training.is_empty() && !held_out.is_empty(),
        "too few games: one in twenty is held out, so play at least 20"
    );
    let mut rng = fastrand::Rng::with_seed(plan.seed);
    let mut learner = Learner::new(plan.rule, plan.start, &mut rng);
    let mut gradients = vec![Tensors::zeroed(learner.weights.rows.len() / Shape::ROWS); THREADS];
    let batches = training.len().div_ceil(BATCH);
    let (simd, bar, mut epochs) = (Simd::default(), progress_bar(plan.epochs * batches), Vec::new());
    for epoch in 0..plan.epochs {
        rng.shuffle(&mut training);
        let mut totals = Totals::default();
        pool.install(|| {
            for (done, batch) in (epoch * batches..).zip(training.chunks(BATCH)) {
                let parts = batch.par_chunks(BATCH / THREADS).zip(&mut gradients);
                let parts = parts
                    .map(|(samples, gradients)| simd.run(Study(&learner.weights, samples, Some(gradients))));
                parts.collect::<Vec<_>>().iter().for_each(|part| totals.add(part));
                let warmth = ((done + 1) as f32 / WARM_UP_BATCHES).min(1.0);
                simd.run(Step(
                    &mut learner,
                    &mut gradients,
                    warmth * annealed(plan.rate, done as f32 / (plan.epochs * batches) as f32),
                ));
                bar.inc(1);
            }
        });
        epochs.push(Epoch {
            training: totals.means(),
            held_out: simd.run(Study(&learner.weights, &held_out, None)).means(),
        });
        bar.suspend(|| checkpoint(&learner.network(plan.patterns.clone()), &epochs))?;
    }
    bar.finish_and_clear();
    Ok(())
}

/// The sum of each loss, and the number of samples in it.
#[derive(Default)]
struct Totals {
    value: (f64, usize),
    policy: (f64, usize),
}

impl Totals {
    fn add(&mut self, other: &Self) {
        self.value = (self.value.0 + other.value.0, self.value.1 + other.value.1);
        self.policy = (self.policy.0 + other.policy.0, self.policy.1 + other.policy.1);
    }

    fn means(&self) -> Means {
        let [value, policy] =
            [self.value, self.policy].map(|(sum, count)| (sum / count.max(1) as f64) as f32);
        Means { value, policy }
    }
}

struct Study<'a>(&'a Tensors, &'a [Sample], Option<&'a mut Tensors>);

impl Task for Study<'_> {
    type Output = Totals;

    #[inline(always)]
    fn run(self, _: impl Kernel) -> Totals {
        let Self(weights, samples, mut gradients) = self;
        let (mut pass, mut totals) = (Pass::new(weights), Totals::default());
        for sample in samples {
            let losses = pass.learn(sample, gradients.as_deref_mut());
            totals.add(&Totals {
                value: (losses.value.into(), 1),
                policy: losses.policy.map_or((0.0, 0), |loss| (loss.into(), 1)),
            });
        }
        totals
    }
}

struct Step<'a>(&'a mut Learner, &'a mut [Tensors], f32);

impl Task for Step<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Kernel) {
        self.0.step(self.1, self.2);
    }
}
