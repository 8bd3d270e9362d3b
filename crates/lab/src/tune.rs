//! Tunes the search parameters by SPSA: nudge them all at random, play a pair, move towards the winner.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use fastrand::Rng;

use super::player::{Plan, play_pair};
use super::starts::Start;
use fivefold_core::search::{Params, Tuning};
use fivefold_engine::{Engine, Limits};

/// The nudge, as a share of a parameter's range.
const NUDGE: f32 = 0.15;
/// The step for a pair won twice, as a share of the nudge. It falls to a third by the end.
const STEP: f32 = 0.03;

/// Returns the tuned value of each of [`Params::TUNABLES`].
pub fn run(plan: &Plan, limits: &Limits, new_engine: impl Fn() -> Engine + Sync) -> Result<Vec<i32>> {
    let mut start = Tuning::default().for_rule(plan.rule).clone();
    let values: Vec<f32> =
        Params::TUNABLES.iter().map(|tunable| *(tunable.field)(&mut start) as f32).collect();
    let values = Mutex::new(values);
    let lock = || values.lock().unwrap_or_else(PoisonError::into_inner);
    let play = |engines: &mut [Engine; 2], opening, pair, rng: &mut Rng| {
        let signed = |range: i32| NUDGE * range as f32 * if rng.bool() { 1.0 } else { -1.0 };
        let nudges: Vec<f32> = Params::TUNABLES.iter().map(|each| each.max - each.min).map(signed).collect();
        for (engine, sign) in engines.iter_mut().zip([1.0, -1.0]) {
            for ((tunable, value), nudge) in Params::TUNABLES.iter().zip(lock().iter()).zip(&nudges) {
                engine.set_parameter(tunable.name, (value + sign * nudge).round() as i32);
            }
        }
        let [as_black, as_white] = play_pair(engines, &opening, limits)?;
        let lead = (as_black + as_white) as f32 / 2.0 - 1.0;
        let step = STEP * lead / (1.0 + 2.0 * pair as f32 / plan.count as f32);
        for ((tunable, value), nudge) in Params::TUNABLES.iter().zip(lock().iter_mut()).zip(&nudges) {
            *value = (*value + step * nudge).clamp(tunable.min as f32, tunable.max as f32);
        }
        Ok(())
    };
    plan.play_each(|| [new_engine(), new_engine()], |_| Start::Balanced, play)?;
    Ok(lock().iter().map(|value| value.round() as i32).collect())
}
