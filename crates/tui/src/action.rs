//! What a player can ask for, by click, key or word.

use std::path::PathBuf;

use fivefold_rules::opening::Choice;
use fivefold_rules::{Color, Point};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Place(Point),
    /// A step of an opening that is not a point.
    Choose(Choice),
    New,
    Undo,
    Redo,
    Resign,
    Hint,
    Weights,
    Numbers,
    Bar,
    /// Between human and engine.
    Switch(Color),
    Stronger,
    Weaker,
    Pause,
    Save(Option<PathBuf>),
    Quit,
}

/// A button, its key, and the word that does the same when typed.
pub struct Control {
    pub key: char,
    pub word: &'static str,
    pub action: Action,
}

/// Keys are capitals, because small letters begin a typed move.
pub const CONTROLS: [Control; 15] = [
    Control { key: 'N', word: "new", action: Action::New },
    Control { key: 'R', word: "resign", action: Action::Resign },
    Control { key: 'U', word: "undo", action: Action::Undo },
    Control { key: 'Y', word: "redo", action: Action::Redo },
    Control { key: 'H', word: "hint", action: Action::Hint },
    Control { key: 'T', word: "weights", action: Action::Weights },
    Control { key: 'M', word: "numbers", action: Action::Numbers },
    Control { key: 'E', word: "bar", action: Action::Bar },
    Control { key: 'B', word: "black", action: Action::Switch(Color::Black) },
    Control { key: 'W', word: "white", action: Action::Switch(Color::White) },
    Control { key: '-', word: "weaker", action: Action::Weaker },
    Control { key: '+', word: "stronger", action: Action::Stronger },
    Control { key: 'P', word: "pause", action: Action::Pause },
    Control { key: 'S', word: "save", action: Action::Save(None) },
    Control { key: 'Q', word: "quit", action: Action::Quit },
];

impl Action {
    pub fn parse(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Some((_, name)) = text.split_once(' ').filter(|(word, _)| word.eq_ignore_ascii_case("save")) {
            return Ok(Self::Save(Some(name.trim().into())));
        }
        if let Some(choice) = text.parse::<Choice>().ok().filter(|choice| choice.point().is_none()) {
            return Ok(Self::Choose(choice));
        }
        let control = CONTROLS.into_iter().find(|control| control.word.eq_ignore_ascii_case(text));
        control
            .map_or_else(|| text.parse().map(Self::Place), |control| Ok(control.action))
            .map_err(|error| format!("{error}, nor undo, redo, resign, new, hint, save or quit"))
    }
}
