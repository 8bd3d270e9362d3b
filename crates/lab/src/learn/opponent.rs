//! The second gate: another engine, so that a gain against our own kind alone is not accepted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::Plan;
use fivefold_arena::results::Total;
use fivefold_arena::{self as arena, Adjudication, Conditions, EngineConfig, Host, MatchPlan};
use fivefold_rules::{Rule, Size};

/// Most games are decided long before, and the rest are slow to play out.
const DRAW_AT: usize = 120;

pub struct Opponent {
    pub command: String,
    /// For each of its moves.
    pub nodes: u64,
    /// `pbrain-fivefold`, which plays the networks against it.
    pub own_program: PathBuf,
}

impl Opponent {
    /// Plays one short pair, so that a mistyped command shows now and not after hours of self-play.
    pub fn check(&self) -> Result<()> {
        let plan =
            Plan { rule: Rule::Freestyle, size: Size::default(), nodes: 1, count: 1, seed: 0, jobs: 1 };
        let mut trial = self.match_plan(&plan, &[]);
        trial.engines[1].nodes = Some(1);
        self.play(&[trial], 1).map(drop)
    }

    /// Each network's score against it from the same openings, or `None` if it refuses the rule.
    pub fn scores(&self, plan: &Plan, networks: [&Path; 2]) -> Result<Option<[f64; 2]>> {
        let plans = networks.map(|network| self.match_plan(plan, &[Path::new("--net"), network]));
        let played = self.play(&plans, plan.jobs);
        match played {
            Err(error) if error.is::<arena::Refusal>() => Ok(None),
            totals => totals.map(|totals| Some([0, 1].map(|at| totals[at].tally.score()))),
        }
    }

    fn play(&self, plans: &[MatchPlan], jobs: usize) -> Result<Vec<Total>> {
        arena::run(plans, &vec![BTreeMap::new(); plans.len()], jobs, |_, _, total, _| {
            ensure!(
                total.forfeits == [0, 0],
                "a game against {:?} was forfeited; `match` shows why",
                self.command
            );
            Ok(())
        })
    }

    fn match_plan(&self, plan: &Plan, own_arguments: &[&Path]) -> MatchPlan {
        let own =
            [&*self.own_program].into_iter().chain(own_arguments.iter().copied()).map(Path::to_string_lossy);
        let engine = |command, nodes| EngineConfig { command, nodes: Some(nodes), ..EngineConfig::default() };
        MatchPlan {
            engines: [engine(shell_words::join(own), plan.nodes), engine(self.command.clone(), self.nodes)],
            rule: plan.rule,
            size: plan.size,
            conditions: Conditions {
                grace: Duration::from_secs(1),
                draw_at: DRAW_AT,
                adjudication: Adjudication::default(),
                host: Host { log: None, is_interrupted: Arc::default() },
            },
            openings: Arc::default(),
            opening_rule: None,
            pairs: plan.count,
            seed: plan.seed,
            sprt: None,
        }
    }
}
