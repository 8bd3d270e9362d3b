//! Trains the network on self-play games.
//!
//! Games stay packed, as they are in their files. Only one shuffled chunk of them is unpacked at a time.

mod algebra;
mod checkpoint;
mod codebook;
pub mod curve;
mod learner;
mod muon;
mod noise;
mod pass;
mod sample;
#[cfg(test)]
mod tests;
mod totals;

use std::ops::Range;

use anyhow::{Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use super::adam::annealed;
use super::games::PackedRecord;
pub use checkpoint::Checkpoint;
use fivefold_arena::workers::{progress_bar, rng_for};
use fivefold_core::simd::{Kernel, Simd, Task};
pub use learner::Learner;
use pass::{Pass, Tensors};
use sample::Sample;
use totals::Totals;
pub use totals::{Epoch, Means};

pub const BATCH: u16 = 1024;
/// An epoch goes through the games in rounds, and takes about this many positions from each every time.
/// Positions of one game are alike, and met close together they teach that game rather than the rules behind it.
const TURNS_IN_A_ROUND: usize = 4;
/// Unpacked, a chunk takes some 150 MB.
const GAMES_IN_A_CHUNK: usize = 16_384;

/// With the start and the games, it fixes the result on any machine.
pub struct Plan {
    pub epochs: usize,
    pub rate: f32,
    pub final_rate: f32,
    pub batch: usize,
    pub seed: u64,
    pub threads: usize,
    /// One game in twenty is not learned, and gives the held-out losses. Otherwise those are zero.
    pub holds_out: bool,
}

impl Plan {
    /// Tells one run from another, so that none resumes from another's checkpoint.
    pub fn fingerprint(&self, games: &[PackedRecord]) -> u32 {
        let Self { epochs, rate, final_rate, batch, seed, threads, .. } = self;
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(format!("{epochs} {rate} {final_rate} {batch} {seed} {threads}").as_bytes());
        games.iter().for_each(|game| hasher.update(game.checksum()));
        hasher.finalize()
    }

    fn rate_at(&self, progress: f32) -> f32 {
        self.final_rate + annealed(self.rate - self.final_rate, progress)
    }
}

/// Trains for the epochs that `state` still lacks, and calls `save` after each.
pub fn run(
    plan: &Plan,
    games: &[PackedRecord],
    state: &mut Checkpoint,
    mut save: impl FnMut(&mut Checkpoint) -> Result<()>,
) -> Result<()> {
    let (held_out, training): (Vec<_>, Vec<_>) =
        games.iter().partition(|game| plan.holds_out && game.is_held_out());
    ensure!(
        !training.is_empty() && (!plan.holds_out || !held_out.is_empty()),
        "too few games: one in twenty is held out, so play at least 20"
    );
    let turns: usize = training.iter().map(|game| game.turn_count()).sum();
    let rounds = (turns / training.len() / TURNS_IN_A_ROUND).max(1);
    let total = plan.epochs * rounds * training.len();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(plan.threads).build()?;
    let gradients = Tensors::zeroed(state.learner.weights.rows.len());
    let mut shards = vec![Shard { samples: Vec::new(), gradients }; plan.threads];
    let mut done = state.epochs.len() * rounds * training.len();
    let bar = progress_bar(total).with_position(done as u64);
    for epoch in state.epochs.len()..plan.epochs {
        // An epoch takes nothing from the last but the learner, so a resumed run goes the same way.
        let rng = &mut rng_for(plan.seed, epoch as u64);
        let mut order = training.clone();
        let mut totals = Totals::default();
        for round in 0..rounds {
            rng.shuffle(&mut order);
            for chunk in order.chunks(GAMES_IN_A_CHUNK) {
                let progress = done as f32 / total as f32..(done + chunk.len()) as f32 / total as f32;
                totals += pool.install(|| {
                    deal(&mut shards, chunk, &state.learner, (round, rounds), rng);
                    learn(plan, &mut state.learner, &mut shards, progress)
                });
                done += chunk.len();
                bar.set_position(done as u64);
            }
        }
        let held_out = pool.install(|| test(&state.learner, &held_out));
        state.epochs.push(Epoch { training: totals.means(), held_out });
        bar.suspend(|| save(state))?;
    }
    bar.finish_and_clear();
    Ok(())
}

/// One thread's share of a chunk.
#[derive(Clone)]
struct Shard {
    samples: Vec<Sample>,
    gradients: Tensors,
}

/// Fills the shards with the positions of `games` that belong to a round.
fn deal(
    shards: &mut [Shard],
    games: &[&PackedRecord],
    learner: &Learner,
    (round, rounds): (usize, usize),
    rng: &mut Rng,
) {
    let of_game = |game: &&PackedRecord| {
        let record = game.unpack();
        // The index staggers the games, or a round could hold one colour's moves alone.
        let is_wanted = |turn: usize| (record.index as usize % rounds + turn) % rounds == round;
        Sample::some_of(&record, &learner.patterns, &is_wanted)
    };
    let seed = rng.u64(..);
    let count = shards.len();
    shards.par_iter_mut().enumerate().for_each(|(at, Shard { samples, .. })| {
        samples.clear();
        samples.extend(games.iter().skip(at).step_by(count).flat_map(of_game));
        rng_for(seed, at as u64).shuffle(samples);
    });
}

fn learn(plan: &Plan, learner: &mut Learner, shards: &mut [Shard], progress: Range<f32>) -> Totals {
    // Equal batches, since a small last one would take a noisy step.
    let batches = shards.iter().map(|shard| shard.samples.len()).sum::<usize>().div_ceil(plan.batch);
    let mut totals = Totals::default();
    for at in 0..batches {
        let pass = |Shard { samples, gradients }: &mut Shard| {
            let part = &samples[samples.len() * at / batches..samples.len() * (at + 1) / batches];
            gradients.clear();
            Simd::default().run(Passes(&learner.weights, part, Some(gradients)))
        };
        totals += shards.par_iter_mut().map(pass).collect::<Vec<_>>().into_iter().sum();
        let progress = progress.start + (progress.end - progress.start) * at as f32 / batches as f32;
        let gradients: Vec<_> = shards.iter().map(|shard| &shard.gradients).collect();
        learner.step(&gradients, plan.rate_at(progress));
    }
    totals
}

fn test(learner: &Learner, games: &[&PackedRecord]) -> Means {
    let test_some = |games: &[&PackedRecord]| {
        let samples = games.iter().flat_map(|game| Sample::all_of(&game.unpack(), &learner.patterns));
        Simd::default().run(Passes(&learner.weights, &samples.collect::<Vec<_>>(), None))
    };
    games.par_chunks(64).map(test_some).collect::<Vec<_>>().into_iter().sum::<Totals>().means()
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
