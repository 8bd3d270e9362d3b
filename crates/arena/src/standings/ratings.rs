//! Ratings fitted jointly to all the games, by maximum likelihood under Elo's logistic curve.
//!
//! Each engine is also given up to one imagined draw, spread over its opponents, which keeps a clean score finite.
//! The errors are sandwich estimates, which come from how the pairs really scattered, and so allow for draws
//! and for the likeness of two games from one opening.

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;
const MAX_ITERATIONS: usize = 100;

/// All the games between two engines, in independent units such as pairs. Points are the first engine's.
#[derive(Clone, Copy, Default)]
pub struct Encounter {
    games: f64,
    points: f64,
    /// Sums over the units: of points squared, of points times games, and of games squared.
    products: [f64; 3],
}

impl Encounter {
    pub fn add_unit(&mut self, games: f64, points: f64) {
        self.games += games;
        self.points += points;
        for (sum, product) in self.products.iter_mut().zip([points * points, points * games, games * games]) {
            *sum += product;
        }
    }

    /// The sum of the units' squared errors, if each game is `expected` to give that many points.
    fn scatter(&self, expected: f64) -> f64 {
        let [points, mixed, games] = self.products;
        points - 2.0 * expected * mixed + expected * expected * games
    }
}

pub struct Fit {
    encounters: Vec<([usize; 2], Encounter)>,
    /// The weight of the imagined draw in each encounter.
    prior: f64,
    /// Their mean is zero.
    logits: Vec<f64>,
    /// How a point more for one engine would move each logit.
    sensitivity: Vec<Vec<f64>>,
}

impl Fit {
    /// The `encounters` must connect all `count` engines.
    pub fn new(count: usize, encounters: Vec<([usize; 2], Encounter)>) -> Self {
        let prior = 1.0 / (count - 1) as f64;
        let mut fit = Self { encounters, prior, logits: vec![0.0; count], sensitivity: Vec::new() };
        for _ in 0..MAX_ITERATIONS {
            if fit.newton_step() < 1e-7 {
                break;
            }
        }
        fit
    }

    fn expected(&self, [first, second]: [usize; 2]) -> f64 {
        1.0 / (1.0 + (self.logits[second] - self.logits[first]).exp())
    }

    /// Returns the largest change.
    fn newton_step(&mut self) -> f64 {
        let count = self.logits.len();
        let mut gradient = vec![0.0; count];
        // Only differences are known; the constant fixes the mean, and makes the matrix invertible.
        let mut hessian = vec![vec![1.0; count]; count];
        for &([first, second], encounter) in &self.encounters {
            let expected = self.expected([first, second]);
            let games = encounter.games + self.prior;
            let surplus = encounter.points + self.prior / 2.0 - expected * games;
            let curvature = games * expected * (1.0 - expected);
            for (one, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                gradient[one] += sign * surplus;
                hessian[one][one] += curvature;
                hessian[one][other] -= curvature;
            }
        }
        self.sensitivity = inverse(hessian);
        let dot = |row: &Vec<f64>| row.iter().zip(&gradient).map(|(a, b)| a * b).sum::<f64>();
        let steps: Vec<f64> = self.sensitivity.iter().map(dot).collect();
        let largest = steps.iter().fold(0.0, |largest, step| step.abs().max(largest));
        // A long step could overshoot.
        self.logits.iter_mut().zip(steps).for_each(|(logit, step)| *logit += step / largest.max(1.0));
        largest
    }

    /// An engine's Elo above the `anchor`'s or else the mean, and half the width of its 95% interval.
    pub fn elo(&self, engine: usize, anchor: Option<usize>) -> [f64; 2] {
        let moved_by = |other: usize| {
            self.sensitivity[engine][other] - anchor.map_or(0.0, |anchor| self.sensitivity[anchor][other])
        };
        let variance = |&([first, second], encounter): &([usize; 2], Encounter)| {
            // The imagined game scatters too, or level pairs would leave no doubt at all.
            let scatter = encounter.scatter(self.expected([first, second])) + self.prior / 4.0;
            scatter * (moved_by(first) - moved_by(second)).powi(2)
        };
        let error = self.encounters.iter().map(variance).sum::<f64>().sqrt();
        let logit = self.logits[engine] - anchor.map_or(0.0, |anchor| self.logits[anchor]);
        [logit * ELO_PER_LOGIT, 1.96 * error * ELO_PER_LOGIT]
    }
}

