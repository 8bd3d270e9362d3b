//! Tunes the search parameters by SPSA: nudge them all at random, play a pair, move towards the winner.

use std::ops::ControlFlow;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use fivefold_arena::workers;
use fivefold_core::search::{Params, Tuning};
use fivefold_engine::{Engine, Limits};
use fivefold_rules::{Rule, Size};

use super::player::play_pair;
use super::starts::Start;

/// The nudge, as a share of a parameter's range.
const NUDGE: f32 = 0.15;
/// The step for a pair won twice, as a share of the nudge. It falls to a third by the end.
const STEP: f32 = 0.03;

pub struct Plan {
    pub rule: Rule,
    pub size: Size,
    pub limits: Limits,
    pub pairs: u64,
    pub seed: u64,
    pub jobs: usize,
}

/// Returns the tuned value of each of [`Params::TUNABLES`].
pub fn run(plan: &Plan, new_engine: impl Fn() -> Engine + Sync) -> Result<Vec<i32>> {
    let mut start = Tuning::default().for_rule(plan.rule).clone();
    let values: Vec<f32> =
        Params::TUNABLES.iter().map(|tunable| *(tunable.field)(&mut start) as f32).collect();
    let values = Mutex::new(values);
    let lock = || values.lock().unwrap_or_else(PoisonError::into_inner);
    let new_worker = || {
        let mut engines = [new_engine(), new_engine()];
        move |&pair: &u64| {
            let mut rng = workers::rng_for(plan.seed, pair);
            let signed = |range: i32| NUDGE * range as f32 * if rng.bool() { 1.0 } else { -1.0 };
            let nudges: Vec<f32> =
                Params::TUNABLES.iter().map(|each| each.max - each.min).map(signed).collect();
            for (engine, sign) in engines.iter_mut().zip([1.0, -1.0]) {
                for ((tunable, value), nudge) in Params::TUNABLES.iter().zip(lock().iter()).zip(&nudges) {
                    engine.set_parameter(tunable.name, (value + sign * nudge).round() as i32);
                }
            }
            engines[0].clear();
            let opening = Start::Balanced.position(&mut engines[0], plan.rule, plan.size, &mut rng)?;
            let [as_black, as_white] = play_pair(&mut engines, &opening, &plan.limits)?;
            let lead = (as_black + as_white) as f32 / 2.0 - 1.0;
            let step = STEP * lead / (1.0 + 2.0 * pair as f32 / plan.pairs as f32);
            for ((tunable, value), nudge) in Params::TUNABLES.iter().zip(lock().iter_mut()).zip(&nudges) {
                *value = (*value + step * nudge).clamp(tunable.min as f32, tunable.max as f32);
            }
            Ok(())
        }
    };
    workers::run(&(0..plan.pairs).collect::<Vec<_>>(), plan.jobs, new_worker, |(), _| {
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(lock().iter().map(|value| value.round() as i32).collect())
}
