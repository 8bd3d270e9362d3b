//! The Swap2 opening: one player sets three stones, and the other picks a colour or adds two and lets
//! the first pick.

use super::{AnalysisOptions, Engine, Limits, Observer};
use crate::game::{Game, GameError, Point};
use crate::search::Score;

/// Choosing a colour gains nothing within this of level, and then two more stones are worth a try.
const BALANCED: u32 = 25;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Swap2Choice {
    TakeBlack,
    /// Take White, and play this.
    TakeWhite(Point),
    /// Add these stones, and let the opponent choose.
    Offer(Vec<Point>),
}

#[derive(Debug, thiserror::Error)]
pub enum Swap2Error {
    #[error("Swap2 has 0, 3 or 5 stones, not {0}")]
    StoneCount(usize),
    #[error("no room for three stones")]
    NoRoom,
    #[error(transparent)]
    Game(#[from] GameError),
}

impl Engine {
    /// The choice in a game of 0, 3 or 5 stones.
    pub(crate) fn swap2(
        &mut self,
        game: &Game,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Swap2Choice, Swap2Error> {
        let limits = &limits.clone().started_at(limits.start());
        let stones = game.stones().count();
        if stones == 0 {
            let opening = self.balance(game, 3, 0, limits, observer).ok_or(Swap2Error::NoRoom)?;
            return Ok(Swap2Choice::Offer(opening.stones));
        } else if stones != 3 && stones != 5 {
            return Err(Swap2Error::StoneCount(stones));
        }
        let first_limits = if stones == 3 { limits.two_thirds() } else { limits.clone() };
        let found = self.analyze_with(game, &first_limits, &AnalysisOptions::new(), observer)?;
        if let Score::Estimate(value) = found.score
            && stones == 3
            && value.unsigned_abs() <= BALANCED
            && let Some(offer) = self.balance(game, 2, 0, limits, observer)
            && offer.distance <= BALANCED - value.unsigned_abs()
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
