//! Searching a position: what is asked, what comes back, and the referee's check of it.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use crate::observer::SharedObserver;
use crate::{Engine, Limits, Observer};
use fivefold_core::clock::Instant;
use fivefold_core::search::{self, Query, Resources, Score, SearchResult, Variation};
use fivefold_rules::{Game, GameError, Point};

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move to play.
    pub best: Point,
    /// How good the position is for the side that plays it.
    pub score: Score,
    /// The expected continuation, starting with `best`.
    pub line: Vec<Point>,
    /// The last depth that was searched in full, in plies.
    pub depth: u32,
    /// The length of the longest line looked at.
    pub selective_depth: u32,
    /// Positions entered.
    pub nodes: u64,
    /// The time taken.
    pub time: Duration,
    /// The best line, then any others that [`AnalysisOptions::lines`] asked for, in the order of their scores.
    /// There are fewer if the search ended before each had a score.
    pub lines: Vec<Variation>,
    /// Moves that the search has proven to lose.
    pub refuted: Vec<Point>,
    /// The move was forced, and came at once as [`Limits::for_play`] allows. Its score is then an earlier
    /// search's, or a mere guess.
    pub is_cut_short: bool,
}

impl Analysis {
    /// `result` must hold a line.
    fn new(result: SearchResult, time: Duration) -> Self {
        let Variation { score, moves } = result.lines[0].clone();
        Self {
            best: moves[0],
            score,
            line: moves,
            depth: result.depth,
            selective_depth: result.deepest,
            nodes: result.nodes,
            time,
            lines: result.lines,
            refuted: result.refuted,
            is_cut_short: result.is_cut_short,
        }
    }
}

/// What [`Engine::analyze`] looks for. The default is the one best move.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct AnalysisOptions {
    extra_lines: usize,
    only: Option<Vec<Point>>,
    excluded: Vec<Point>,
    is_varied: bool,
    merges_mirrors: bool,
}

impl AnalysisOptions {
    /// The one best move.
    pub fn new() -> Self {
        Self::default()
    }

    /// Give the best `count` moves, each with its own score and line (multi-PV).
    pub fn lines(self, count: usize) -> Self {
        Self { extra_lines: count.saturating_sub(1), ..self }
    }

    /// Leave out these first moves, unless nothing else is legal.
    pub fn exclude(mut self, points: impl IntoIterator<Item = Point>) -> Self {
        self.excluded.extend(points);
        self
    }

    /// Search only these first moves, unless none is legal. [`exclude`](Self::exclude) still applies to them.
    ///
    /// ```
    /// use fivefold::{AnalysisOptions, Engine, Game, Limits, Rule, Size, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Standard, Size::default(), &parse_moves("h8 i9")?)?;
    /// let options = AnalysisOptions::new().only(parse_moves("a1 j7")?);
    /// assert!(options.leaves_a_move(&game));
    /// let analysis = Engine::new().analyze(&game, &Limits::new().nodes(5000), &options)?;
    /// assert_eq!(analysis.best.to_string(), "j7");
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn only(self, points: impl IntoIterator<Item = Point>) -> Self {
        Self { only: Some(points.into_iter().collect()), ..self }
    }

    /// Whether [`only`](Self::only) and [`exclude`](Self::exclude) leave a legal move. If not, both are ignored.
    #[must_use]
    pub fn leaves_a_move(&self, game: &Game) -> bool {
        game.board().empty_points().any(|point| !self.excludes(point) && game.is_legal(point))
    }

    pub(crate) fn excludes(&self, point: Point) -> bool {
        self.excluded.contains(&point) || self.only.as_ref().is_some_and(|only| !only.contains(&point))
    }

    /// Give one line for all the moves that mirror each other. [`Game::mirrors`] names the others.
    pub fn merge_mirrors(self) -> Self {
        Self { merges_mirrors: true, ..self }
    }

    /// The first moves not to search.
    fn banned(&self, game: &Game) -> Vec<Point> {
        let mut banned: Vec<_> = game.board().empty_points().filter(|&point| self.excludes(point)).collect();
        if self.merges_mirrors && self.extra_lines > 0 {
            for point in game.board().empty_points() {
                if !banned.contains(&point) {
                    banned.extend(game.mirrors(point));
                }
            }
        }
        banned
    }

    /// Choose at random among nearly equal moves, so that games differ.
    pub fn varied(self, is_varied: bool) -> Self {
        Self { is_varied, ..self }
    }
}

