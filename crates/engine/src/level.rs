//! Levels of play. A weaker level errs as people do: it often moves with no search, and searches little.

use super::{Engine, Limits};
use fivefold_core::eval::heat::point_weights;
use fivefold_core::search::{Query, Score, SearchResult, Variation};
use fivefold_rules::Game;

/// For levels 1 to 9: the chance in a hundred of moving with no search, and the nodes searched otherwise.
const HANDICAPS: [(u8, u64); 9] =
    [(100, 1), (60, 60), (35, 120), (18, 250), (8, 500), (2, 1000), (0, 3000), (0, 10_000), (0, 35_000)];

impl Engine {
    /// Full strength, which a new engine has.
    pub const MAX_LEVEL: u8 = 10;

    /// From 1, the classic weight method with no look-ahead, to 10, full strength. Below 10 moves vary.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Limits, Rule, Size, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Freestyle, Size::default(), &parse_moves("a1 h8 a2 i9 a3 j9 a4")?)?;
    /// let mut engine = Engine::new();
    /// engine.set_level(1);
    /// assert_eq!(engine.think(&game, &Limits::new())?.best, "a5".parse()?, "every level blocks a four");
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn set_level(&mut self, level: u8) {
        self.level = level.clamp(1, Self::MAX_LEVEL);
    }

    /// Runs `work` whatever the level.
    pub(super) fn at_full_strength<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let level = std::mem::replace(&mut self.level, Self::MAX_LEVEL);
        let result = work(self);
        self.level = level;
        result
    }

    /// The level's own limits on top of `limits`, or `None` for a move with no search.
    pub(super) fn handicapped(&mut self, limits: &Limits) -> Option<Limits> {
        let Some(&(static_percent, nodes)) = HANDICAPS.get(usize::from(self.level - 1)) else {
            return Some(limits.clone());
        };
        (self.rng.u8(..100) >= static_percent).then(|| limits.clone().at_most_nodes(nodes))
    }

    /// The heaviest point, or one of those that weigh the same.
    pub(super) fn static_move(&mut self, game: &Game, query: &Query) -> Option<SearchResult> {
        let mut points = point_weights(game);
        points.sort_by_key(|weighed| query.banned.contains(&weighed.point));
        let equals =
            points.chunk_by(|a, b| a.weight == b.weight && !query.banned.contains(&b.point)).next()?;
        let centre = game.size().centre();
        let is_opening =
            game.stones().next().is_none() && game.is_legal(centre) && !query.banned.contains(&centre);
        let point = if is_opening { centre } else { self.rng.choice(equals)?.point };
        Some(SearchResult {
            lines: vec![Variation { score: Score::Estimate(0), moves: vec![point] }],
            ..SearchResult::default()
        })
    }
}
