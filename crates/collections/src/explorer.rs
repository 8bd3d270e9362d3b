//! The games that reach a position, and what was played there.
//!
//! A table says of each stone in which orientations it is one of the position's. A game is read only until no
//! orientation is left, which for most is at the first or second move.

use std::cmp::Reverse;

use crate::line::{Line, Turn};
use crate::{CollectedGame, Selection};
use fivefold_records::GameResult;
use fivefold_rules::{Color, Game, Move, Size, Symmetry};

/// How some games ended. Those with no known result count only as games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// All of them.
    pub games: usize,
    /// Black's wins.
    pub black: usize,
    /// White's wins.
    pub white: usize,
    /// The draws.
    pub draws: usize,
}

impl Results {
    /// Counts one more game.
    pub fn add(&mut self, result: Option<GameResult>) {
        self.games += 1;
        match result {
            Some(GameResult::Win(Color::Black)) => self.black += 1,
            Some(GameResult::Win(Color::White)) => self.white += 1,
            Some(GameResult::Draw) => self.draws += 1,
            None => {}
        }
    }

    /// The share of the points that `color` took, if any result is known.
    pub fn score(self, color: Color) -> Option<f64> {
        let known = self.black + self.white + self.draws;
        let half_points = 2 * [self.black, self.white][color.index()] + self.draws;
        (known > 0).then(|| half_points as f64 / (2 * known) as f64)
    }
}

/// What [`Selection::explore`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exploration<'a> {
    /// Of all the games, those that end in the position included.
    pub results: Results,
    /// The most played first.
    pub moves: Vec<NextMove>,
    /// In the collection's order.
    pub games: Vec<Reached<'a>>,
}

/// A move with those that mirror it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NextMove {
    /// In the asker's orientation. Of mirror images, it is the one towards the top right.
    pub turn: Move,
    /// Of the games that went on so.
    pub results: Results,
}

/// A game that reaches a position.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Reached<'a> {
    /// Which one.
    pub game: CollectedGame<'a>,
    /// After how many of its moves.
    pub ply: usize,
    /// Its next move, as [`NextMove::turn`] has it.
    pub next: Option<Move>,
    /// What turns the game to the asker's orientation.
    pub symmetry: Symmetry,
}

impl<'a> Exploration<'a> {
    /// Up to `count` of the games, the latest first, and then those with no date in their order.
    pub fn latest(&self, count: usize) -> Vec<Reached<'a>> {
        let mut order: Vec<_> =
            self.games.iter().zip(0..).map(|(reached, at)| (Reverse(reached.game.date()), at)).collect();
        if count < order.len() {
            order.select_nth_unstable(count);
            order.truncate(count);
        }
        order.sort_unstable();
        order.into_iter().map(|(_, at): (_, usize)| self.games[at]).collect()
    }
}

impl<'a> Selection<'a> {
    /// The games on the same board that reach `position`, in any order of moves and any orientation.
    /// The rule is left to the filter.
    pub fn explore(&self, position: &Game) -> Exploration<'a> {
        let pattern = Pattern::new(position);
        let mut found = Exploration::default();
        let mut by_turn = vec![None; Turn::COUNT];
        for game in self.games().filter(|game| game.size() == pattern.size) {
            let line = game.line();
            let Some((at, ways)) = pattern.find_in(line) else { continue };
            let (next, symmetry) = pattern.orient(line.turns.get(at).copied(), ways);
            found.results.add(game.result());
            if let Some(next) = next {
                let blank = NextMove { turn: next.to_move(), results: Results::default() };
                by_turn[next.index()].get_or_insert(blank).results.add(game.result());
            }
            found.games.push(Reached {
                game,
                ply: at - line.set_up,
                next: next.map(Turn::to_move),
                symmetry,
            });
        }
        found.moves = by_turn.into_iter().flatten().collect();
        found.moves.sort_by_key(|next| Reverse(next.results.games));
        found
    }

    /// All the games, on any board, with the first moves of those that begin on the empty board of `size`.
    pub fn overview(&self, size: Size) -> Exploration<'a> {
        let start = self.explore(&Game::new(fivefold_rules::Rule::default(), size));
        let mut found = Exploration { moves: start.moves, ..Exploration::default() };
        for game in self.games() {
            found.results.add(game.result());
            found.games.push(Reached { game, ply: 0, next: None, symmetry: Symmetry::Identity });
        }
        found
    }
}

/// A set of symmetries, by their places in [`Symmetry::keeping`].
type Ways = u8;

struct Pattern {
    size: Size,
    stones: usize,
    to_move: Color,
    /// For each turn, the symmetries that make it a stone of the position.
    ways: Vec<Ways>,
}

impl Pattern {
    fn new(position: &Game) -> Self {
        let size = position.size();
        let mut ways = vec![0; Turn::COUNT];
        for (point, color) in position.stones() {
            for (bit, symmetry) in Symmetry::keeping(size).iter().enumerate() {
                ways[Turn::new(color, point.into()).transformed(symmetry.inverse(), size).index()] |=
                    1 << bit;
            }
        }
        Self { size, stones: position.stones().count(), to_move: position.to_move(), ways }
    }

    /// After how many of its turns the line is the position, and in which ways.
    fn find_in(&self, line: Line) -> Option<(usize, Ways)> {
        let mut ways = Ways::MAX;
        let mut stones = 0;
        for (at, turn) in line.turns.iter().enumerate() {
            if stones == self.stones && at >= line.set_up && turn.color() == self.to_move {
                return Some((at, ways));
            }
            if turn.point().is_some() {
                ways &= self.ways[turn.index()];
                stones += 1;
                if ways == 0 {
                    return None;
                }
            }
        }
        (stones == self.stones && line.to_move == self.to_move).then_some((line.turns.len(), ways))
    }

    /// The greatest image of `next`, which is the same for all its mirrors, and the first way to it.
    fn orient(&self, next: Option<Turn>, ways: Ways) -> (Option<Turn>, Symmetry) {
        let symmetries =
            Symmetry::keeping(self.size).iter().enumerate().filter(|(bit, _)| ways >> bit & 1 == 1);
        let images = symmetries.map(|(_, &way)| (next.map(|turn| turn.transformed(way, self.size)), way));
        images.min_by_key(|image| Reverse(image.0)).unwrap_or_default()
    }
}