impl Engine {
    /// Chooses a move for the side to move. It is a foul only if every empty point is one.
    /// Under a time limit a forced move comes at once; for a score to rely on, use [`Engine::analyze`].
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
        self.examine(game, &limits.clone().for_play_if_timed(), &Query::default(), &mut interrupted, None)
    }

    /// Like [`Engine::think`], with options. Even a forced move is searched in full, unless [`Limits::for_play`].
    ///
    /// ```
    /// use fivefold::{AnalysisOptions, Engine, Game, Limits, Rule, Size, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Standard, Size::default(), &parse_moves("h8 i9 j7")?)?;
    /// let options = AnalysisOptions::new().lines(3);
    /// let analysis = Engine::new().analyze(&game, &Limits::new().nodes(20_000), &options)?;
    /// assert_eq!(analysis.lines.len(), 3);
    /// assert_eq!(analysis.lines[0].moves[0], analysis.best);
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn analyze(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: &AnalysisOptions,
    ) -> Result<Analysis, GameError> {
        self.analyze_with(game, limits, options, &mut || false)
    }

    /// Like [`Engine::analyze`], but `observer` sees each depth as it arrives, and may stop the search.
    ///
    /// ```
    /// use fivefold::{Analysis, AnalysisOptions, Engine, Game, Limits, Observer, Rule, Size, parse_moves};
    ///
    /// struct Depths(Vec<u32>);
    ///
    /// impl Observer for Depths {
    ///     fn on_progress(&mut self, analysis: &Analysis) {
    ///         self.0.push(analysis.depth);
    ///     }
    ///
    ///     fn should_stop(&mut self) -> bool {
    ///         self.0.len() >= 3
    ///     }
    /// }
    ///
    /// let game = Game::from_moves(Rule::Standard, Size::default(), &parse_moves("h8 i9")?)?;
    /// let mut depths = Depths(Vec::new());
    /// Engine::new().analyze_with(&game, &Limits::infinite(), &AnalysisOptions::new(), &mut depths)?;
    /// assert_eq!(depths.0[..3], [1, 2, 3]);
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn analyze_with(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: &AnalysisOptions,
        observer: &mut dyn Observer,
    ) -> Result<Analysis, GameError> {
        let query = Query {
            extra_lines: options.extra_lines,
            banned: options.banned(game),
            variety_seed: options.is_varied.then(|| self.rng.u64(..)),
            allows_passes: !limits.is_for_play(),
            ..Query::default()
        };
        let started = limits.start();
        let observer = SharedObserver::new(observer);
        let last_depth = Cell::new(None);
        let on_depth = |result| {
            let analysis = Analysis::new(result, started.elapsed()).with_endings(game);
            observer.tell(|observer| observer.on_progress(&analysis));
            last_depth.set(Some(analysis));
        };
        let limits = limits.clone().started_at(started);
        let analysis =
            self.examine(game, &limits, &query, &mut || observer.should_stop(), Some(&on_depth))?;
        // At depth 0 the referee chose the move, or no search ran.
        let last_depth = last_depth.take().filter(|_| analysis.depth > 0);
        Ok(analysis.with_endings(game).settled(game, last_depth, self.storage.table()))
    }

    /// A search as self-play wants it: it builds on the last, and gives the network's own scale.
    pub fn think_for_training(&mut self, game: &Game, limits: &Limits) -> Result<Analysis, GameError> {
        let query = Query { is_uncalibrated: true, ..Query::default() };
        // The table serves the next few moves too.
        self.storage.plan_for(limits.node_limit().unwrap_or(0).saturating_mul(8));
        self.examine(game, &limits.clone().reuse_table(), &query, &mut || false, None)
    }

    /// Every search passes here. Where it has no move to give, the referee chooses one.
    pub(crate) fn examine(
        &mut self,
        game: &Game,
        limits: &Limits,
        query: &Query,
        should_stop: &mut dyn FnMut() -> bool,
        on_depth: Option<&dyn Fn(SearchResult)>,
    ) -> Result<Analysis, GameError> {
        game.ensure_ongoing()?;
        let started = limits.start();
        let searched = catch_unwind(AssertUnwindSafe(|| {
            let result = self.search(game, limits, query, started, should_stop, on_depth)?;
            let best = result.lines.first()?.moves[0];
            assert!(game.is_legal(best), "the search chose {best}, which is illegal");
            Some(result)
        }));
        let result = match searched {
            Ok(Some(result)) => result,
            Err(panic) if !self.survives_faults => resume_unwind(panic),
            _ => {
                self.clear();
                SearchResult { lines: vec![referee_move(game)], ..SearchResult::default() }
            }
        };
        Ok(Analysis::new(result, started.elapsed()))
    }

    fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        query: &Query,
        started: Instant,
        should_stop: &mut dyn FnMut() -> bool,
        on_depth: Option<&dyn Fn(SearchResult)>,
    ) -> Option<SearchResult> {
        let Some(limits) = self.handicapped(limits) else { return self.static_move(game, query) };
        if limits.is_repeatable() {
            self.clear();
        }
        let budget = &limits.budget(game, started);
        let (table, history, helpers) = self.storage.ready_for(budget)?;
        let main = Resources {
            table,
            params: self.tuning.for_rule(game.rule()),
            budget,
            eval_config: &self.eval_config,
            history,
            should_stop,
            on_depth: on_depth.map(|on_depth| on_depth as _),
            claims: None,
        };
        Some(search::search(game, query, main, helpers))
    }
}

/// A move chosen by the plain rules alone: win, else block, else the legal point nearest the centre.
pub(super) fn referee_move(game: &Game) -> Variation {
    let board = game.board();
    let centre = game.size().centre();
    let us = game.to_move();
    let wins = |point, color| board.winning_row(game.rule(), point, color).is_some();
    let best = board.empty_points().min_by_key(|&point| {
        let distance = point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y));
        (!game.is_legal(point), !wins(point, us), !wins(point, !us), distance)
    });
    let score =
        if best.is_some_and(|point| game.is_legal(point)) { Score::Estimate(0) } else { Score::Loss(1) };
    Variation { score, moves: best.into_iter().collect() }
}
