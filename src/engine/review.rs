//! Looking back over a game: what each move was worth, and where it was lost.

use std::fmt;

use super::{Analysis, Engine, Limits, Observer};
use crate::game::{Color, Game, Move, Outcome};
use crate::search::Score;

/// A move that gives away this much of the win rate is a mistake.
const MISTAKE: f32 = 0.15;

/// What [`Engine::review`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each turn of [`Game::history`], in order. A review that was stopped lacks the earliest.
    pub moves: Vec<ReviewedMove>,
}

/// One move of a game, beside the best that the engine sees there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its place in the game, from 1.
    pub number: usize,
    /// Who moved.
    pub color: Color,
    /// What they played.
    pub played: Move,
    /// For the mover, with that move.
    pub score: Score,
    /// The move played, unless another was better.
    pub best: Move,
    /// For the mover, with the best move.
    pub best_score: Score,
    /// What was wrong with the move, if much was.
    pub remark: Option<Remark>,
}

/// What was wrong with a move. As text it is `mistake`, `missed win` or `losing move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remark {
    /// It gave away 15 points of win rate or more.
    Mistake,
    /// A forced win was there, and none is seen after this move.
    MissedWin,
    /// After it the game stayed lost by force.
    LosingMove,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mistake => "mistake",
            Self::MissedWin => "missed win",
            Self::LosingMove => "losing move",
        })
    }
}

impl Engine {
    /// Rates every move of `game` at full strength, with `limits` for each.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Limits, Remark, Rule, Size, parse_moves};
    ///
    /// // Black's last move ignores White's open three, and its own.
    /// let game = Game::from_moves(Rule::Freestyle, Size::default(), &parse_moves("h8 c3 i8 c4 j8 c5 o15")?)?;
    /// let review = Engine::new().review(&game, &Limits::new().nodes(5000));
    /// assert_eq!(review.moves[6].remark, Some(Remark::LosingMove));
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn review(&mut self, game: &Game, limits: &Limits) -> Review {
        self.review_with(game, limits, &mut || false)
    }

    /// Like [`Engine::review`], but `observer` sees each move as it is rated, the last first, and may stop it.
    pub fn review_with(&mut self, game: &Game, limits: &Limits, observer: &mut dyn Observer) -> Review {
        self.at_full_strength(|engine| engine.review_backwards(game.clone(), limits, observer))
    }

    /// Searches from the last move back, so that each search knows what followed.
    fn review_backwards(&mut self, mut game: Game, limits: &Limits, observer: &mut dyn Observer) -> Review {
        let limits = limits.clone().reuse_table();
        let mut moves = Vec::new();
        let mut is_stopped = false;
        self.clear();
        let mut played_next = None;
        loop {
            let searched = self.think_until(&game, &limits, || {
                is_stopped = is_stopped || observer.should_stop();
                is_stopped
            });
            // A search that was cut short would rate its move wrongly.
            if is_stopped || observer.should_stop() {
                break;
            }
            let score = match (searched, played_next) {
                (Ok(analysis), Some((played, hindsight))) => {
                    let reviewed = compare(&game, played, hindsight, &analysis);
                    let best_score = reviewed.best_score;
                    observer.on_move_reviewed(&reviewed);
                    moves.push(reviewed);
                    best_score
                }
                (Ok(analysis), None) => analysis.score,
                (Err(_), _) => final_score(&game),
            };
            let Some(played) = game.undo_move() else { break };
            played_next = Some((played, score.a_move_earlier()));
        }
        mark_losing_move(&mut moves);
        moves.reverse();
        Review { moves }
    }
}

/// For the side that would move next in a finished game.
fn final_score(game: &Game) -> Score {
    match game.outcome().and_then(Outcome::winner) {
        Some(winner) if winner == game.to_move() => Score::Win(0),
        Some(_) => Score::Loss(0),
        None => Score::Estimate(0),
    }
}

/// Sets the move played, whose score is known in `hindsight`, against a search from before it.
fn compare(before: &Game, played: Move, hindsight: Score, analysis: &Analysis) -> ReviewedMove {
    let number = before.history().len() + 1;
    let color = before.to_move();
    let best = Move::Place(analysis.best);
    if best == played || hindsight.to_raw() >= analysis.score.to_raw() {
        // The search from before the move may have proved a win that the one after it missed.
        let adds_proof = matches!((analysis.score, hindsight), (Score::Win(_), Score::Estimate(_)));
        let score = if adds_proof { analysis.score } else { hindsight };
        return ReviewedMove { number, color, played, score, best: played, best_score: score, remark: None };
    }
    let remark = match (analysis.score, hindsight) {
        (Score::Win(_), Score::Win(_)) => None,
        (Score::Win(_), _) => Some(Remark::MissedWin),
        _ => (analysis.score.win_rate() - hindsight.win_rate() >= MISTAKE).then_some(Remark::Mistake),
    };
    ReviewedMove { number, color, played, score: hindsight, best, best_score: analysis.score, remark }
}

/// `moves` run from the last to the first.
fn mark_losing_move(moves: &mut [ReviewedMove]) {
    let is_lost = |score| matches!(score, Score::Loss(_));
    let Some(loser) = moves.iter().take(2).find(|last| is_lost(last.score)).map(|last| last.color) else {
        return;
    };
    let losers_moves = moves.iter_mut().filter(|reviewed| reviewed.color == loser);
    let mut lost_moves = losers_moves.take_while(|reviewed| is_lost(reviewed.score));
    if let Some(avoidable) = lost_moves.find(|reviewed| !is_lost(reviewed.best_score)) {
        avoidable.remark = Some(Remark::LosingMove);
    }
}
