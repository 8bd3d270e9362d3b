//! An opening in progress.

use super::rule::{AFTER_ADD_TWO, AFTER_OFFER_TEN, Table};
use super::{Choice, OpeningError, OpeningRule, Step, mirror_images};
use crate::{Color, Game, Point, Rule, Size, format_moves};

/// A player, whichever colour the swaps leave them with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Seat {
    /// Lays the first stone, as Black.
    First,
    /// Begins as White.
    Second,
}

/// The state of an opening: the stones, who holds which colour, and the step that is due.
///
/// The [module](super) has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Opening {
    rule: OpeningRule,
    game: Game,
    /// From the step that is due.
    steps: Table,
    choices: Vec<Choice>,
    offers: Vec<Point>,
}

impl Opening {
    /// An empty board, with the first step due.
    ///
    /// # Errors
    /// If the opening rule counts from the centre, and a side of the board is shorter than 9.
    pub fn new(opening_rule: OpeningRule, rule: Rule, size: Size) -> Result<Self, OpeningError> {
        if size.width().min(size.height()) < opening_rule.least_side() {
            return Err(OpeningError::BoardTooSmall(opening_rule));
        }
        Ok(Self::at(opening_rule, Game::new(rule, size), opening_rule.table()))
    }

    /// Swap2 as the protocols give it: 0, 3 or 5 stones, in no known order.
    pub fn swap2_from(game: Game) -> Option<Self> {
        let steps = match game.stones().count() {
            0 => OpeningRule::Swap2.table(),
            3 => &OpeningRule::Swap2.table()[3..],
            5 => &AFTER_ADD_TWO[2..],
            _ => return None,
        };
        Some(Self::at(OpeningRule::Swap2, game, steps))
    }

    fn at(rule: OpeningRule, game: Game, steps: Table) -> Self {
        Self { rule, game, steps, choices: Vec::new(), offers: Vec::new() }
    }

    /// The opening rule in force.
    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    /// The stones so far, less any offers. Once no step is due, play goes on from here.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What is due, and the colour whose holder must do it. `None` once the opening is over.
    pub fn step(&self) -> Option<(Color, Step)> {
        self.steps.first().copied()
    }

    /// Who holds `color` now.
    pub fn seat_of(&self, color: Color) -> Seat {
        let swaps = self.choices.iter().filter(|&&choice| choice == Choice::Swap).count();
        [Seat::First, Seat::Second][(color.index() + swaps) % 2]
    }

    /// Every choice made, oldest first.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// The fifth moves offered so far, the one kept included.
    pub fn offers(&self) -> &[Point] {
        &self.offers
    }

    /// How many fifth moves Black must offer in all, once that is settled.
    pub fn offer_count(&self) -> Option<usize> {
        let declared = self.choices.iter().find_map(|choice| match choice {
            Choice::Declare(count) => Some(*count),
            _ => None,
        });
        declared.or((self.rule == OpeningRule::Rif).then(|| self.most_offers()))
    }

    /// The most offers that the rule allows.
    pub fn most_offers(&self) -> usize {
        self.rule.most_offers(self.game.size())
    }

    /// Every choice that [`Opening::choose`] would accept.
    pub fn legal_choices(&self) -> Vec<Choice> {
        let words = [Choice::Swap, Choice::Stay, Choice::AddTwo].into_iter();
        let numbers = (1..=self.most_offers()).map(Choice::Declare);
        let points = self.game.size().points().map(Choice::Point);
        let all = words.chain(numbers).chain(points);
        all.filter(|&choice| self.is_due(choice) && self.check_point(choice).is_ok()).collect()
    }

