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

    /// Games lost, drawn and won.
    pub fn games(&self) -> [u64; 3] {
        self.games
    }

    /// The estimate, then the ends of its 95% interval. A clean score has no finite estimate or outer end.
    pub fn interval(&self) -> [f64; 3] {
        let mut mirrored = self.pairs;
        mirrored.reverse();
        [self.score(), least_score(self.pairs), 1.0 - least_score(mirrored)].map(elo_of)
    }

    /// [`Tally::interval`], cut off where a plot ends.
    pub fn elo(&self) -> [f64; 3] {
        self.interval().map(|elo| elo.clamp(-1200.0, 1200.0))
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [lost, drawn, won] = self.games;
        let [elo, low, high] = self.interval();
        let mean = self.score();
        write!(f, "+{won} ={drawn} -{lost}, {:.1}%, Elo {elo:+.0} [{low:+.0}, {high:+.0}]", 100.0 * mean)
    }
}

fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// The lower end of the likelihood-ratio interval for the mean score. Half a lost pair is imagined, as in
/// Jeffreys' interval, since a result that has not yet occurred still may. With many pairs this is the usual
/// 1.96 standard errors.
fn least_score(pairs: [u64; 5]) -> f64 {
    /// Half of chi-squared's 95% point.
    const LIMIT: f64 = 1.9207;
    let mut counts = pairs.map(|count| count as f64);
    counts[0] += 0.5;
    let sum = |term: &dyn Fn(f64) -> f64| -> f64 {
        counts.iter().zip(0..).map(|(count, points)| count * term(f64::from(points) / 4.0)).sum()
    };
    // The likeliest distribution of a given mean divides each frequency by 1 + tilt * (score - mean).
    let is_rejected = |mean: f64| {
        let slope = |tilt: f64| sum(&|score| (score - mean) / (1.0 + tilt * (score - mean)));
        let tilt = last_true(1.0 / mean, |tilt| slope(tilt) > 0.0);
        sum(&|score| (tilt * (score - mean)).ln_1p()) > LIMIT
    };
    last_true(sum(&|score| score) / sum(&|_| 1.0), is_rejected)
}

/// Where `holds` stops being true between 0 and `end`, by bisection.
fn last_true(end: f64, holds: impl Fn(f64) -> bool) -> f64 {
    let halve = |(low, high): (f64, f64), _| {
        let middle = f64::midpoint(low, high);
        if holds(middle) { (middle, high) } else { (low, middle) }
    };
    (0..40).fold((0.0, end), halve).0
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

    pub fn verdict_name(self, tally: &Tally) -> &'static str {
        self.verdict(tally).map_or("undecided", |passed| if passed { "passed" } else { "failed" })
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
    fn with_many_pairs_the_interval_is_two_standard_errors() {
        // Scores of 1 and 1/2, 5,000 each: 75% with a standard error of 0.25%.
        let interval = tally(&[([2, 2], 5000), ([2, 0], 5000)]).interval();
        for (end, errors) in interval.into_iter().zip([0.0, -1.96, 1.96]) {
            assert!((end - elo_of(0.75 + errors * 0.0025)).abs() < 0.2, "{interval:?}");
        }
    }

    #[test]
    fn no_interval_has_zero_width_or_a_made_up_end() {
        let [_, low, high] = tally(&[([2, 0], 50)]).interval();
        assert!((low + high).abs() < 1e-6 && (15.0..35.0).contains(&high), "{high}");
        let clean = tally(&[([2, 2], 5)]);
        assert!((-30.0..60.0).contains(&clean.interval()[1]), "{clean}");
        assert!(
            clean.to_string().contains("Elo +inf [") && clean.to_string().ends_with(", +inf]"),
            "{clean}"
        );
        assert!(tally(&[([0, 0], 5)]).to_string().contains("Elo -inf [-inf, "));
    }

    #[test]
    fn the_interval_holds_the_true_score_19_times_in_20() {
        let rng = &mut fastrand::Rng::with_seed(1);
        for (pairs, chance) in [(3, 0.5), (5, 0.85), (20, 0.95), (20, 0.6), (100, 0.5)] {
            let holds = |_: &u32| {
                let mut tally = Tally::default();
                (0..pairs).for_each(|_| tally.add([(); 2].map(|()| 2 * usize::from(rng.f64() < chance))));
                let [_, low, high] = tally.interval();
                (low..high).contains(&elo_of(chance))
            };
            let hits = (0..400).filter(holds).count();
            assert!(hits >= 372, "{pairs} pairs at {chance}: {hits}");
        }
    }

    #[test]
    fn sprt_waits_for_evidence() {
        let sprt = Sprt { low: 0.0, high: 20.0 };
        assert_eq!(sprt.verdict(&tally(&[([2, 2], 3)])), None);
        assert_eq!(sprt.verdict(&tally(&[([2, 2], 60), ([2, 0], 100), ([0, 0], 20)])), Some(true));
        assert_eq!(sprt.verdict(&tally(&[([2, 2], 20), ([2, 0], 100), ([0, 0], 60)])), Some(false));
    }
}
