//! Ending a game early, once both engines agree on its result.

use std::fmt;

use serde::{Deserialize, Serialize};

use fivefold_rules::Color;

/// Stored in results files under these names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Adjudication {
    /// Both engines favour one side by at least the score.
    pub win: Option<Threshold>,
    /// Neither favours a side by more than the score.
    pub draw: Option<Threshold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Threshold {
    pub score: u32,
    /// In a row, of each engine.
    pub moves: u16,
    /// No game with fewer is ended.
    pub stones: u16,
}

impl Adjudication {
    pub fn is_off(&self) -> bool {
        *self == Self::default()
    }

    /// The winner, or `Some(None)` for a draw. `scores` has the mover's for each stone, Black's first.
    pub fn verdict(&self, scores: &[Option<i32>]) -> Option<Option<Color>> {
        let holds = |threshold: Option<Threshold>, test: fn(i64, i64) -> bool| {
            let Some(Threshold { score, moves, stones }) = threshold else { return false };
            let Some(start) = scores.len().checked_sub(2 * usize::from(moves)) else { return false };
            let for_black = |at: usize| Some(i64::from(scores[at]?) * [1, -1][at % 2]);
            let agrees = |at| for_black(at).is_some_and(|reported| test(reported, score.into()));
            scores.len() >= stones.into() && (start..scores.len()).all(agrees)
        };
        if holds(self.win, |reported, least| reported >= least) {
            Some(Some(Color::Black))
        } else if holds(self.win, |reported, least| -reported >= least) {
            Some(Some(Color::White))
        } else {
            holds(self.draw, |reported, most| reported.abs() <= most).then_some(None)
        }
    }
}

/// A clause for each threshold, after a comma.
impl fmt::Display for Adjudication {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, threshold) in [("wins", self.win), ("draws", self.draw)] {
            if let Some(Threshold { score, moves, stones }) = threshold {
                write!(f, ", {name} adjudicated at {score},{moves},{stones}")?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verdict_needs_both_engines_for_enough_moves() {
        let adjudication = Adjudication {
            win: Some(Threshold { score: 500, moves: 2, stones: 0 }),
            draw: Some(Threshold { score: 10, moves: 1, stones: 4 }),
        };
        let verdict =
            |scores: &[i32]| adjudication.verdict(&scores.iter().copied().map(Some).collect::<Vec<_>>());
        assert_eq!(verdict(&[500, -600, 700, -i32::MAX]), Some(Some(Color::Black)));
        assert_eq!(verdict(&[0, 500, -600, 700, -800]), Some(Some(Color::White)));
        assert_eq!(verdict(&[90, 90, 10, -10]), Some(None));
        for open in
            [&[500, 600, 700, 800][..], &[499, -600, 700, -800], &[900, -900], &[0, 0, 0], &[0, 0, 0, 11]]
        {
            assert_eq!(verdict(open), None, "{open:?}");
        }
        assert_eq!(adjudication.verdict(&[Some(0), Some(0), None, Some(0)]), None);
    }
}
