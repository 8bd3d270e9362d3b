//! The runner: the pairs of one match or several on several threads, until the last or an SPRT's verdict.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Context, Result};
use indicatif::ProgressBar;

use super::connection::Connection;
use super::openings::{self, Balance};
use super::process::EngineProcess;
use super::referee::{self, Conditions, PlayedGame};
use super::results::{GameRecord, PairResult, Rules, Setting, Total, fingerprint};
use super::stats::Sprt;
use super::{EngineConfig, workers};
use fivefold_rules::opening::{Opening, OpeningRule};
use fivefold_rules::{Color, Game, LiveGame, Rule, Size, format_moves};

#[derive(Clone)]
pub struct MatchPlan {
    pub engines: [EngineConfig; 2],
    pub rule: Rule,
    pub size: Size,
    pub conditions: Conditions,
    /// Taken in turn, from one that the seed picks. If there are none, the seed generates them.
    pub openings: Arc<[Game]>,
    /// With one, the engines make the openings.
    pub opening_rule: Option<OpeningRule>,
    pub pairs: u64,
    pub seed: u64,
    pub sprt: Option<Sprt>,
}

/// Two games from one opening: the first engine begins as Black, then as White.
pub struct Pair {
    /// Which of the plans it belongs to.
    pub plan: usize,
    pub index: u64,
    /// Its place among the pairs of all the plans.
    place: u64,
    pub games: [PlayedGame; 2],
}

impl Pair {
    /// The first engine's half points in each game.
    pub fn half_points(&self) -> [usize; 2] {
        let half_points =
            |played: &PlayedGame| played.winner.map_or(1, |winner| 2 * usize::from(winner == played.first()));
        self.games.each_ref().map(half_points)
    }

    /// The number, from 1, of the game in which the first engine began as `first`.
    pub fn game_number(&self, first: Color) -> u64 {
        2 * self.place + first.index() as u64 + 1
    }
}

