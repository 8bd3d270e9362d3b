//! The facade over the search: give it a game and limits, and get a checked move.

mod analysis;
mod limits;
mod storage;
#[cfg(test)]
mod tests;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

pub use analysis::Analysis;
pub use limits::Limits;
use storage::Storage;

use crate::eval::Judge;
use crate::game::{Game, GameError, Rule, Size};
use crate::search::{self, Findings, Params, Resources, Score};

/// A player. It remembers what it learns from one search to the next.
#[derive(Default)]
pub struct Engine {
    storage: Storage,
    pub(crate) params: Params,
    pub(crate) judge: Judge,
}

impl Engine {
    pub(crate) const DEFAULT_MEMORY_LIMIT: u64 = 350 << 20;

    /// An engine that keeps its process under 350 MB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Keeps a process that holds only this engine under `bytes`, for limits down to 70 MB.
    pub fn set_memory_limit(&mut self, bytes: u64) {
        self.storage.set_limit(bytes);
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
        game.ensure_ongoing()?;
        let started = limits.started.unwrap_or_else(Instant::now);
        let searched =
            catch_unwind(AssertUnwindSafe(|| self.search(game, limits, started, &mut interrupted)));
        let findings = searched
            .ok()
            .flatten()
            .filter(|found| found.line.first().is_some_and(|&best| game.is_legal(best)));
        let findings = findings.unwrap_or_else(|| {
            log::error!("the search gave no legal move; the referee chooses one");
            self.forget();
            referee_move(game)
        });
        Ok(Analysis::new(findings, started.elapsed()))
    }

    /// Drops all that earlier searches left.
    pub(crate) fn forget(&mut self) {
        self.storage.forget();
    }

    /// Builds the tables for `rule` now, so that the first move need not.
    pub(crate) fn prepare(rule: Rule) {
        let _ = Self::new().think(&Game::new(rule, Size::default()), &Limits::new().nodes(1));
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        started: Instant,
        interrupted: &mut dyn FnMut() -> bool,
    ) -> Option<Findings> {
        if limits.is_repeatable() {
            self.forget();
        }
        let budget = limits.budget(game, started);
        let (table, history) = self.storage.ready_for(&budget)?;
        let resources = Resources {
            table,
            params: &self.params,
            budget: &budget,
            judge: &self.judge,
            history,
            interrupted,
        };
        Some(search::search(game, resources))
    }
}

/// A move chosen by the plain rules alone: win, else block, else the legal point nearest the centre.
fn referee_move(game: &Game) -> Findings {
    let (board, centre, us) = (game.board(), game.size().centre(), game.to_move());
    let wins = |point, color| board.winning_row(game.rule(), point, color).is_some();
    let best = board.empty_points().min_by_key(|&point| {
        let distance = point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y));
        (!game.is_legal(point), !wins(point, us), !wins(point, !us), distance)
    });
    let score =
        if best.is_some_and(|point| game.is_legal(point)) { Score::Estimate(0) } else { Score::Loss(1) };
    Findings { line: best.into_iter().collect(), score, depth: 0, deepest: 0, nodes: 0 }
}
