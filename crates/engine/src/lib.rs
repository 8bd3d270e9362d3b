//! The engine: analysis, solving, review and advice on openings, within limits of time, nodes and memory.

#![warn(missing_docs)]

mod analysis;
pub mod bench;
mod evaluation;
mod guidance;
mod level;
mod limits;
mod lines;
mod observer;
mod opening;
mod play;
mod prediction;
mod review;
mod solver;
mod storage;
#[cfg(test)]
mod tests;

use std::fmt;
use std::hash::{BuildHasher, RandomState};

pub use analysis::{Analysis, AnalysisOptions};
pub use evaluation::{Evaluation, EvaluationError, InstructionSet};
pub use fivefold_core::eval::heat::{PointWeight, point_weights};
use fivefold_core::eval::{self, EvalConfig};
use fivefold_core::search::Tuning;
pub use fivefold_core::search::{Score, Variation, typical_nodes};
use fivefold_rules::{Game, Rule, Size};
pub use guidance::{Guidance, Guide, GuidedAnalysis, KnownMove};
pub use limits::Limits;
pub use observer::Observer;
pub use opening::{Advice, Balanced, Swap2Choice, Swap2Error};
pub use play::Decision;
pub use prediction::Prediction;
pub use review::{Remark, Review, ReviewedMove};
pub use solver::{Defences, MoveList, Optimality, ShortestWin, Solution, SolveOptions, Verdict};
use storage::Storage;

/// Chooses moves, analyses, solves and reviews. It keeps its transposition table from one search to the next.
pub struct Engine {
    storage: Storage,
    level: u8,
    survives_faults: bool,
    tuning: Tuning,
    eval_config: EvalConfig,
    /// For what should differ from game to game. A plain search at full strength never draws from it.
    rng: fastrand::Rng,
}

impl Default for Engine {
    fn default() -> Self {
        Self {
            storage: Storage::default(),
            level: Self::MAX_LEVEL,
            survives_faults: false,
            tuning: Tuning::default(),
            #[cfg(not(test))]
            eval_config: EvalConfig::default(),
            #[cfg(test)]
            eval_config: tests::fixed_evaluation(),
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
    /// In bytes.
    pub const DEFAULT_MEMORY_LIMIT: u64 = 350 << 20;
    /// More are not started.
    pub const MAX_THREADS: usize = 256;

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

    /// From now on a fault in the search does not panic: the referee chooses a move, whose score means nothing.
    /// That suits a tournament game, and nothing that reports or learns.
    pub fn survive_faults(&mut self) {
        self.survives_faults = true;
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

    /// Sets a parameter of the search, for tuning. False if there is none of that name.
    pub fn set_parameter(&mut self, name: &str, value: i32) -> bool {
        self.tuning.set(name, value)
    }
}
