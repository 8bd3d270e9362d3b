//! The tools that measure the engine and make its weights. Every one is seeded.

mod adam;
pub mod arena;
pub mod bench;
pub mod fit;
pub mod games;
mod labels;
pub mod openings;
pub mod selfplay;
pub mod train;
pub mod tune;
pub mod workers;

/// The generator for one piece of a seeded run, the same however the run is split up.
pub fn rng_for(seed: u64, index: u64) -> fastrand::Rng {
    let stream = fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(stream ^ index).u64(..))
}
