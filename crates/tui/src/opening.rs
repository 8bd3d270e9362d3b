//! The session while an opening rule leads the game.

use anyhow::Result;

use super::session::Session;
use fivefold_engine::Advice;
use fivefold_report::opening::words;
use fivefold_rules::opening::{Choice, Opening, Step};
use fivefold_rules::{Point, format_moves};

impl Session {
    /// Those that have not been settled yet.
    pub fn offers(&self) -> &[Point] {
        self.live.current_opening().map_or(&[], Opening::offers)
    }

    /// The step that is due, and how a person takes it.
    pub fn prompt(&self) -> Option<String> {
        let opening = self.live.current_opening().filter(|_| self.result().is_none())?;
        let help = match opening.step()?.1 {
            _ if self.is_engines_turn() => String::new(),
            Step::Swap => ": type swap or stay".to_owned(),
            Step::SwapOrAddTwo => ": type swap, stay or add".to_owned(),
            Step::SwapOrOfferTen => ": type swap, stay or 10".to_owned(),
            Step::Declare => ": type the number".to_owned(),
            Step::Offer if !opening.offers().is_empty() => {
                format!(", after {}", format_moves(opening.offers(), " "))
            }
            Step::Place(_) | Step::Offer | Step::Keep => String::new(),
        };
        Some(opening.prompt()? + &help)
    }

    /// The engine's own step.
    pub(super) fn follow(&mut self, advice: &Advice) -> Result<()> {
        let color = self.live.actor();
        advice.choices.iter().try_for_each(|&choice| self.choose(choice))?;
        let news = match advice.choices.last() {
            Some(Choice::Swap) => format!("The engine swaps, and is {}", !color),
            Some(Choice::Stay) => format!("The engine stays {color}"),
            Some(Choice::Declare(count)) => format!("The engine declares {count}"),
            _ => return Ok(()),
        };
        self.message = if self.message.is_empty() { news } else { format!("{}. {news}", self.message) };
        Ok(())
    }

    pub(super) fn show_advice(&mut self, advice: &Advice) {
        self.hint = advice.choices.first().and_then(|choice| choice.point());
        self.message = format!("Hint: {}", words(&advice.choices));
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::super::{JobRunner, Player, line_mode};
    use super::*;
    use crate::action::Action;
    use fivefold_rules::opening::OpeningRule;
    use fivefold_rules::opening::testing::start;

    fn session(rule: OpeningRule, players: [Player; 2]) -> Session {
        Session::new(start(rule).into(), players, 3)
    }

    /// All that is printed but the boards.
    fn dialogue(session: Session, typed: &str) -> Vec<String> {
        let mut out = Vec::new();
        let runner = JobRunner::new(Duration::from_millis(20), Some(1));
        line_mode::run(session, runner, typed.replace(' ', "\n").as_bytes(), &mut out).unwrap();
        let text = String::from_utf8(out).unwrap();
        text.lines().filter(|line| line.starts_with(char::is_alphabetic)).map(str::to_owned).collect()
    }

    #[test]
    fn people_are_led_through_an_opening() {
        let typed = "h8 h9 h10 g9 swap g9 2 stay i8 i10 i9 i8 swap";
        let expected = [
            "Black places move 1 on the centre",
            "Black places move 2 within the central 3x3",
            "Black places move 3 within the central 5x5",
            "White may swap or stay: type swap or stay",
            "g9 is not possible now: White may swap or stay",
            "White places move 4 anywhere",
            "White declares from 1 to 8 offers: type the number",
            "Black may swap or stay: type swap or stay",
            "Black offers fifth move 1 of 2",
            "Black offers fifth move 2 of 2, after i8",
            "i10 mirrors the offer i8",
            "White keeps one of i8 i9",
            "Black played i8; White to move",
            "the opening is over",
        ];
        assert_eq!(dialogue(session(OpeningRule::Soosorv8, [Player::Human; 2]), typed), expected);
    }

    #[test]
    fn the_engine_takes_the_colour_that_it_swaps_to() {
        let lines = dialogue(session(OpeningRule::Swap1, [Player::Human, Player::Engine]), "h8 undo a1");
        assert_eq!(lines[2..4], ["The engine swaps, and is Black", "Black played h8; White to move"]);
        assert_eq!(lines[4], lines[0]);
        assert!(lines[6] == "The engine stays White" && lines[8].starts_with("White played"), "{lines:?}");
    }

    #[test]
    fn undo_and_new_give_the_colours_back() {
        let players = [Player::Engine, Player::Human];
        let mut session = session(OpeningRule::Swap1, players);
        let swap = |session: &mut Session| {
            session.act(Action::Choose(Choice::Swap));
            assert_eq!(session.players(), [Player::Human, Player::Engine]);
        };
        session.choose("h8".parse().unwrap()).unwrap();
        swap(&mut session);
        session.act(Action::Undo);
        assert_eq!((session.players(), session.game().moves().len()), (players, 1));
        swap(&mut session);
        session.act(Action::New);
        assert_eq!((session.players(), session.live), (players, start(OpeningRule::Swap1).into()));
    }
}
