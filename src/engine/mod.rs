//! The facade over the search, the solvers and the evaluation. Front ends use nothing below it.

#[cfg(test)]
mod agreement_tests;
mod analysis;
mod balance;
#[cfg(test)]
mod brute_force_tests;
mod evaluation;
mod explanation;
mod level;
mod limits;
mod lines;
mod move_lists;
mod opening;
mod proof_builder;
mod prover;
mod rater;
mod review;
#[cfg(test)]
mod review_tests;
mod shortest;
mod solver;
#[cfg(test)]
mod solver_tests;
#[cfg(test)]
mod spite_tests;
mod storage;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod time_tests;

use std::fmt;
use std::hash::{BuildHasher, RandomState};

pub use analysis::{Analysis, AnalysisOptions, Observer};
pub use evaluation::{Evaluation, InstructionSet};
pub use limits::Limits;
pub use move_lists::{Defences, MoveList};
pub use opening::{Advice, Swap2Choice};
pub use review::{Remark, Review, ReviewedMove};
pub use shortest::{Optimality, ShortestWin};
pub use solver::{Progress, Solution, SolveOptions, Verdict};
use storage::Storage;

pub use crate::eval::heat::{PointWeight, point_weights};
pub use crate::eval::network::embedded::network_file;
#[cfg(fivefold_site)]
pub use crate::eval::network::embedded::supply_network;
use crate::eval::{self, EvalConfig};
use crate::game::{Game, Rule, Size};
use crate::search::Tuning;
pub use crate::search::{Score, Variation, typical_nodes};

/// Chooses moves, analyses, solves and reviews. It keeps its transposition table from one search to the next.
pub struct Engine {
    storage: Storage,
    level: u8,
    pub(crate) tuning: Tuning,
    pub(crate) eval_config: EvalConfig,
    /// For what should differ from game to game. A plain search at full strength never draws from it.
    pub(crate) rng: fastrand::Rng,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            storage: Storage::default(),
            level: Self::MAX_LEVEL,
            tuning: Tuning::default(),
            eval_config: EvalConfig::default(),
            rng: fastrand::Rng::with_seed(RandomState::new().hash_one(0)),
        }
    }
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Engine").field("level", &self.level).finish_non_exhaustive()
    }
}

impl Engine {
    pub(crate) const DEFAULT_MEMORY_LIMIT: u64 = 350 << 20;
    pub(crate) const MAX_THREADS: usize = 256;

    /// An engine with one thread, which keeps its process under 350 MB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps a process that holds only this engine under `bytes`, for limits down to 70 MB.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.storage.set_limit(bytes);
    }

    /// Caps the transposition table at `bytes`. Unless a memory limit is set, it may then pass the default one.
    pub fn set_table_limit(&mut self, bytes: u64) {
        self.storage.set_table_limit(bytes);
    }

    /// Searches with up to `count` threads, as memory allows. With more than one, results vary.
    pub fn set_threads(&mut self, count: usize) {
        // In WebAssembly no helper can start, so none may be given a share of the nodes or the memory.
        let most = if cfg!(target_family = "wasm") { 1 } else { Self::MAX_THREADS };
        self.storage.set_threads(count.clamp(1, most));
    }

    /// Makes the choices of the weaker levels and of [`AnalysisOptions::varied`] repeat.
    pub fn set_seed(&mut self, seed: u64) {
        // Forked, so that neighbouring seeds give unrelated choices.
        self.rng = fastrand::Rng::with_seed(seed).fork();
    }

    /// Drops all that earlier searches left, and frees its memory.
    pub fn clear(&mut self) {
        self.storage.clear();
    }

    /// Builds the tables and loads the network for `rule` now, so that the first move need not.
    pub fn prepare(&self, rule: Rule) {
        eval::priors(&Game::new(rule, Size::default()), &self.eval_config);
    }

    /// A new engine that evaluates and searches as this one does.
    fn with_same_evaluation(&self) -> Self {
        Self { tuning: self.tuning.clone(), eval_config: self.eval_config.clone(), ..Self::new() }
    }

    /// False if the search has no parameter of that name.
    pub(crate) fn set_parameter(&mut self, name: &str, value: i32) -> bool {
        self.tuning.set(name, value)
    }
}
