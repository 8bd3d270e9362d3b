//! The match runner: pairs of games on several threads, until the last or an SPRT's verdict.

use std::ops::ControlFlow;

use anyhow::{Context, Result};

use super::openings::{self, Balance};
use super::process::EngineProcess;
use super::referee::{self, Conditions, EngineConfig, PlayedGame};
use super::stats::{Sprt, Tally};
use super::workers;
use crate::game::{Color, Game, Rule, Size};

pub struct MatchPlan {
    pub engines: [EngineConfig; 2],
    pub rule: Rule,
    pub size: Size,
    pub conditions: Conditions,
    /// Taken in turn, from one that the seed picks. If there are none, the seed generates them.
    pub openings: Vec<Game>,
    pub pairs: u64,
    pub seed: u64,
    pub jobs: usize,
    pub sprt: Option<Sprt>,
}

/// Two games from one opening: the first engine has Black, then White.
pub struct Pair {
    pub index: u64,
    pub games: [PlayedGame; 2],
}

impl Pair {
    /// The first engine's half points in each game.
    pub fn half_points(&self) -> [usize; 2] {
        Color::BOTH.map(|color| {
            self.games[color.index()].winner.map_or(1, |winner| 2 * usize::from(winner == color))
        })
    }

    /// The number in the match, from 1, of the game in which the first engine played `first`.
    pub fn game_number(&self, first: Color) -> u64 {
        2 * self.index + first.index() as u64 + 1
    }
}

/// Plays the match, showing each pair to `report` as it ends.
pub fn run(plan: &MatchPlan, mut report: impl FnMut(&Pair) -> Result<()>) -> Result<Tally> {
    for engine in &plan.engines {
        // A mistyped command is the user's error, not a forfeit.
        EngineProcess::launch(&engine.command)
            .with_context(|| format!("cannot start {:?}", engine.command))?;
    }
    let new_worker = || {
        let mut processes = [None, None];
        move |&index: &u64| {
            let opening = plan.opening(index)?;
            let games = Color::BOTH
                .map(|first| referee::play(&plan.engines, &mut processes, first, &opening, &plan.conditions));
            Ok(Pair { index, games })
        }
    };
    let mut tally = Tally::default();
    workers::run(&(0..plan.pairs).collect::<Vec<_>>(), plan.jobs, new_worker, |pair, bar| {
        tally.add(pair.half_points());
        bar.suspend(|| report(&pair))?;
        bar.set_message(tally.to_string());
        let is_decided = plan.sprt.is_some_and(|sprt| sprt.verdict(&tally).is_some());
        Ok(if is_decided { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    Ok(tally)
}

impl MatchPlan {
    fn opening(&self, index: u64) -> Result<Game> {
        if self.openings.is_empty() {
            return openings::seeded(self.rule, self.size, Balance::FOR_MATCHES, self.seed, index);
        }
        // Shards with consecutive seeds take consecutive stretches of the list.
        let place = u128::from(self.seed) * u128::from(self.pairs) + u128::from(index);
        Ok(self.openings[(place % self.openings.len() as u128) as usize].clone())
    }
}
