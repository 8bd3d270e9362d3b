//! A game in progress between two players.

use crate::opening::{Choice, Opening, OpeningError, Seat};
use crate::{Color, Game};

/// A [`Game`] with what happens around the board: an opening rule's steps, who holds which colour, and resignation.
///
/// ```
/// use fivefold::opening::{Opening, OpeningRule, Seat};
/// use fivefold::{AnalysisOptions, Color, Engine, Limits, LiveGame, Rule, Size};
///
/// let mut live = LiveGame::from(Opening::new(OpeningRule::Swap1, Rule::Freestyle, Size::default())?);
/// live.choose("h8".parse()?)?;
/// let limits = Limits::new().nodes(10_000);
/// let decision = Engine::new().decide(&live, &limits, &AnalysisOptions::new(), &(), &mut || false)?;
/// decision.choices().into_iter().try_for_each(|choice| live.choose(choice))?;
/// assert_eq!(live.seat_of(Color::Black), Seat::Second, "the centre is worth a swap");
/// assert!(live.undo() && live.seat_of(Color::Black) == Seat::First);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LiveGame {
    game: Game,
    opening: Option<Opening>,
    resigned: Option<Color>,
}

impl From<Game> for LiveGame {
    fn from(game: Game) -> Self {
        Self { game, opening: None, resigned: None }
    }
}

impl From<Opening> for LiveGame {
    fn from(opening: Opening) -> Self {
        Self { game: opening.game().clone(), opening: Some(opening), resigned: None }
    }
}

impl LiveGame {
    /// `None` unless `game` is in `opening`, or came from it.
    pub fn with_opening(game: Game, opening: Opening) -> Option<Self> {
        let laid = opening.game();
        let is_passed = opening.step().is_none()
            && game.start() == laid.start()
            && game.history().starts_with(laid.history());
        (is_passed || game == *laid).then_some(Self { game, opening: Some(opening), resigned: None })
    }

    /// The stones, less any offers.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// It stays after its last step.
    pub fn opening(&self) -> Option<&Opening> {
        self.opening.as_ref()
    }

    /// The opening, while a step is due.
    pub fn current_opening(&self) -> Option<&Opening> {
        self.opening().filter(|opening| opening.step().is_some())
    }

    /// The colour whose holder must act. In an opening that is not always the colour of the next stone.
    pub fn actor(&self) -> Color {
        self.opening().and_then(Opening::step).map_or(self.game.to_move(), |(color, _)| color)
    }

    /// Who holds `color` now.
    pub fn seat_of(&self, color: Color) -> Seat {
        self.opening().map_or([Seat::First, Seat::Second][color.index()], |opening| opening.seat_of(color))
    }

    /// Takes the step that is due, or after the opening plays a point.
    pub fn choose(&mut self, choice: Choice) -> Result<(), OpeningError> {
        match (self.opening.as_mut().filter(|opening| opening.step().is_some()), choice) {
            _ if self.resigned.is_some() => return Err(OpeningError::Resigned),
            (Some(opening), _) => {
                opening.choose(choice)?;
                self.game = opening.game().clone();
            }
            (None, Choice::Point(point)) => self.game.play(point)?,
            (None, _) => return Err(OpeningError::Over),
        }
        Ok(())
    }

    /// Ends a game that goes on.
    pub fn resign(&mut self, loser: Color) {
        self.resigned = self.resigned.or((!self.is_over()).then_some(loser));
    }

    /// Who has resigned.
    pub fn resigned(&self) -> Option<Color> {
        self.resigned
    }

    /// By the rules, or by resignation.
    pub fn is_over(&self) -> bool {
        self.resigned.is_some() || self.game.outcome().is_some()
    }

    /// `None` for a draw, and for a game that goes on.
    pub fn winner(&self) -> Option<Color> {
        self.resigned.map(|loser| !loser).or_else(|| self.game.outcome()?.winner())
    }

    /// Takes back a resignation, a stone or a choice. False if there is none.
    pub fn undo(&mut self) -> bool {
        let laid = self.opening().map_or(0, |opening| opening.game().moves().len());
        if self.resigned.take().is_some() || (self.game.moves().len() > laid && self.game.undo().is_some()) {
            return true;
        }
        self.opening().and_then(Opening::before_last_choice).map(|earlier| *self = earlier.into()).is_some()
    }

    /// A new game on the same board, under the same rules.
    #[must_use]
    pub fn restarted(&self) -> Self {
        let (rule, size) = (self.game.rule(), self.game.size());
        let opening = self.opening().and_then(|opening| Opening::new(opening.rule(), rule, size).ok());
        opening.map_or_else(|| Game::new(rule, size).into(), Self::from)
    }
}

#[test]
fn undo_returns_through_every_state() {
    use crate::opening::{OpeningRule, testing::start};

    let rng = &mut fastrand::Rng::with_seed(1);
    for rule in OpeningRule::ALL.repeat(5) {
        let mut live = LiveGame::from(start(rule));
        let mut states = Vec::new();
        while live.game().moves().len() < 8 {
            states.push(live.clone());
            let points = || live.game().board().empty_points().map(Choice::Point).collect();
            live.choose(
                rng.choice(live.current_opening().map_or_else(points, Opening::legal_choices)).unwrap(),
            )
            .unwrap();
        }
        states.push(live.clone());
        live.resign(Color::White);
        assert_eq!(
            (live.winner(), live.choose(Choice::Swap)),
            (Some(Color::Black), Err(OpeningError::Resigned))
        );
        assert_eq!(live.restarted(), states[0]);
        while live.undo() {
            assert_eq!(states.pop(), Some(live.clone()));
        }
        assert!(states.is_empty());
    }
}
