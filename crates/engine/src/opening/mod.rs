//! The engine's choice at each step of an opening rule.
//!
//! Whoever must leave a swap to the opponent gets the worse colour, and so aims at a level position. With n
//! offers, a position is worth its nth best fifth move, since White keeps the worst.

mod balance;
mod effort;
mod renju;
mod swap2;
#[cfg(test)]
mod tests;

use crate::{Engine, Guide, Limits, Observer};
pub use balance::Balanced;
use effort::{Effort, Rated};
use fivefold_core::search::Score;
use fivefold_rules::opening::{Choice, Opening, OpeningError, OpeningRule, Step};
use fivefold_rules::{Color, Point};
pub use swap2::{Swap2Choice, Swap2Error};

/// The result of [`Engine::advise`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// What to do, in order: the step that is due, and those that the same player chooses along with it.
    pub choices: Vec<Choice>,
    /// What the player who makes them can expect.
    pub score: Score,
    /// The options that were weighed to the end, each with its score for that player. May be empty.
    pub options: Vec<(Choice, Score)>,
    /// The next move, if the search for a swap found it.
    pub(crate) next_move: Option<Point>,
}

impl Advice {
    fn new(choices: Vec<Choice>, score: Score) -> Self {
        Self { choices, score, options: Vec::new(), next_move: None }
    }

    /// The best of `options`, or the first of equals.
    fn best_of(mut options: Vec<(Choice, Score)>) -> Option<Self> {
        options.sort_by_key(|option| -option.1.to_raw());
        let (choice, score) = *options.first()?;
        Some(Self { options, ..Self::new(vec![choice], score) })
    }

    /// The first of `rated`, with the others as options if they are single stones.
    fn first_of(rated: &[Rated]) -> Option<Self> {
        let single = rated.iter().filter(|each| each.stones.len() == 1);
        let options = single.map(|each| (each.stones[0].into(), each.score)).collect();
        let best = rated.first()?;
        let choices =
            best.stones.iter().copied().map(Choice::Point).chain(best.declared.map(Choice::Declare));
        Some(Self { options, ..Self::new(choices.collect(), best.score) })
    }
}

impl Engine {
    /// Takes the step that is due in `opening`, for whichever player has it.
    ///
    /// The limits are for the whole step, which takes many small searches and at least a few thousand nodes.
    /// Stones vary from call to call; [`Engine::set_seed`] makes them repeat.
    ///
    /// ```
    /// use fivefold::opening::{Opening, OpeningRule};
    /// use fivefold::{Engine, Limits, Rule, Size};
    ///
    /// let mut opening = Opening::new(OpeningRule::Taraguchi10, Rule::Renju, Size::default())?;
    /// let mut engine = Engine::new();
    /// while opening.step().is_some() {
    ///     let advice = engine.advise(&opening, &Limits::new().nodes(10_000), &mut || false)?;
    ///     advice.choices.into_iter().try_for_each(|choice| opening.choose(choice))?;
    /// }
    /// assert_eq!(opening.game().moves().len(), 5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the opening is over.
    pub fn advise(
        &mut self,
        opening: &Opening,
        limits: &Limits,
        observer: &mut dyn Observer,
    ) -> Result<Advice, OpeningError> {
        self.advise_guided(opening, limits, &(), observer)
    }

    /// Like [`Engine::advise`], but takes the scores that `guide` has, and lays no stone that it has blocked.
    pub fn advise_guided(
        &mut self,
        opening: &Opening,
        limits: &Limits,
        guide: &dyn Guide,
        observer: &mut dyn Observer,
    ) -> Result<Advice, OpeningError> {
        let (color, step) = opening.step().ok_or(OpeningError::Over)?;
        let limits = &limits.clone().started_at(limits.start());
        let advice = match opening.rule() {
            OpeningRule::Swap2 | OpeningRule::Swap => {
                self.advise_on_swap2(opening, limits, guide, observer)?
            }
            _ => self.at_full_strength(|engine| {
                Effort::new(engine, opening.game(), limits, guide, observer).advise(opening, color, step)
            }),
        };
        // As with a move, the referee has the last word.
        let is_legal = |advice: &Advice| {
            let mut trial = opening.clone();
            !advice.choices.is_empty() && advice.choices.iter().all(|&choice| trial.choose(choice).is_ok())
        };
        let any_legal = || Some(Advice::new(vec![*opening.legal_choices().first()?], Score::Estimate(0)));
        debug_assert!(advice.as_ref().is_none_or(is_legal), "{advice:?}");
        advice.filter(is_legal).or_else(any_legal).ok_or(OpeningError::Over)
    }
}

impl Effort<'_> {
    fn advise(&mut self, opening: &Opening, color: Color, step: Step) -> Option<Advice> {
        let game = opening.game();
        let stones = game.moves().len();
        match (opening.rule(), step, stones) {
            (OpeningRule::Swap1, Step::Place(_), _) | (OpeningRule::Taraguchi10, Step::Place(_), 4) => {
                self.level_stone(opening)
            }
            (OpeningRule::Swap1, ..) | (OpeningRule::Taraguchi10, Step::Swap, 5) => {
                let best =
                    self.best_moves(game, &game.board().empty_points().collect::<Vec<_>>(), 1, self.all());
                let score = best.first()?.1;
                swap_or_stay(if game.to_move() == color { score } else { opposite(score) })
            }
            (OpeningRule::Pro | OpeningRule::LongPro, _, 1) => self.pro_second_move(opening),
            (OpeningRule::Pro | OpeningRule::LongPro, ..) => {
                let (point, score) = *self
                    .best_moves(game, &self.unblocked(game, legal_points(opening), 1), 1, self.all())
                    .first()?;
                Some(Advice::new(vec![point.into()], score))
            }
            _ => self.advise_on_renju(opening, step),
        }
    }

    /// One stone before the last swap.
    fn level_stone(&mut self, opening: &Opening) -> Option<Advice> {
        let candidates = self.shuffled(legal_points(opening).into_iter().map(|point| vec![point]).collect());
        let rated = self.narrow(opening, candidates, 1, |effort, after, nodes| {
            Some((left_to_swap(effort.score(after.game(), nodes)?), None))
        });
        Advice::first_of(&rated)
    }

    /// White's stone, against Black's best answer outside the square.
    fn pro_second_move(&mut self, opening: &Opening) -> Option<Advice> {
        let candidates = self.likely_moves(opening).into_iter().map(|point| vec![point]).collect();
        let rated = self.narrow(opening, candidates, 8, |effort, after, nodes| {
            let answers = effort.best_moves(after.game(), &legal_points(after), 1, nodes);
            Some((answers.first()?.1.a_move_earlier(), None))
        });
        Advice::first_of(&rated)
    }
}

fn legal_points(opening: &Opening) -> Vec<Point> {
    opening.legal_choices().into_iter().filter_map(Choice::point).collect()
}

/// The same position's score for the other player.
fn opposite(score: Score) -> Score {
    Score::from_raw(-score.to_raw())
}

/// What a player gets whose opponent picks the colours.
fn left_to_swap(score: Score) -> Score {
    Score::from_raw(-score.to_raw().abs())
}

/// `held` is the score of the colour that the player has now.
fn swap_or_stay(held: Score) -> Option<Advice> {
    Advice::best_of(vec![(Choice::Stay, held), (Choice::Swap, opposite(held))])
}
