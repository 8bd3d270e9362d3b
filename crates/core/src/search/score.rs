//! Scores: an evaluation, or a proven result and its distance from the root.

use std::fmt;
use std::str::FromStr;

use crate::eval::{MAX_VALUE, win_rate};
use fivefold_rules::GameError;

pub const INFINITY: i32 = 31_000;
const WIN: i32 = 30_000;
const LEAST_WIN: i32 = WIN - 1000;
/// Worse than any evaluation, yet not a proof.
pub const LIKELY_LOSS: i32 = -MAX_VALUE - 1;

/// The score of making five with the move that brings the line to `plies`.
pub const fn win_at(plies: usize) -> i32 {
    WIN - plies as i32
}

pub const fn loss_at(plies: usize) -> i32 {
    -win_at(plies)
}

pub const fn is_win(score: i32) -> bool {
    score >= LEAST_WIN
}

pub const fn is_loss(score: i32) -> bool {
    score <= -LEAST_WIN
}

pub const fn is_proven(score: i32) -> bool {
    is_win(score) || is_loss(score)
}

/// Recounts a proven score from a point `plies` further along the line; other scores stay.
pub const fn seen_from(score: i32, plies: i32) -> i32 {
    if is_proven(score) { score + score.signum() * plies } else { score }
}

/// How good a position is for the side to move. As text it is `35`, `+M7` or `-M4`.
///
/// ```
/// use fivefold::Score;
///
/// assert_eq!("+M7".parse(), Ok(Score::Win(7)));
/// assert_eq!(Score::Estimate(-35).to_string(), "-35");
/// assert_eq!(Score::Estimate(0).win_rate(), 0.5);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Score {
    /// An estimate: 0 is level, and 200 is about a 73% score.
    Estimate(i32),
    /// A forced win within that many moves, counting both sides'.
    Win(u32),
    /// A forced loss within that many moves, counting both sides'.
    Loss(u32),
}

impl Score {
    /// Whether it is a forced win.
    pub const fn is_win(self) -> bool {
        matches!(self, Self::Win(_))
    }

    /// Whether it is a forced loss.
    pub const fn is_loss(self) -> bool {
        matches!(self, Self::Loss(_))
    }

    /// Whether it is either.
    pub const fn is_proven(self) -> bool {
        self.is_win() || self.is_loss()
    }

    /// The expected score of the side to move, from 0 to 1.
    pub fn win_rate(self) -> f32 {
        match self {
            Self::Estimate(value) => win_rate(value.max(-i32::MAX)),
            Self::Win(_) => 1.0,
            Self::Loss(_) => 0.0,
        }
    }

    /// The score of the side whose move led here.
    pub fn a_move_earlier(self) -> Self {
        match self {
            Self::Estimate(value) => Self::Estimate(-value),
            Self::Win(plies) => Self::Loss(plies + 1),
            Self::Loss(plies) => Self::Win(plies + 1),
        }
    }

    pub fn to_raw(self) -> i32 {
        match self {
            Self::Estimate(value) => value,
            Self::Win(plies) => win_at(plies as usize),
            Self::Loss(plies) => loss_at(plies as usize),
        }
    }

    pub fn from_raw(score: i32) -> Self {
        let plies = (WIN - score.abs()).unsigned_abs();
        match score {
            _ if is_win(score) => Self::Win(plies),
            _ if is_loss(score) => Self::Loss(plies),
            _ => Self::Estimate(score),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self {
            Self::Estimate(value) => value.to_string(),
            Self::Win(plies) => format!("+M{plies}"),
            Self::Loss(plies) => format!("-M{plies}"),
        })
    }
}

impl FromStr for Score {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let score = match text.split_once(['M', 'm']) {
            None => text.parse().ok().map(Self::Estimate),
            Some((_, plies)) if plies.starts_with('+') => None,
            Some(("+", plies)) => plies.parse().ok().map(Self::Win),
            Some(("-", plies)) => plies.parse().ok().map(Self::Loss),
            Some(_) => None,
        };
        score.ok_or_else(|| GameError::NotAScore(text.chars().take(20).collect()))
    }
}
