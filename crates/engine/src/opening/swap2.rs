//! The Swap2 opening: one player sets three stones, and the other picks a colour or adds two and lets
//! the first pick. Plain Swap is the same without the two stones.

use super::balance::Balanced;
use super::{Advice, left_to_swap, opposite};
use crate::{AnalysisOptions, Engine, Guide, Limits, Observer};
use fivefold_core::search::Score;
use fivefold_rules::opening::{Choice, Opening, OpeningError, Step};
use fivefold_rules::{Color, Game, GameError, Point};

/// Choosing a colour gains nothing within this of level, and then two more stones are worth a try.
const BALANCED: u32 = 25;

/// An [`Advice`] in the terms of the protocols.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Swap2Choice {
    /// Take Black.
    TakeBlack,
    /// Take White, and play this.
    TakeWhite(Point),
    /// Add these stones, and let the opponent choose.
    Offer(Vec<Point>),
}

/// Why Swap2 has no choice.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages say it")]
pub enum Swap2Error {
    #[error("Swap2 has 0, 3 or 5 stones, not {0}")]
    StoneCount(usize),
    #[error("no room for three stones")]
    NoRoom,
    #[error(transparent)]
    Opening(#[from] OpeningError),
}

impl Engine {
    /// The choice in a game of 0, 3 or 5 stones.
    pub fn swap2(
        &mut self,
        game: &Game,
        limits: &Limits,
        guide: &dyn Guide,
        observer: &mut dyn Observer,
    ) -> Result<Swap2Choice, Swap2Error> {
        let opening =
            Opening::swap2_from(game.clone()).ok_or(Swap2Error::StoneCount(game.stones().count()))?;
        let advice = self.advise_guided(&opening, limits, guide, observer)?;
        let stones: Vec<_> = advice.choices.iter().filter_map(|choice| choice.point()).collect();
        let holds_white = opening.step().is_some_and(|(color, _)| color == Color::White);
        match advice.next_move {
            None if stones.len() < 2 => Err(Swap2Error::NoRoom),
            None => Ok(Swap2Choice::Offer(stones)),
            Some(point) if holds_white == (advice.choices == [Choice::Stay]) => {
                Ok(Swap2Choice::TakeWhite(point))
            }
            Some(_) => Ok(Swap2Choice::TakeBlack),
        }
    }

    pub(super) fn advise_on_swap2(
        &mut self,
        opening: &Opening,
        limits: &Limits,
        guide: &dyn Guide,
        observer: &mut dyn Observer,
    ) -> Result<Option<Advice>, GameError> {
        let game = opening.game();
        let Some((color, step)) = opening.step() else { return Ok(None) };
        if let Step::Place(_) = step {
            let balanced = self.balance(game, opening.stones_due(), 0, limits, guide, observer);
            return Ok(balanced.map(|balanced| lay(None, &balanced)));
        }
        let may_add = step == Step::SwapOrAddTwo;
        let first_limits = if may_add { limits.two_thirds() } else { limits.clone() }.for_analysis();
        let found = self
            .analyze_guided(game, &first_limits, &AnalysisOptions::new(), &guide.guidance(game), observer)?
            .chosen();
        let [white, black] =
            if color == Color::White { [Choice::Stay, Choice::Swap] } else { [Choice::Swap, Choice::Stay] };
        let pick = Advice::best_of(vec![(white, found.score), (black, opposite(found.score))]);
        if let Score::Estimate(value) = found.score
            && may_add
            && value.unsigned_abs() <= BALANCED
            && let Some(offer) = self.balance(game, 2, 0, limits, guide, observer)
            && offer.distance <= BALANCED - value.unsigned_abs()
        {
            return Ok(Some(lay(Some(Choice::AddTwo), &offer)));
        }
        Ok(pick.map(|advice| Advice { next_move: Some(found.best), ..advice }))
    }
}

fn lay(first: Option<Choice>, balanced: &Balanced) -> Advice {
    let choices = first.into_iter().chain(balanced.stones.iter().copied().map(Choice::Point));
    // Stones that no search has seen have the greatest distance, and no score.
    let score = Score::Estimate(balanced.distance.try_into().unwrap_or(0));
    Advice::new(choices.collect(), left_to_swap(score))
}
