//! Looking back over a game: what each move was worth, and where it was lost.

mod explanation;
mod rater;
#[cfg(test)]
mod tests;

use crate::{Engine, Limits, Observer};
use fivefold_core::search::Score;
use fivefold_rules::{Color, Game, Move, Point};
use rater::{Rater, Rating, a_move_earlier};

/// A move that gives away this much of the win rate is a mistake.
const MISTAKE: f32 = 0.15;
/// A move with this win rate most likely wins by force too, so it is not said to miss a long win.
const STILL_WINNING: f32 = 0.95;
/// A win of up to so many plies is plain to see.
const SHORT_WIN: u32 = 5;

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
    /// The move played, unless another was better in a search of its own, and the solver could not refute it.
    /// In a lost position none is.
    pub best: Move,
    /// For the mover, with the best move.
    pub best_score: Score,
    /// What was wrong with the move, if much was.
    pub remark: Option<Remark>,
    /// The expected line after `best`, starting with it. Empty if that is a pass.
    pub best_line: Vec<Point>,
    /// The expected line after the move played, starting with the reply.
    pub refutation: Vec<Point>,
    /// What the move does wrong, such as `allows a win by fours in 7`. Every move with a remark has one.
    pub explanation: Option<String>,
}

/// What was wrong with a move. As text it is `mistake`, `missed win` or `losing move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Remark {
    /// It gave away 15 points of win rate or more.
    Mistake,
    /// A forced win was there, and none is seen after this move.
    #[strum(to_string = "missed win")]
    MissedWin,
    /// Another move held, and after this one the loser never again had a move that holds.
    #[strum(to_string = "losing move")]
    LosingMove,
}

impl Engine {
    /// Rates every move of `game` at full strength. Each search has `limits`: a move takes one and the solver's,
    /// and each rival to it as many again.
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
        self.at_full_strength(|engine| {
            review_backwards(&mut Rater::new(engine, limits, observer), game.clone())
        })
    }
}

/// Searches from the last move back, so that each search knows what followed.
fn review_backwards(rater: &mut Rater, mut game: Game) -> Review {
    let mut moves = Vec::new();
    let mut later = rater.best(&game, None);
    while let Some(reply) = later.take()
        && let Some(played) = game.undo_move()
    {
        later = rater.best(&game, Some((played, a_move_earlier(played, &reply))));
        if let Some(best) = &later {
            let reviewed = compare(&game, played, reply, best);
            rater.observer.tell(|observer| observer.on_move_reviewed(&reviewed));
            moves.push(reviewed);
        }
    }
    mark_losing_move(&mut moves);
    moves.reverse();
    Review { moves }
}

/// Sets the move played, and the `reply` to it, against the best move.
fn compare(before: &Game, played: Move, reply: Rating, best: &Rating) -> ReviewedMove {
    let own = a_move_earlier(played, &reply);
    let mut reviewed = ReviewedMove {
        number: before.history().len() + 1,
        color: before.to_move(),
        played,
        score: own.score,
        best: played,
        best_score: own.score,
        remark: None,
        best_line: own.moves,
        refutation: reply.moves,
        explanation: None,
    };
    if best.score.is_loss() {
        // Proofs are seldom the shortest, so they cannot tell which move holds out longest.
        if !own.score.is_loss() {
            (reviewed.score, reviewed.best_score) = (best.score, best.score);
        }
        return reviewed;
    }
    reviewed.best_score = best.score;
    reviewed.best_line.clone_from(&best.moves);
    reviewed.best = best.moves.first().map_or(Move::Pass, |&point| point.into());
    if reviewed.best == played {
        if best.score != own.score && best.score.is_win() {
            reviewed.refutation = best.moves[1..].to_vec();
        }
        reviewed.score = best.score;
        return reviewed;
    }
    reviewed.remark = match (best.score, own.score) {
        (Score::Win(_), Score::Win(_)) => None,
        (Score::Win(plies), _) if plies > SHORT_WIN && own.score.win_rate() >= STILL_WINNING => None,
        (Score::Win(_), _) => Some(Remark::MissedWin),
        _ => (best.score.win_rate() - own.score.win_rate() >= MISTAKE).then_some(Remark::Mistake),
    };
    // Any move into a forced loss may turn out to be the losing move.
    if reviewed.remark.is_some() || own.score.is_loss() {
        reviewed.explain(before);
    }
    reviewed
}

/// `moves` run from the last to the first.
fn mark_losing_move(moves: &mut [ReviewedMove]) {
    let Some(loser) = moves.iter().take(2).find(|last| last.score.is_loss()).map(|last| last.color) else {
        return;
    };
    let losers_moves = moves.iter_mut().filter(|reviewed| reviewed.color == loser);
    let mut lost_moves = losers_moves.take_while(|reviewed| reviewed.score.is_loss());
    if let Some(avoidable) = lost_moves.find(|reviewed| !reviewed.best_score.is_loss()) {
        avoidable.remark = Some(Remark::LosingMove);
    }
}
