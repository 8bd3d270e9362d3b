//! The many searches of one step, within its limits.

use std::cmp::Reverse;
use std::time::Duration;

use super::legal_points;
use crate::{Engine, Guide, Limits, Observer};
use fivefold_core::clock::Instant;
use fivefold_core::eval;
use fivefold_core::search::{Budget, Query, Score, typical_nodes};
use fivefold_rules::opening::{Opening, mirror_images};
use fivefold_rules::{Game, Point};

/// Only a node limit makes a step longer than this.
const LONGEST: Duration = Duration::from_secs(30);
/// Each round keeps one candidate in this many.
const NARROWING: usize = 3;
/// Fewer would leave too much to the draw.
const LEAST_CANDIDATES: usize = 5;
/// About what a search needs for each line, to look once at every nearby move.
const NODES_PER_LINE: u64 = 100;
/// The largest random bonus of a candidate: three points in a hundred of the win rate.
const VARIETY: i32 = 24;

/// Stones that a player might lay, with the number of offers that suits them.
pub(super) struct Rated {
    pub stones: Vec<Point>,
    pub declared: Option<usize>,
    /// For that player.
    pub score: Score,
    bonus: i32,
}

pub(super) struct Effort<'a> {
    engine: &'a mut Engine,
    guide: &'a dyn Guide,
    observer: &'a mut dyn Observer,
    node_limit: u64,
    depth: u32,
    started: Instant,
    time: Option<Duration>,
    is_over: bool,
}

impl<'a> Effort<'a> {
    pub fn new(
        engine: &'a mut Engine,
        game: &Game,
        limits: &Limits,
        guide: &'a dyn Guide,
        observer: &'a mut dyn Observer,
    ) -> Self {
        if limits.is_repeatable() {
            engine.clear();
        }
        let budget = limits.budget(game, limits.start());
        let clock = budget.target.into_iter().chain(budget.maximum).min();
        let time = clock.or((budget.nodes == u64::MAX).then_some(LONGEST)).map(|time| time.min(LONGEST));
        let Budget { nodes: node_limit, depth, started, .. } = budget;
        Self { engine, guide, observer, node_limit, depth, started, time, is_over: false }
    }

    /// The nodes for a step of one search, which the clock will end in time.
    pub fn all(&self) -> u64 {
        self.time.map_or(u64::MAX, |time| typical_nodes(time * 4)).min(self.node_limit)
    }

    /// The nodes to share among many searches. The last ones decide, so the plan fills only half of the time.
    pub fn planned(&self) -> u64 {
        self.time.map_or(u64::MAX, |time| typical_nodes(time / 2)).min(self.node_limit)
    }

    pub fn rng(&mut self) -> &mut fastrand::Rng {
        &mut self.engine.rng
    }

