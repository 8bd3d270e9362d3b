//! Elo with error bars, and the sequential probability ratio test. Both count pairs, not games,
//! since two games from one opening are not independent.

use std::fmt;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Games lost, drawn and won.
    games: [u64; 3],
    /// Pairs by the half points scored in them.
    pairs: [u64; 5],
}

impl Tally {
    /// Adds a pair, given as half points from 0 to 2 for each game.
    pub fn add(&mut self, half_points: [usize; 2]) {
        half_points.iter().for_each(|&result| self.games[result] += 1);
        self.pairs[half_points[0] + half_points[1]] += 1;
    }

    /// The mean score and its variance, with `prior` imagined pairs of each result added.
    fn mean_and_variance(&self, prior: f64) -> (f64, f64) {
        let weighted = || {
            self.pairs.iter().enumerate().map(|(points, &count)| (points as f64 / 4.0, count as f64 + prior))
        };
        let count = weighted().map(|(_, weight)| weight).sum::<f64>().max(1.0);
        let mean = weighted().map(|(score, weight)| score * weight).sum::<f64>() / count;
        let spread = weighted().map(|(score, weight)| (score - mean).powi(2) * weight).sum::<f64>() / count;
        (mean, spread / count)
    }

    pub fn score(&self) -> f64 {
        self.mean_and_variance(0.0).0
    }

    /// The estimate, then the ends of its 95% interval.
    pub fn elo(&self) -> [f64; 3] {
        let (mean, variance) = self.mean_and_variance(0.0);
        let margin = 1.96 * variance.sqrt();
        [mean, mean - margin, mean + margin].map(elo_of)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lost, drawn, won] = self.games;
        let [elo, low, high] = self.elo();
        let mean = self.score();
        write!(f, "+{won} ={drawn} -{lost}, {:.1}%, Elo {elo:+.0} [{low:+.0}, {high:+.0}]", 100.0 * mean)
    }
}

fn elo_of(score: f64) -> f64 {
    let score = score.clamp(0.001, 0.999);
    400.0 * (score / (1.0 - score)).log10()
}

/// Tests a gain of `high` Elo against one of `low`, with 5% errors of each kind.
#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub low: f64,
    pub high: f64,
}

impl Sprt {
    /// ln(0.95 / 0.05).
    pub const BOUND: f64 = 2.944;

    pub fn log_likelihood_ratio(self, tally: &Tally) -> f64 {
        // The prior keeps a few like pairs from passing for certainty.
        let (mean, variance) = tally.mean_and_variance(0.5);
        let [low, high] = [self.low, self.high].map(|elo| 1.0 / (1.0 + 10f64.powf(-elo / 400.0)));
        (high - low) * (2.0 * mean - low - high) / (2.0 * variance)
    }

    /// Whether the higher gain is accepted, once that is decided.
    pub fn verdict(self, tally: &Tally) -> Option<bool> {
        let ratio = self.log_likelihood_ratio(tally);
        (ratio.abs() >= Self::BOUND).then_some(ratio > 0.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tally(pairs: &[([usize; 2], usize)]) -> Tally {
        let mut tally = Tally::default();
        for &(pair, count) in pairs {
            (0..count).for_each(|_| tally.add(pair));
        }
        tally
    }

    #[test]
    fn error_bars_come_from_pairs() {
        // Scores of 1 and 1/2, fifty each: 75% with a standard error of 2.5%.
        assert_eq!(
            tally(&[([2, 2], 50), ([2, 0], 50)]).to_string(),
            "+150 =0 -50, 75.0%, Elo +191 [+148, +240]"
        );
        assert_eq!(tally(&[([2, 0], 50)]).to_string(), "+50 =0 -50, 50.0%, Elo +0 [+0, +0]");
    }

    #[test]
    fn sprt_waits_for_evidence() {
        let sprt = Sprt { low: 0.0, high: 20.0 };
        assert_eq!(sprt.verdict(&tally(&[([2, 2], 3)])), None);
        assert_eq!(sprt.verdict(&tally(&[([2, 2], 60), ([2, 0], 100), ([0, 0], 20)])), Some(true));
        assert_eq!(sprt.verdict(&tally(&[([2, 2], 20), ([2, 0], 100), ([0, 0], 60)])), Some(false));
    }
}
