//! What the reviews of many games say of a player.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::CollectedGame;
use fivefold_engine::{Engine, Limits, Observer, Remark, Review, ReviewedMove};
use fivefold_records::GameResult;
use fivefold_rules::opening::OpeningName;
use fivefold_rules::{Color, Game, PositionKey};

/// Reviews the moves from number `first` on. If `observer` stops it, the earliest of them are missing.
pub fn review_from(
    engine: &mut Engine,
    game: &Game,
    first: usize,
    limits: &Limits,
    observer: &mut dyn Observer,
) -> Review {
    /// A review runs backwards, so it is enough to stop it there.
    struct Until<'a> {
        first: usize,
        is_done: bool,
        observer: &'a mut dyn Observer,
    }
    impl Observer for Until<'_> {
        fn should_stop(&mut self) -> bool {
            self.is_done || self.observer.should_stop()
        }

        fn on_move_reviewed(&mut self, reviewed: &ReviewedMove) {
            self.is_done = reviewed.number <= self.first;
            self.observer.on_move_reviewed(reviewed);
        }
    }
    engine.review_with(game, limits, &mut Until { first, is_done: first > game.history().len(), observer })
}

/// From 0 to 100, on Lichess's curve of the win rate that a move gives away. `None` where every move loses.
pub fn accuracy(reviewed: &ReviewedMove) -> Option<f64> {
    let given_away = 100.0 * f64::from(reviewed.best_score.win_rate() - reviewed.score.win_rate());
    let accuracy = 103.1668 * (-0.04354 * given_away.max(0.0)).exp() - 3.1668;
    (!reviewed.best_score.is_loss()).then(|| accuracy.clamp(0.0, 100.0))
}

/// A player's games and moves, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// Those with no known result included.
    pub games: usize,
    /// The player's.
    pub wins: usize,
    /// Neither side's.
    pub draws: usize,
    /// The player's.
    pub losses: usize,
    /// The moves with a remark.
    pub mistakes: usize,
    /// The moves that have an [`accuracy`].
    pub moves: usize,
    accuracies: f64,
}

impl Tally {
    /// Of the side of `color` in one game.
    pub fn of(color: Color, result: Option<GameResult>, review: &Review) -> Self {
        let own = || review.moves.iter().filter(|reviewed| reviewed.color == color);
        Self {
            games: 1,
            wins: usize::from(result == Some(GameResult::Win(color))),
            draws: usize::from(result == Some(GameResult::Draw)),
            losses: usize::from(result == Some(GameResult::Win(!color))),
            mistakes: own().filter(|reviewed| reviewed.remark.is_some()).count(),
            moves: own().filter_map(accuracy).count(),
            accuracies: own().filter_map(accuracy).sum(),
        }
    }

    /// The mean over the moves.
    pub fn accuracy(&self) -> Option<f64> {
        (self.moves > 0).then(|| self.accuracies / self.moves as f64)
    }

    fn add(&mut self, other: &Self) {
        self.games += other.games;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.mistakes += other.mistakes;
        self.moves += other.moves;
        self.accuracies += other.accuracies;
    }
}

/// A player's games with one colour in one opening.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpeningTally {
    /// If it is one of the 26.
    pub name: Option<OpeningName>,
    /// Otherwise the moves that were given, as the first of the games has them. There may be none.
    pub given: Option<Game>,
    /// The player's.
    pub color: Color,
    /// The games.
    pub tally: Tally,
}

/// A move with a remark, in its game.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fault<'a> {
    /// Which game.
    pub game: CollectedGame<'a>,
    /// Before the move.
    pub position: Game,
    /// The move.
    pub reviewed: ReviewedMove,
}

/// The reviews of a player's games, added up.
#[derive(Clone, Debug, Default)]
pub struct Summary<'a> {
    games: usize,
    by_color: [Tally; 2],
    openings: Vec<OpeningTally>,
    opening_places: HashMap<(Option<OpeningName>, Option<PositionKey>, Color), usize>,
    faults: Vec<Fault<'a>>,
}

impl<'a> Summary<'a> {
    /// Adds the `review` of `game`, which is `collected`, for Black and for White as `sides` say.
    pub fn add(&mut self, collected: CollectedGame<'a>, game: &Game, sides: [bool; 2], review: &Review) {
        self.games += 1;
        let name = collected.opening();
        let given = Some(collected.given_moves()).filter(|&plies| plies > 0 && name.is_none());
        let given = given.map(|plies| at_ply(game, plies));
        for color in Color::BOTH.into_iter().filter(|color| sides[color.index()]) {
            let tally = Tally::of(color, collected.result(), review);
            self.by_color[color.index()].add(&tally);
            let key = (name, given.as_ref().map(Game::canonical_key), color);
            let at = *self.opening_places.entry(key).or_insert_with(|| {
                self.openings.push(OpeningTally {
                    name,
                    given: given.clone(),
                    color,
                    tally: Tally::default(),
                });
                self.openings.len() - 1
            });
            self.openings[at].tally.add(&tally);
        }
        let faulty = review.moves.iter().filter(|own| sides[own.color.index()] && own.remark.is_some());
        self.faults.extend(faulty.map(|reviewed| Fault {
            game: collected,
            position: at_ply(game, reviewed.number - 1),
            reviewed: reviewed.clone(),
        }));
    }

    /// How many were added.
    pub fn games(&self) -> usize {
        self.games
    }

    /// The games with one colour.
    pub fn with_color(&self, color: Color) -> Tally {
        self.by_color[color.index()]
    }

    /// The most played first.
    pub fn openings(&self) -> Vec<&OpeningTally> {
        let mut openings: Vec<_> = self.openings.iter().collect();
        openings.sort_by_key(|opening| (Reverse(opening.tally.games), opening.color.index()));
        openings
    }

    /// The moves that let a forced win go, those that lost the game included.
    pub fn missed_wins(&self) -> Vec<&Fault<'a>> {
        let is_missed = |own: &ReviewedMove| own.best_score.is_win() && !own.score.is_win();
        self.faults.iter().filter(|fault| is_missed(&fault.reviewed)).collect()
    }

    /// The losing move of each lost game that has one, the earliest first.
    pub fn losing_moves(&self) -> Vec<&Fault<'a>> {
        let is_losing = |fault: &&Fault| {
            fault.reviewed.remark == Some(Remark::LosingMove)
                && fault.game.result() == Some(GameResult::Win(!fault.reviewed.color))
        };
        let mut faults: Vec<_> = self.faults.iter().filter(is_losing).collect();
        faults.sort_by_key(|fault| fault.reviewed.number);
        faults
    }

    /// Each mistake that was made more than once, in any orientation and order of moves. The commonest are first.
    pub fn recurring(&self) -> Vec<Vec<&Fault<'a>>> {
        let mut places = HashMap::new();
        let mut groups: Vec<Vec<_>> = Vec::new();
        for fault in &self.faults {
            let mut after = fault.position.clone();
            let _ = after.play_move(fault.reviewed.played);
            let key = [fault.position.canonical_key(), after.canonical_key()];
            let at = *places.entry(key).or_insert(groups.len());
            groups.resize_with(groups.len().max(at + 1), Vec::new);
            groups[at].push(fault);
        }
        groups.retain(|group| group.len() > 1);
        groups.sort_by_key(|group| Reverse(group.len()));
        groups
    }
}

pub(crate) fn at_ply(game: &Game, plies: usize) -> Game {
    let mut earlier = game.clone();
    while earlier.history().len() > plies && earlier.undo_move().is_some() {}
    earlier
}
