//! What differs between the server and the browser.

use std::panic::RefUnwindSafe;

use serde_json::Value;

use super::message;
use crate::engine::{Analysis, AnalysisOptions, Engine, Limits, Observer};
use crate::game::{Game, GameError};

/// The page, as one search sees it.
pub trait Listener: Send + Sync + RefUnwindSafe {
    fn report(&self, line: &[u8]);

    fn should_stop(&self) -> bool;
}

/// What a command line can bring. The defaults are for none.
pub trait Extras {
    /// The reply that opens the first game.
    fn input(&self) -> Vec<u8> {
        message::result(())
    }

    /// What the database says of the position.
    fn known(&self, _game: &Game) -> Option<Value> {
        None
    }

    /// A move for a game, which the database may choose.
    fn choose(
        &self,
        engine: &mut Engine,
        game: &Game,
        limits: &Limits,
        options: AnalysisOptions,
        observer: &mut dyn Observer,
    ) -> Result<Analysis, GameError> {
        engine.analyze_with(game, limits, &options, observer)
    }
}

impl Extras for () {}
