//! Why a proof does not hold.

use fivefold_rules::{Color, Move, Outcome, Point};

/// Why a proof does not hold, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{after}{flaw}")]
pub struct VerifyError {
    line: Vec<Point>,
    /// The line in words, with its passes.
    after: String,
    flaw: Flaw,
}

impl VerifyError {
    pub(super) fn new(moves: &[Move], flaw: Flaw) -> Self {
        let names: Vec<_> = moves.iter().map(Move::to_string).collect();
        let after = if moves.is_empty() { String::new() } else { format!("after {}: ", names.join(" ")) };
        Self { line: moves.iter().filter_map(|turn| turn.point()).collect(), after, flaw }
    }

    /// The same flaw, in a line that starts a move earlier.
    pub(super) fn after(mut self, turn: Move) -> Self {
        self.line.splice(..0, turn.point());
        self.after = format!("after {turn}{}", self.after.strip_prefix("after").unwrap_or(": "));
        self
    }

    /// The check did not end, so the proof may yet hold.
    pub fn is_stopped(&self) -> bool {
        self.flaw == Flaw::Stopped
    }

    /// The stones that lead to the flaw, the winner's first. Only the message shows where the loser passes.
    pub fn line(&self) -> &[Point] {
        &self.line
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Flaw {
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    #[error("{0} cannot play {1}")]
    Illegal(Color, Point),
    #[error("the line goes on after the five at {0}")]
    GoesOnAfterFive(Point),
    #[error("{0} makes five at {1}")]
    LoserMakesFive(Color, Point),
    #[error("the check was stopped")]
    Stopped,
    #[error("the board is full")]
    FullBoard,
    #[error("{0} is listed, but does not stop the five")]
    NoDefence(Point),
    #[error("the defence {0} has no answer")]
    Unanswered(Point),
    #[error("a pass has no answer")]
    PassUnanswered,
    #[error("{0} is paired, but is not empty or is in another pair")]
    BadPair(Point),
    #[error("there are more than {} pairs", super::Proof::MAX_PAIRS)]
    TooManyPairs,
    #[error("{0} may be unable to play {1}, the answer within its pair")]
    PairUnanswered(Color, Point),
}
