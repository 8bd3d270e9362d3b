//! Where self-play games begin: a mix of what people play and of what a search meets.

use anyhow::Result;
use fastrand::Rng;

use super::player::{draw_by_prior, search};
use fivefold_arena::openings::scatter;
use fivefold_core::search::Score;
use fivefold_engine::Engine;
use fivefold_rules::{Game, Point, Rule, Size};

/// The largest score that counts as level, and the largest that leaves something to play for.
const LEVEL: i32 = 200;
const UNDECIDED: i32 = 900;
/// Enough to tell a level position from a lopsided one.
const SCORING_NODES: u64 = 100;
/// For each move on the way to a middlegame.
const HURRIED_NODES: u64 = 40;
const MAX_TRIES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// A few stones anywhere, level, as in engine tournaments.
    Balanced,
    /// The same, with one side well ahead.
    Lopsided,
    /// One of the 26 openings of renju, with a fourth and often a fifth move.
    Central,
    /// Dozens of stones, with the game still open.
    Middlegame,
}

impl Start {
    pub fn draw(rng: &mut Rng) -> Self {
        match rng.u8(..100) {
            0..45 => Self::Balanced,
            45..60 => Self::Lopsided,
            60..85 => Self::Central,
            _ => Self::Middlegame,
        }
    }

    /// A position of this kind, or the empty board if the size has none.
    pub fn position(self, engine: &mut Engine, rule: Rule, size: Size, rng: &mut Rng) -> Result<Game> {
        let wanted = match self {
            Self::Balanced => 0..=LEVEL,
            Self::Lopsided => LEVEL..=UNDECIDED,
            Self::Central | Self::Middlegame => 0..=UNDECIDED,
        };
        for _ in 0..MAX_TRIES {
            let game = match self {
                Self::Balanced | Self::Lopsided => scatter(rule, size, rng),
                Self::Central => central(engine, rule, size, rng),
                Self::Middlegame => middlegame(engine, rule, size, rng)?,
            };
            if game.outcome().is_none()
                && let Score::Estimate(value) = search(engine, &game, SCORING_NODES)?.score
                && wanted.contains(&value.abs())
            {
                return Ok(game);
            }
        }
        Ok(Game::new(rule, size))
    }
}

/// Each move lies in a square around the centre that is one step wider than the last, as in Taraguchi's rule.
fn central(engine: &Engine, rule: Rule, size: Size, rng: &mut Rng) -> Game {
    let mut game = Game::new(rule, size);
    let centre = size.centre();
    for radius in 0..rng.u8(4..=5) {
        let is_inside = |point: &Point| point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y)) <= radius;
        let square: Vec<Point> = game.board().empty_points().filter(is_inside).collect();
        // Players choose their fourth and fifth moves for strength as often as for balance.
        let plausible = (radius >= 3 && rng.bool()).then(|| draw_by_prior(engine, &game, rng)).flatten();
        if let Some(point) = plausible.or_else(|| rng.choice(square)) {
            // Five stones end no game.
            let _ = game.play(point);
        }
    }
    game
}

/// Hurried play from a level start. A side that gets far ahead plays a lesser move, so that the game lasts.
fn middlegame(engine: &mut Engine, rule: Rule, size: Size, rng: &mut Rng) -> Result<Game> {
    let mut game = Start::Balanced.position(engine, rule, size, rng)?;
    let stones = rng.usize(24..=80).min(size.area() / 2);
    while game.moves().len() < stones && game.outcome().is_none() {
        let found = search(engine, &game, HURRIED_NODES)?;
        let is_ahead = matches!(found.score, Score::Estimate(LEVEL..) | Score::Win(_));
        let lesser = is_ahead.then(|| draw_by_prior(engine, &game, rng)).flatten();
        if lesser.is_none() && found.score.is_win() {
            // Back to before the blunder.
            for _ in 0..6 {
                game.undo();
            }
            break;
        }
        game.play(lesser.unwrap_or(found.best))?;
    }
    Ok(game)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn central_starts_reach_all_26_openings() {
        let engine = Engine::new();
        let rng = &mut Rng::with_seed(1);
        let opening = |game: Game| {
            assert_eq!(game.moves()[0].to_string(), "h8");
            assert!(matches!(game.moves().len(), 4 | 5));
            let first_three = Game::from_moves(Rule::Renju, game.size(), &game.moves()[..3]).unwrap();
            first_three.canonical_key()
        };
        let games = (0..600).map(|_| central(&engine, Rule::Renju, Size::default(), rng));
        assert_eq!(games.map(opening).collect::<HashSet<_>>().len(), 26);
    }

    #[test]
    fn middlegames_are_late_and_every_start_is_open() {
        let mut engine = Engine::new();
        let rng = &mut Rng::with_seed(2);
        let mut stones = |start: Start, size: &str| {
            let game = start.position(&mut engine, Rule::Freestyle, size.parse().unwrap(), rng).unwrap();
            assert_eq!(game.outcome(), None);
            game.moves().len()
        };
        assert!((0..10).map(|_| stones(Start::Middlegame, "20")).sum::<usize>() > 200);
        for start in [Start::Balanced, Start::Lopsided, Start::Central, Start::Middlegame] {
            assert!(stones(start, "5") <= 12);
        }
    }
}
