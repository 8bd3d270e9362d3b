//! Paired matches between any two Gomocup engines.

mod brain;
mod duel;
pub mod openings;
pub mod stats;
pub mod workers;

use std::ops::ControlFlow;

use anyhow::{Context, Result};

use crate::game::{Color, Game, Rule, Size};
use brain::Brain;
pub use duel::{Conditions, Entrant, Played};
use openings::Balance;
use stats::{Sprt, Tally};

pub struct Plan {
    pub entrants: [Entrant; 2],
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

/// Two games from one opening: the first entrant has Black, then White.
pub struct Pair {
    pub index: u64,
    pub games: [Played; 2],
}

impl Pair {
    /// The first entrant's half points in each game.
    pub fn half_points(&self) -> [usize; 2] {
        Color::BOTH.map(|color| {
            self.games[color.index()].winner.map_or(1, |winner| 2 * usize::from(winner == color))
        })
    }
}

/// Plays the match, showing each pair to `report` as it ends.
pub fn run(plan: &Plan, mut report: impl FnMut(&Pair) -> Result<()>) -> Result<Tally> {
    for entrant in &plan.entrants {
        // A mistyped command is the user's error, not a forfeit.
        Brain::launch(&entrant.command).with_context(|| format!("cannot start {:?}", entrant.command))?;
    }
    let new_worker = || {
        let mut brains = [None, None];
        move |&index: &u64| {
            let opening = plan.opening(index)?;
            let games = Color::BOTH
                .map(|first| duel::play(&plan.entrants, &mut brains, first, &opening, &plan.conditions));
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

impl Plan {
    fn opening(&self, index: u64) -> Result<Game> {
        if self.openings.is_empty() {
            return openings::seeded(self.rule, self.size, Balance::FOR_MATCHES, self.seed, index);
        }
        // Shards with consecutive seeds take consecutive stretches of the list.
        let place = u128::from(self.seed) * u128::from(self.pairs) + u128::from(index);
        Ok(self.openings[(place % self.openings.len() as u128) as usize].clone())
    }
}
