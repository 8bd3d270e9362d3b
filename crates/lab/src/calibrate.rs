//! Compares the engine's win rates with the results of its own games.

use anyhow::Result;

use super::games::Turn;
use super::player::{Finished, Plan, play_out};
use super::starts::Start;
use fivefold_core::eval::win_rate;
use fivefold_core::search::Score;
use fivefold_engine::{Engine, Limits};
use fivefold_rules::{Color, Game};

/// The leader's win rates, from 50% to 100%, are reported in this many bands.
const BANDS: usize = 5;

/// A search's estimate, and the points from 0 to 1 that the side which it favoured went on to score.
#[derive(Clone, Copy)]
pub struct Forecast {
    lead: i32,
    points: f32,
}

/// The means of some forecasts.
#[derive(Debug, PartialEq)]
pub struct Band {
    pub positions: usize,
    pub promised: f32,
    pub scored: f32,
}

pub fn forecasts(plan: &Plan, new_engine: impl Fn() -> Engine + Sync) -> Result<Vec<Forecast>> {
    let limits = &Limits::new().nodes(plan.nodes);
    let play = |engines: &mut _, start: Game, _, _: &mut _| {
        let first_mover = start.to_move();
        Ok(forecasts_in(&play_out(engines, Color::Black, start, limits)?, first_mover))
    };
    Ok(plan.play_each(|| [new_engine(), new_engine()], Start::draw, play)?.concat())
}

fn forecasts_in(game: &Finished, first_mover: Color) -> Vec<Forecast> {
    let forecast = |(turn, mover): (&Turn, Color)| {
        let Score::Estimate(value) = turn.score else { return None };
        let leader = if value >= 0 { mover } else { !mover };
        let points = game.winner.map_or(0.5, |winner| f32::from(winner == leader));
        Some(Forecast { lead: value.abs(), points })
    };
    game.turns.iter().zip([first_mover, !first_mover].into_iter().cycle()).filter_map(forecast).collect()
}

/// The percentage of each estimate that makes the results likeliest.
pub fn best_scale(forecasts: &[Forecast]) -> i32 {
    // The likelihood is concave in the scale, so its peak is where this slope turns negative.
    let slope = |percent: i32| -> f64 {
        let pull = |each: &Forecast| (each.points - win_rate(each.lead * percent / 100)) * each.lead as f32;
        forecasts.iter().map(|each| f64::from(pull(each))).sum()
    };
    let scales: Vec<i32> = (10..400).collect();
    scales[0] + scales.partition_point(|&percent| slope(percent) > 0.0) as i32
}

/// The forecasts at a scale of `percent`, by win rate. Empty bands are left out.
pub fn bands(forecasts: &[Forecast], percent: i32) -> Vec<Band> {
    let mut sums = [(0, 0.0, 0.0); BANDS];
    for forecast in forecasts {
        let rate = win_rate(forecast.lead * percent / 100);
        let band = ((2.0 * rate - 1.0) * BANDS as f32) as usize;
        let (positions, promised, scored) = &mut sums[band.min(BANDS - 1)];
        *positions += 1;
        *promised += f64::from(rate);
        *scored += f64::from(forecast.points);
    }
    let band = |(positions, promised, scored): (usize, f64, f64)| Band {
        positions,
        promised: (promised / positions as f64) as f32,
        scored: (scored / positions as f64) as f32,
    };
    sums.into_iter().filter(|sums| sums.0 > 0).map(band).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_scale_that_made_the_results_is_found_again() {
        let mut rng = fastrand::Rng::with_seed(1);
        for truth in [70, 100, 160] {
            let forecast = |_| {
                let lead = rng.i32(0..800);
                Forecast { lead, points: f32::from(rng.f32() < win_rate(lead * truth / 100)) }
            };
            let forecasts: Vec<Forecast> = (0..40_000).map(forecast).collect();
            assert!(best_scale(&forecasts).abs_diff(truth) <= 4, "{truth}");
            let worst = |percent| {
                let bands = bands(&forecasts, percent);
                assert_eq!(bands.iter().map(|band| band.positions).sum::<usize>(), forecasts.len());
                bands.iter().map(|band| (band.promised - band.scored).abs()).fold(0.0, f32::max)
            };
            assert!(worst(truth) < 0.025 && worst(truth * 2) > 0.08, "{truth}");
        }
    }
}