/// By Gauss-Jordan elimination in place. The matrix is positive definite, so no pivot need be sought.
fn inverse(mut matrix: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for at in 0..matrix.len() {
        let mut pivot_row = std::mem::take(&mut matrix[at]);
        let pivot = std::mem::replace(&mut pivot_row[at], 1.0);
        pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
        for row in matrix.iter_mut().filter(|row| !row.is_empty()) {
            let factor = std::mem::take(&mut row[at]);
            row.iter_mut().zip(&pivot_row).for_each(|(entry, above)| *entry -= factor * above);
        }
        matrix[at] = pivot_row;
    }
    matrix
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    const TRUTH: [f64; 5] = [0.0, 60.0, 150.0, 330.0, -120.0];

    fn expected(lead: f64) -> f64 {
        1.0 / (1.0 + 10f64.powf(-lead / 400.0))
    }

    /// A round robin in which the two games of a pair lean opposite ways, as after an uneven opening.
    fn simulated(pairs: usize, rng: &mut Rng) -> Vec<([usize; 2], Encounter)> {
        let pairings = (0..TRUTH.len()).flat_map(|first| (0..first).map(move |second| [first, second]));
        let play = |[first, second]: [usize; 2]| {
            let chance = expected(TRUTH[first] - TRUTH[second]);
            let mut encounter = Encounter::default();
            for _ in 0..pairs {
                let lean = chance.min(1.0 - chance) * rng.f64();
                let points = [chance + lean, chance - lean].map(|chance| f64::from(rng.f64() < chance));
                encounter.add_unit(2.0, points[0] + points[1]);
            }
            ([first, second], encounter)
        };
        pairings.map(play).collect()
    }

    #[test]
    fn the_fit_matches_plain_gradient_ascent() {
        let encounters = simulated(10, &mut Rng::with_seed(1));
        let mut slow = [0.0; 5];
        for _ in 0..3000 {
            let before = slow;
            for &([first, second], Encounter { games, points, .. }) in &encounters {
                let surplus = points + 0.125 - (games + 0.25) * expected(before[first] - before[second]);
                slow[first] += surplus;
                slow[second] -= surplus;
            }
        }
        let fit = Fit::new(5, encounters);
        (0..5).for_each(|engine| assert!((fit.elo(engine, None)[0] - slow[engine]).abs() < 0.01, "{slow:?}"));
    }

    #[test]
    fn nineteen_intervals_in_twenty_hold_the_truth() {
        let rng = &mut Rng::with_seed(2);
        let mean = TRUTH.iter().sum::<f64>() / 5.0;
        let mut held = [0; 2];
        for _ in 0..500 {
            let fit = Fit::new(5, simulated(40, rng));
            for (count, (anchor, zero)) in held.iter_mut().zip([(Some(0), 0.0), (None, mean)]) {
                let holds = |&engine: &usize| {
                    let [elo, margin] = fit.elo(engine, anchor);
                    (elo + zero - TRUTH[engine]).abs() <= margin
                };
                *count += (1..5).filter(holds).count();
            }
        }
        assert!(held.iter().all(|count| (1860..=1940).contains(count)), "{held:?} of 2000");
    }

    #[test]
    fn clean_and_level_scores_have_finite_ratings_and_some_doubt() {
        let fit = |points| {
            let mut encounter = Encounter::default();
            (0..5).for_each(|_| encounter.add_unit(2.0, points));
            Fit::new(2, vec![([0, 1], encounter)]).elo(0, Some(1))
        };
        // With the imagined draw the score is 10.5 of 11.
        let [elo, margin] = fit(2.0);
        assert!(
            (elo - 400.0 * 21f64.log10()).abs() < 0.01 && (100.0..elo).contains(&margin),
            "{elo} {margin}"
        );
        let [elo, margin] = fit(1.0);
        assert!(elo.abs() < 0.01 && margin > 30.0, "{elo} {margin}");
    }
}