    /// Takes the step that is due.
    ///
    /// # Errors
    /// If the rule does not allow `choice` now. The opening is then unchanged.
    pub fn choose(&mut self, choice: Choice) -> Result<(), OpeningError> {
        let (_, step) = self.step().ok_or(OpeningError::Over)?;
        if !self.is_due(choice) {
            return Err(OpeningError::NotDue(choice, self.prompt().unwrap_or_default()));
        }
        self.check_point(choice)?;
        match (step, choice) {
            (Step::Offer, Choice::Point(point)) => self.offers.push(point),
            (_, Choice::Point(point)) => self.game.play(point)?,
            _ => {}
        }
        self.choices.push(choice);
        self.steps = match (step, choice) {
            (Step::SwapOrAddTwo, Choice::AddTwo) => AFTER_ADD_TWO,
            (Step::SwapOrOfferTen, Choice::Declare(_)) => AFTER_OFFER_TEN,
            (Step::Offer, _) if Some(self.offers.len()) < self.offer_count() => self.steps,
            _ => &self.steps[1..],
        };
        Ok(())
    }

    pub(crate) fn before_last_choice(&self) -> Option<Self> {
        let mut earlier = Self::new(self.rule, self.game.rule(), self.game.size()).ok()?;
        self.choices.split_last()?.1.iter().try_for_each(|&choice| earlier.choose(choice)).ok()?;
        Some(earlier)
    }

    /// The step that is due in words, such as "White may swap or stay".
    pub fn prompt(&self) -> Option<String> {
        let (color, step) = self.step()?;
        let task = match step {
            Step::Place(area) => format!("places move {} {area}", self.game.stones().count() + 1),
            Step::Swap => "may swap or stay".to_owned(),
            Step::SwapOrAddTwo => "may swap, stay, or add two stones".to_owned(),
            Step::SwapOrOfferTen => "may swap, stay, or declare 10 offers".to_owned(),
            Step::Declare => format!("declares from 1 to {} offers", self.most_offers()),
            Step::Offer => format!("offers fifth move {} of {}", self.offers.len() + 1, self.offer_count()?),
            Step::Keep => format!("keeps one of {}", format_moves(&self.offers, " ")),
        };
        Some(format!("{color} {task}"))
    }

    /// How many stones the player whose turn it is lays in a row.
    pub fn stones_due(&self) -> usize {
        let is_own_stone = |row: &&(Color, Step)| matches!(row.1, Step::Place(_)) && row.0 == self.steps[0].0;
        self.steps.iter().take_while(is_own_stone).count()
    }

    fn is_due(&self, choice: Choice) -> bool {
        let Some((_, step)) = self.step() else { return false };
        match (step, choice) {
            (Step::Place(_) | Step::Offer, Choice::Point(_))
            | (Step::Swap | Step::SwapOrAddTwo | Step::SwapOrOfferTen, Choice::Swap | Choice::Stay)
            | (Step::SwapOrAddTwo, Choice::AddTwo) => true,
            (Step::SwapOrOfferTen, Choice::Declare(count)) => count == self.most_offers(),
            (Step::Declare, Choice::Declare(count)) => (1..=self.most_offers()).contains(&count),
            (Step::Keep, Choice::Point(point)) => self.offers.contains(&point),
            _ => false,
        }
    }

    /// Five stones are too few for a foul or a win, so only the place matters.
    fn check_point(&self, choice: Choice) -> Result<(), OpeningError> {
        let (Some((_, step)), Choice::Point(point)) = (self.step(), choice) else { return Ok(()) };
        self.game.board().clone().place(point, self.game.to_move())?;
        match step {
            Step::Place(area) if !area.contains(point, self.game.size()) => {
                Err(OpeningError::NotInArea(point, area))
            }
            Step::Offer if self.offers.contains(&point) => Err(OpeningError::OfferedTwice(point)),
            Step::Offer => {
                let twin = mirror_images(&self.game, point).into_iter().find(|at| self.offers.contains(at));
                twin.map_or(Ok(()), |offer| Err(OpeningError::MirroredOffer(point, offer)))
            }
            _ => Ok(()),
        }
    }
}
