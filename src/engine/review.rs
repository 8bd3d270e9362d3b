//! Looking back over a game: what each move was worth, and where it was lost.

use super::{Engine, Limits};
use crate::game::{Color, Game, GameError, Outcome, Point};
use crate::search::Score;

/// A move that gives away this much of the win rate is a mistake.
const MISTAKE: f32 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    Mistake,
    /// A forced win was there, and none is seen after this move.
    MissedWin,
    /// After it the game stayed lost by force.
    LosingMove,
}

pub struct Judgement {
    pub color: Color,
    pub played: Point,
    /// For the mover, after the move.
    pub score: Score,
    pub best: Point,
    pub best_score: Score,
    pub remark: Option<Remark>,
}

impl Engine {
    /// Searches from the last move back, so that each search knows what followed. `progress` counts moves.
    pub(crate) fn review(
        &mut self,
        game: &Game,
        limits: &Limits,
        mut progress: impl FnMut(),
    ) -> Result<Vec<Judgement>, GameError> {
        let (mut game, limits, mut moves) = (game.clone(), limits.clone().remembering(), Vec::new());
        self.forget();
        let mut next = match game.outcome().map(Outcome::winner) {
            Some(Some(winner)) if winner == game.to_move() => Score::Win(0),
            Some(Some(_)) => Score::Loss(0),
            Some(None) => Score::Estimate(0),
            None => self.think(&game, &limits)?.score,
        };
        while let Some(played) = game.undo() {
            let (found, score) = (self.think(&game, &limits)?, next.a_move_earlier());
            let is_best = found.best == played || score.to_raw() >= found.score.to_raw();
            let (best, best_score) =
                if is_best { (played, proven_or(score, found.score)) } else { (found.best, found.score) };
            let score = if is_best { best_score } else { score };
            let remark = match (best_score, score) {
                (Score::Win(_), Score::Win(_)) => None,
                (Score::Win(_), _) => Some(Remark::MissedWin),
                _ => (best_score.win_rate() - score.win_rate() >= MISTAKE).then_some(Remark::Mistake),
            };
            moves.push(Judgement { color: game.to_move(), played, score, best, best_score, remark });
            next = best_score;
            progress();
        }
        mark_losing_move(&mut moves);
        moves.reverse();
        Ok(moves)
    }
}

/// The score that hindsight gives, unless the search from before the move proved a win that it missed.
fn proven_or(hindsight: Score, foresight: Score) -> Score {
    if matches!((foresight, hindsight), (Score::Win(_), Score::Estimate(_))) { foresight } else { hindsight }
}

/// `moves` run from the last to the first.
fn mark_losing_move(moves: &mut [Judgement]) {
    let is_lost = |score| matches!(score, Score::Loss(_));
    let Some(loser) = moves.iter().take(2).find(|judged| is_lost(judged.score)).map(|judged| judged.color)
    else {
        return;
    };
    let mut lost =
        moves.iter_mut().filter(|judged| judged.color == loser).take_while(|judged| is_lost(judged.score));
    if let Some(judged) = lost.find(|judged| !is_lost(judged.best_score)) {
        judged.remark = Some(Remark::LosingMove);
    }
}
