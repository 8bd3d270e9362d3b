//! From the search's own scores to those that it reports.
//!
//! Unscaled, the search may promise the leader more or less than it scores. Reported scores are scaled so that their
//! win rates match results; `fivefold calibrate` fits the scales.

use super::Score;
use crate::eval::MAX_VALUE;
use fivefold_rules::Rule;

pub fn reported_percent(rule: Rule) -> i32 {
    match rule {
        Rule::Freestyle => 78,
        Rule::Standard => 69,
        Rule::Renju => 72,
        Rule::Caro6 | Rule::Caro => 66,
    }
}

/// Scales an estimate, and leaves a proof as it is.
pub(super) fn scaled(score: Score, percent: i32) -> Score {
    match score {
        Score::Estimate(value) if value.abs() <= MAX_VALUE => {
            Score::Estimate((value * percent / 100).clamp(-MAX_VALUE, MAX_VALUE))
        }
        _ => score,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_estimates_are_scaled_and_alike_for_both_sides() {
        assert_eq!(scaled(Score::Estimate(201), 75), Score::Estimate(150));
        assert_eq!(scaled(Score::Estimate(-201), 75), Score::Estimate(-150));
        assert_eq!(scaled(Score::Estimate(MAX_VALUE), 150), Score::Estimate(MAX_VALUE));
        assert_eq!(scaled(Score::Win(3), 75), Score::Win(3));
    }
}
