//! The facade over the search: give it a game and limits, and get a checked move.

mod analysis;
mod balance;
mod level;
mod limits;
mod review;
mod solver;
#[cfg(test)]
mod solver_tests;
mod storage;
mod swap2;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, RandomState};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub use analysis::Analysis;
pub use limits::Limits;
pub use review::{Judgement, Remark};
pub use solver::{Task, Verdict};
use storage::Storage;
pub use swap2::Swap2Choice;

use crate::clock::Instant;
use crate::eval::{self, EvalConfig};
use crate::game::{Game, GameError, Rule, Size};
use crate::search::{self, Observer, Query, Resources, Score, SearchResult, Tuning, Variation};

/// A player. It remembers what it learns from one search to the next.
pub struct Engine {
    storage: Storage,
    level: u8,
    pub(crate) tuning: Tuning,
    pub(crate) eval_config: EvalConfig,
    /// For what should differ from game to game. A search at full strength never draws from it.
    pub(crate) rng: fastrand::Rng,
}

impl Default for Engine {
    fn default() -> Self {
        let rng = fastrand::Rng::with_seed(RandomState::new().hash_one(0));
        Self {
            storage: Storage::default(),
            level: Self::MAX_LEVEL,
            tuning: Tuning::default(),
            eval_config: EvalConfig::default(),
            rng,
        }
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

    /// Searches with up to `count` threads, as memory allows. With more than one, results vary.
    pub fn set_threads(&mut self, count: usize) {
        self.storage.set_threads(count.clamp(1, Self::MAX_THREADS));
    }

    /// Chooses a move for the side to move. It is a foul only if every empty point is one.
    ///
    /// # Errors
    /// If the game is over.
    pub fn think(&mut self, game: &Game, limits: &Limits) -> Result<Analysis, GameError> {
        self.think_until(game, limits, || false)
    }

    /// Like [`Engine::think`], but stops early once `interrupted`, which is called often, returns true.
    ///
    /// # Errors
    /// If the game is over.
    pub fn think_until(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut interrupted: impl FnMut() -> bool,
    ) -> Result<Analysis, GameError> {
        self.examine(game, limits, &Query::default(), &mut interrupted)
    }

    pub(crate) fn examine(
        &mut self,
        game: &Game,
        limits: &Limits,
        query: &Query,
        observer: &mut dyn Observer,
    ) -> Result<Analysis, GameError> {
        game.ensure_ongoing()?;
        let started = limits.started.unwrap_or_else(Instant::now);
        let searched = catch_unwind(AssertUnwindSafe(|| self.search(game, limits, query, started, observer)));
        let is_sound =
            |found: &SearchResult| found.lines.first().is_some_and(|best| game.is_legal(best.moves[0]));
        let findings = searched.ok().flatten().filter(is_sound).unwrap_or_else(|| {
            log::error!("the search gave no legal move; the referee chooses one");
            self.forget();
            SearchResult { lines: vec![referee_move(game)], ..SearchResult::default() }
        });
        Ok(Analysis::new(findings, started.elapsed()))
    }

    /// Caps the table at `bytes`; unless a memory limit is set, it may then pass the default one.
    pub(crate) fn set_table_limit(&mut self, bytes: u64) {
        self.storage.set_table_limit(bytes);
    }

    /// Drops all that earlier searches left.
    pub(crate) fn forget(&mut self) {
        self.storage.forget();
    }

    /// Builds the tables and loads the network for `rule` now, so that the first move need not.
    pub(crate) fn prepare(&self, rule: Rule) {
        eval::priors(&Game::new(rule, Size::default()), &self.eval_config);
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        query: &Query,
        started: Instant,
        observer: &mut dyn Observer,
    ) -> Option<SearchResult> {
        let Some(limits) = self.handicapped(limits) else { return self.glance(game, query) };
        if limits.is_repeatable() {
            self.forget();
        }
        let budget = &limits.budget(game, started);
        let (table, history, helpers) = self.storage.ready_for(budget)?;
        let main = Resources {
            table,
            params: self.tuning.for_rule(game.rule()),
            budget,
            eval_config: &self.eval_config,
            history,
            observer,
            claims: None,
        };
        Some(search::search(game, query, main, helpers))
    }
}

/// A move chosen by the plain rules alone: win, else block, else the legal point nearest the centre.
fn referee_move(game: &Game) -> Variation {
    let (board, centre, us) = (game.board(), game.size().centre(), game.to_move());
    let wins = |point, color| board.winning_row(game.rule(), point, color).is_some();
    let best = board.empty_points().min_by_key(|&point| {
        let distance = point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y));
        (!game.is_legal(point), !wins(point, us), !wins(point, !us), distance)
    });
    let score =
        if best.is_some_and(|point| game.is_legal(point)) { Score::Estimate(0) } else { Score::Loss(1) };
    Variation { score, moves: best.into_iter().collect() }
}
