//! Why a proof does not hold.

use crate::game::{Color, Outcome, Point, format_moves};

/// Why a proof does not hold, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{flaw}", after(line))]
pub struct VerifyError {
    pub(super) line: Vec<Point>,
    pub(super) flaw: Flaw,
}

impl VerifyError {
    /// The moves that lead to the flaw, the winner's first.
    pub fn line(&self) -> &[Point] {
        &self.line
    }
}

fn after(line: &[Point]) -> String {
    if line.is_empty() { String::new() } else { format!("after {}: ", format_moves(line, " ")) }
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
    #[error("{0} is paired, but is not empty or is in another pair")]
    BadPair(Point),
    #[error("there are more than {} pairs", super::Proof::MAX_PAIRS)]
    TooManyPairs,
    #[error("{0} may be unable to play {1}, the answer within its pair")]
    PairUnanswered(Color, Point),
}