    pub fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        self.rng().shuffle(&mut items);
        items
    }

    /// The legal points near the stones, likeliest first, less those that mirror an earlier one.
    pub fn likely_moves(&mut self, opening: &Opening) -> Vec<Point> {
        let legal = legal_points(opening);
        let mut points = self.likely_points(opening.game());
        points.retain(|point| legal.contains(point));
        points
    }

    /// The same whatever the opening rule says.
    pub fn likely_points(&mut self, game: &Game) -> Vec<Point> {
        let mut rated = eval::priors(game, &self.engine.eval_config);
        rated.sort_by_key(|rated| Reverse(rated.prior()));
        distinct(game, rated.into_iter().map(|rated| rated.cell().point()))
    }

    /// For the side to move.
    pub fn score(&mut self, game: &Game, nodes: u64) -> Option<Score> {
        let points: Vec<_> = game.board().empty_points().collect();
        Some(self.rate(game, &points, 1, nodes.max(NODES_PER_LINE)).first()?.1)
    }

    /// `points` less those that the guide has blocked, if that leaves the `needed` number.
    pub fn unblocked(&self, game: &Game, points: Vec<Point>, needed: usize) -> Vec<Point> {
        let blocked = self.guide.guidance(game).blocked;
        let left: Vec<_> = points.iter().copied().filter(|point| !blocked.contains(point)).collect();
        if left.len() >= needed { left } else { points }
    }

    /// Up to `count` of `points` with their scores, best first. Only those that the guide does not know are searched.
    fn rate(&mut self, game: &Game, points: &[Point], count: usize, nodes: u64) -> Vec<(Point, Score)> {
        let mut found = self.guide.guidance(game).scores;
        found.retain(|known| points.contains(&known.0));
        let is_open = |point: &Point| points.contains(point) && found.iter().all(|known| known.0 != *point);
        let banned: Vec<_> = game.board().empty_points().filter(|point| !is_open(point)).collect();
        let query = Query { extra_lines: count - 1, banned, ..Query::default() };
        let searched = self.search(game, &query, nodes).unwrap_or_default();
        found.extend(searched.into_iter().filter(|line| !query.banned.contains(&line.0)));
        found.sort_by_key(|line| Reverse(line.1.to_raw()));
        found.truncate(count);
        found
    }

    /// The best `count` of `points` with their scores, best first.
    pub fn best_moves(
        &mut self,
        game: &Game,
        points: &[Point],
        count: usize,
        nodes: u64,
    ) -> Vec<(Point, Score)> {
        // Enough for the first iteration, before whose end the later lines have no score.
        let least = 2 * (points.len() * count) as u64;
        let mut found = self.rate(game, points, count, nodes.max(least));
        // A step needs all its points even if the search was stopped. None is better than the last with a score.
        if let Some(&(_, bound)) = found.last().filter(|_| found.len() < count) {
            let mut others = self.likely_points(game);
            others.retain(|point| points.contains(point));
            for &point in others.iter().chain(points) {
                if found.len() < count && game.is_legal(point) && found.iter().all(|line| line.0 != point) {
                    found.push((point, bound));
                }
            }
        }
        found
    }

    fn search(&mut self, game: &Game, query: &Query, nodes: u64) -> Option<Vec<(Point, Score)>> {
        let limits = Limits::new().nodes(nodes).depth(self.depth).reuse_table();
        let mut should_stop = || {
            let is_late = self.time.is_some_and(|time| self.started.elapsed() >= time);
            self.is_over = self.is_over || is_late || self.observer.should_stop();
            self.is_over
        };
        let analysis = self.engine.examine(game, &limits, query, &mut should_stop, None).ok()?;
        should_stop();
        Some(analysis.lines.iter().map(|line| (line.moves[0], line.score)).collect())
    }

    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Successive halving: each round rates the candidates, and keeps the best third for a deeper look.
    ///
    /// `rate` is given the opening after a candidate's stones, and its nodes; it searches about `lines` lines.
    /// If the nodes are too few for all candidates, the first ones are taken. The result has the choice first.
    pub fn narrow(
        &mut self,
        opening: &Opening,
        mut candidates: Vec<Vec<Point>>,
        lines: usize,
        mut rate: impl FnMut(&mut Self, &Opening, u64) -> Option<(Score, Option<usize>)>,
    ) -> Vec<Rated> {
        keep_guided(&mut candidates, opening.game(), self.guide);
        let rounds_for = |count: usize| u64::from(count.saturating_sub(1).max(1).ilog(NARROWING)) + 1;
        let affordable = self.planned() / rounds_for(candidates.len()) / (NODES_PER_LINE * lines as u64);
        candidates.truncate(usize::try_from(affordable).unwrap_or(usize::MAX).max(LEAST_CANDIDATES));
        let rounds = rounds_for(candidates.len());
        let unrated = |stones| Rated {
            stones,
            declared: None,
            score: Score::Estimate(0),
            bonus: self.engine.rng.i32(0..=VARIETY),
        };
        let mut survivors: Vec<Rated> = candidates.into_iter().map(unrated).collect();
        for round in 0..rounds {
            if round > 0 {
                survivors.truncate(survivors.len().div_ceil(NARROWING));
            }
            let nodes = self.planned() / rounds / survivors.len().max(1) as u64;
            let mut finished = 0;
            for candidate in &mut survivors {
                let mut after = opening.clone();
                let is_legal = candidate.stones.iter().all(|&point| after.choose(point.into()).is_ok());
                let rating = if is_legal { rate(self, &after, nodes) } else { None };
                let Some(rating) = rating.filter(|_| !self.is_over) else { break };
                (candidate.score, candidate.declared) = rating;
                finished += 1;
            }
            // Later rounds may be cut short and still compare with the one before.
            if round == 0 {
                survivors.truncate(finished.max(1));
            }
            survivors.sort_by_key(|candidate| Reverse(candidate.score.to_raw() + candidate.bonus));
            if self.is_over {
                break;
            }
        }
        survivors
    }
}

/// `points`, less those that mirror an earlier one.
pub(super) fn distinct(game: &Game, points: impl IntoIterator<Item = Point>) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for point in points {
        if mirror_images(game, point).iter().all(|image| !kept.contains(image)) {
            kept.push(point);
        }
    }
    kept
}

/// Keeps the lines of stones that follow what `guide` has prescribed and blocked, unless that leaves none.
pub(super) fn keep_guided(lines: &mut Vec<Vec<Point>>, start: &Game, guide: &dyn Guide) {
    let follows = |line: &Vec<Point>| {
        let mut game = start.clone();
        line.iter().all(|&point| {
            let guidance = guide.guidance(&game);
            let is_wanted = match guidance.choice.filter(|choice| choice.is_prescribed) {
                Some(choice) => choice.point == point || game.mirrors(choice.point).contains(&point),
                None => !guidance.blocked.contains(&point),
            };
            is_wanted && game.play(point).is_ok()
        })
    };
    if lines.iter().any(follows) {
        lines.retain(follows);
    }
}