/// Plays the pairs that each plan's `earlier` results lack, and shows each to `report` as it ends. The plans take
/// turns, so that standings are fair at any time; they must share their openings. An interrupt drops the pairs in play.
pub fn run(
    plans: &[MatchPlan],
    earlier: &[BTreeMap<u64, PairResult>],
    jobs: usize,
    mut report: impl FnMut(&Pair, &PairResult, &Total, &ProgressBar) -> Result<()>,
) -> Result<Vec<Total>> {
    let mut totals: Vec<Total> = plans.iter().map(|_| Total::default()).collect();
    let mut missing = Vec::new();
    for (at, plan) in plans.iter().enumerate() {
        earlier[at].values().for_each(|result| totals[at].add(result));
        if !plan.is_decided(&totals[at]) {
            missing.extend(
                (0..plan.pairs).filter(|index| !earlier[at].contains_key(index)).map(|index| (index, at)),
            );
        }
    }
    missing.sort_unstable();
    ensure_engines_start(plans, &missing)?;
    let is_decided: Vec<_> =
        plans.iter().zip(&totals).map(|(plan, total)| AtomicBool::new(plan.is_decided(total))).collect();
    let is_decided = &is_decided;
    let new_worker = || {
        let mut worker = Worker::default();
        move |&(index, at): &(u64, usize)| {
            if is_decided[at].load(Relaxed) || plans[at].is_interrupted() {
                return Ok(None);
            }
            let place = index * plans.len() as u64 + at as u64;
            Ok(Some(Pair { plan: at, index, place, games: worker.play(&plans[at], index)? }))
        }
    };
    let openings = plans.first().and_then(MatchPlan::openings_fingerprint);
    workers::run(&missing, jobs, new_worker, |pair, bar| {
        // Ctrl-C reaches the engines too, and their deaths are no forfeits.
        if plans.iter().any(MatchPlan::is_interrupted) {
            return Ok(ControlFlow::Break(()));
        }
        if let Some(pair) = pair.filter(|pair| !is_decided[pair.plan].load(Relaxed)) {
            let plan = &plans[pair.plan];
            let total = &mut totals[pair.plan];
            let result = plan.result_of(&pair, openings.clone());
            total.add(&result);
            is_decided[pair.plan].store(plan.is_decided(total), Relaxed);
            report(&pair, &result, total, bar)?;
        }
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(totals)
}

/// A mistyped command is the user's error, not a forfeit.
fn ensure_engines_start(plans: &[MatchPlan], missing: &[(u64, usize)]) -> Result<()> {
    let mut tried = BTreeSet::new();
    for plan in missing.iter().map(|&(_, at)| &plans[at]) {
        for (side, engine) in
            plan.engines.iter().enumerate().filter(|(_, engine)| tried.insert(&engine.command))
        {
            EngineProcess::launch(&engine.command, engine.label(side), &plan.conditions.host)
                .with_context(|| format!("cannot start {:?}", engine.command))?;
        }
    }
    Ok(())
}

/// Keeps an engine's process for as long as it stays on the same side.
#[derive(Default)]
struct Worker<'a> {
    engines: [Option<&'a EngineConfig>; 2],
    connections: [Option<Connection>; 2],
}

impl<'a> Worker<'a> {
    fn play(&mut self, plan: &'a MatchPlan, index: u64) -> Result<[PlayedGame; 2]> {
        for (side, engine) in plan.engines.iter().enumerate() {
            if self.engines[side].replace(engine) != Some(engine) {
                self.connections[side] = None;
            }
        }
        let start = plan.start(index)?;
        let mut play =
            |first| referee::play(&plan.engines, &mut self.connections, first, &start, &plan.conditions);
        Ok([play(Color::Black)?, play(Color::White)?])
    }
}

impl MatchPlan {
    pub fn is_interrupted(&self) -> bool {
        self.conditions.host.is_interrupted.load(Relaxed)
    }

    fn is_decided(&self, total: &Total) -> bool {
        self.sprt.is_some_and(|sprt| sprt.verdict(&total.tally).is_some())
    }

    pub fn setting(&self) -> Setting {
        let [first, second] = self.engines.clone();
        let rules = Rules {
            rule: self.rule.to_string(),
            size: self.size.to_string(),
            opening_rule: self.opening_rule.map(|rule| rule.to_string()),
            draw_at: Some(self.conditions.draw_at),
            adjudication: self.conditions.adjudication,
        };
        Setting { first, second, rules }
    }

    /// Those of `results` that this match would play again, by their index.
    pub fn own_results(&self, results: &[PairResult]) -> BTreeMap<u64, PairResult> {
        let own = self.setting();
        let openings = self.openings_fingerprint();
        let as_own = |result: &PairResult| {
            let setting = result.setting.as_ref()?;
            let is_due = (result.seed, &result.openings, &setting.rules)
                == (self.seed, &openings, &own.rules)
                && result.pair < self.pairs;
            let has = |first, second| is_due && (&setting.first, &setting.second) == (first, second);
            if has(&own.first, &own.second) {
                return Some(result.clone());
            }
            // A tournament's engines may come in any order.
            (own.first.name.is_some() && has(&own.second, &own.first)).then(|| result.clone().swapped())
        };
        results.iter().filter_map(as_own).map(|result| (result.pair, result)).collect()
    }

    fn result_of(&self, pair: &Pair, openings: Option<String>) -> PairResult {
        let offenders = || pair.games.iter().filter_map(|played| Some(played.forfeit.as_ref()?.offender));
        let finished = pair.games.iter().filter(|played| played.forfeit.is_none());
        PairResult {
            seed: self.seed,
            pair: pair.index,
            half_points: pair.half_points(),
            forfeits: [0, 1].map(|engine| offenders().filter(|&offender| offender == engine).count() as u64),
            games: finished.map(|played| fingerprint([played.live.game()])).collect(),
            openings,
            setting: Some(self.setting()),
            records: Some(pair.games.each_ref().map(|played| GameRecord {
                first_is_black: played.first() == Color::Black,
                moves: format_moves(played.live.game().moves(), " "),
                ending: played.ending(),
            })),
            peak_memory: Some(
                [0, 1].map(|side| pair.games[0].peak_memory[side].max(pair.games[1].peak_memory[side])),
            ),
        }
    }

    fn openings_fingerprint(&self) -> Option<String> {
        (!self.openings.is_empty()).then(|| fingerprint(&*self.openings))
    }

    fn start(&self, index: u64) -> Result<LiveGame> {
        Ok(match self.opening_rule {
            Some(rule) => Opening::new(rule, self.rule, self.size)?.into(),
            None => self.opening(index)?.into(),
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
