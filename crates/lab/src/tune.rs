//! Tunes the search parameters by SPSA: nudge them all at random, play a pair, move towards the winner.

use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use fastrand::Rng;

use super::games::Record;
use super::player::{Finished, Plan, play_pair};
use super::starts::Start;
use fivefold_core::search::{Tunable, Tuning};
use fivefold_engine::{Engine, Limits};
use fivefold_rules::Game;

/// The nudge, as a share of a parameter's range.
const NUDGE: f32 = 0.15;
/// The step for a pair won twice, as a share of the nudge. It falls to a third by the end.
const STEP: f32 = 0.03;

pub struct Tuned {
    /// In the order of the tunables.
    pub values: Vec<i32>,
    /// The games as a self-play file, since their searches are labels like any others.
    pub games: Vec<u8>,
}

pub fn run(
    plan: &Plan,
    tunables: &[&Tunable],
    limits: &Limits,
    new_engine: impl Fn() -> Engine + Sync,
) -> Result<Tuned> {
    let mut start = Tuning::default().for_rule(plan.rule).clone();
    let values: Vec<f32> = tunables.iter().map(|tunable| *(tunable.field)(&mut start) as f32).collect();
    let values = Mutex::new(values);
    let lock = || values.lock().unwrap_or_else(PoisonError::into_inner);
    let play = |engines: &mut [Engine; 2], opening, number, rng: &mut Rng| {
        let signed = |range: i32| NUDGE * range as f32 * if rng.bool() { 1.0 } else { -1.0 };
        let nudges: Vec<f32> = tunables.iter().map(|each| each.max - each.min).map(signed).collect();
        for (engine, sign) in engines.iter_mut().zip([1.0, -1.0]) {
            for ((tunable, value), nudge) in tunables.iter().zip(lock().iter()).zip(&nudges) {
                engine.set_parameter(tunable.name, (value + sign * nudge).round() as i32);
            }
        }
        let pair = play_pair(engines, &opening, limits)?;
        let [as_black, as_white] = pair.half_points();
        let lead = (as_black + as_white) as f32 / 2.0 - 1.0;
        let step = STEP * lead / (1.0 + 2.0 * number as f32 / plan.count as f32);
        for ((tunable, value), nudge) in tunables.iter().zip(lock().iter_mut()).zip(&nudges) {
            *value = (*value + step * nudge).clamp(tunable.min as f32, tunable.max as f32);
        }
        Ok(pair.0.map(|game| record(plan, number, &opening, game).to_bytes()).concat())
    };
    let games = plan.play_each(|| [new_engine(), new_engine()], |_| Start::Balanced, play)?.concat();
    Ok(Tuned { values: lock().iter().map(|value| value.round() as i32).collect(), games })
}

/// Both games of a pair have its number, so that training holds out both or neither.
fn record(plan: &Plan, number: u64, opening: &Game, Finished { winner, turns }: Finished) -> Record {
    Record {
        rule: plan.rule,
        size: plan.size,
        seed: plan.seed,
        index: number as u32,
        winner,
        opening: opening.moves().to_vec(),
        turns,
        opinions: Vec::new(),
    }
}
