//! The Swap2 opening: one player sets three stones, and the other picks a colour or adds two and lets
//! the first pick.

use anyhow::{Context, Result, bail};

use super::{Engine, Limits};
use crate::game::{Game, Point};
use crate::search::{Observer, Query, Score};

/// Choosing a colour gains nothing within this of level, and then two more stones are worth a try.
const LEVEL: u32 = 25;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Swap2Choice {
    TakeBlack,
    /// Take White, and play this.
    TakeWhite(Point),
    /// Add these stones, and let the opponent choose.
    Offer(Vec<Point>),
}

impl Engine {
    /// The choice in a game of 0, 3 or 5 stones.
    pub(crate) fn swap2(
        &mut self,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Swap2Choice> {
        let limits = &limits.clone().starting_now();
        let stones = game.board().stones().count();
        if stones == 0 {
            return Ok(Swap2Choice::Offer(
                self.balance(game, 3, 0, limits, observer).context("no room for three stones")?.stones,
            ));
        } else if stones != 3 && stones != 5 {
            bail!("Swap2 has 0, 3 or 5 stones, not {stones}");
        }
        let first_limits = if stones == 3 { limits.two_thirds() } else { limits.clone() };
        let found = self.examine(game, &first_limits, &Query::default(), observer)?;
        if let Score::Estimate(value) = found.score
            && stones == 3
            && value.unsigned_abs() <= LEVEL
            && let Some(offer) = self.balance(game, 2, 0, limits, observer)
            && offer.miss <= LEVEL - value.unsigned_abs()
        {
            return Ok(Swap2Choice::Offer(offer.stones));
        }
        Ok(if found.score.win_rate() < 0.5 {
            Swap2Choice::TakeBlack
        } else {
            Swap2Choice::TakeWhite(found.best)
        })
    }
}
