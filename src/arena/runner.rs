//! The match runner: pairs of games on several threads, until the last or an SPRT's verdict.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};

use super::openings::{self, Balance};
use super::process::EngineProcess;
use super::referee::{self, Conditions, PlayedGame, Start};
use super::results::{PairResult, Setting, Total, fingerprint};
use super::stats::Sprt;
use super::{EngineConfig, SIDES, workers};
use crate::game::opening::{Opening, OpeningRule};
use crate::game::{Color, Game, Rule, Size};

pub struct MatchPlan {
    pub engines: [EngineConfig; 2],
    pub rule: Rule,
    pub size: Size,
    pub conditions: Conditions,
    /// Taken in turn, from one that the seed picks. If there are none, the seed generates them.
    pub openings: Vec<Game>,
    /// With one, the engines make the openings.
    pub opening_rule: Option<OpeningRule>,
    pub pairs: u64,
    pub seed: u64,
    pub jobs: usize,
    pub sprt: Option<Sprt>,
}

/// Two games from one opening: the first engine begins as Black, then as White.
pub struct Pair {
    pub index: u64,
    pub games: [PlayedGame; 2],
}

impl Pair {
    /// The first engine's half points in each game.
    pub fn half_points(&self) -> [usize; 2] {
        let half_points =
            |played: &PlayedGame| played.winner.map_or(1, |winner| 2 * usize::from(winner == played.first));
        self.games.each_ref().map(half_points)
    }

    /// The number in the match, from 1, of the game in which the first engine began as `first`.
    pub fn game_number(&self, first: Color) -> u64 {
        2 * self.index + first.index() as u64 + 1
    }
}

/// Plays the pairs that are not among the `earlier` results, showing each to `report` as it ends.
/// An interrupt drops the pairs in play.
pub fn run(
    plan: &MatchPlan,
    earlier: &BTreeMap<u64, PairResult>,
    mut report: impl FnMut(&Pair, &PairResult) -> Result<()>,
) -> Result<Total> {
    let mut total = Total::default();
    earlier.values().for_each(|result| total.add(result));
    let is_decided = |total: &Total| plan.sprt.is_some_and(|sprt| sprt.verdict(&total.tally).is_some());
    let missing: Vec<_> = (0..plan.pairs).filter(|index| !earlier.contains_key(index)).collect();
    if missing.is_empty() || is_decided(&total) {
        return Ok(total);
    }
    for (engine, side) in plan.engines.iter().zip(SIDES) {
        // A mistyped command is the user's error, not a forfeit.
        EngineProcess::launch(&engine.command, side, &plan.conditions.host)
            .with_context(|| format!("cannot start {:?}", engine.command))?;
    }
    let new_worker = || {
        let mut connections = [None, None];
        move |&index: &u64| {
            let start = plan.start(index)?;
            let mut play =
                |first| referee::play(&plan.engines, &mut connections, first, &start, &plan.conditions);
            Ok(Pair { index, games: [play(Color::Black)?, play(Color::White)?] })
        }
    };
    let openings = plan.openings_fingerprint();
    workers::run(&missing, plan.jobs, new_worker, |pair, bar| {
        // Ctrl-C reaches the engines too, and their deaths are no forfeits.
        if plan.is_interrupted() {
            return Ok(ControlFlow::Break(()));
        }
        let result = plan.result_of(&pair, openings.clone());
        total.add(&result);
        bar.suspend(|| report(&pair, &result))?;
        bar.set_message(total.tally.to_string());
        Ok(if is_decided(&total) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(total)
}

impl MatchPlan {
    pub fn is_interrupted(&self) -> bool {
        self.conditions.host.is_interrupted.load(Relaxed)
    }

    pub fn setting(&self) -> Setting {
        let [first, second] = self.engines.clone();
        Setting {
            first,
            second,
            rule: self.rule.to_string(),
            size: self.size.to_string(),
            opening_rule: self.opening_rule.map(|rule| rule.to_string()),
            draw_at: self.conditions.draw_at,
        }
    }

    /// Those of `results` that this match would play again, by their index.
    pub fn own_results(&self, results: Vec<PairResult>) -> BTreeMap<u64, PairResult> {
        let setting = Some(self.setting());
        let openings = self.openings_fingerprint();
        let is_own = |result: &PairResult| {
            (result.seed, &result.setting, &result.openings) == (self.seed, &setting, &openings)
                && result.pair < self.pairs
        };
        results.into_iter().filter(is_own).map(|result| (result.pair, result)).collect()
    }

    fn result_of(&self, pair: &Pair, openings: Option<String>) -> PairResult {
        let offenders = || pair.games.iter().filter_map(|played| Some(played.forfeit.as_ref()?.offender));
        let finished = pair.games.iter().filter(|played| played.forfeit.is_none());
        PairResult {
            seed: self.seed,
            pair: pair.index,
            half_points: pair.half_points(),
            forfeits: [0, 1].map(|engine| offenders().filter(|&offender| offender == engine).count() as u64),
            games: finished.map(|played| fingerprint([&played.game])).collect(),
            openings,
            setting: Some(self.setting()),
        }
    }

    fn openings_fingerprint(&self) -> Option<String> {
        (!self.openings.is_empty()).then(|| fingerprint(&self.openings))
    }

    fn start(&self, index: u64) -> Result<Start> {
        Ok(match self.opening_rule {
            Some(rule) => Start::Opening(Opening::new(rule, self.rule, self.size)?),
            None => Start::Position(self.opening(index)?),
        })
    }

    fn opening(&self, index: u64) -> Result<Game> {
        if self.openings.is_empty() {
            return openings::seeded(self.rule, self.size, Balance::FOR_MATCHES, self.seed, index);
        }
        // Shards with consecutive seeds take consecutive stretches of the list.
        let place = u128::from(self.seed) * u128::from(self.pairs) + u128::from(index);
        Ok(self.openings[(place % self.openings.len() as u128) as usize].clone())
    }
}
