//! The engine's turn in a game in progress.

use crate::{Advice, Analysis, AnalysisOptions, Engine, Guide, Limits, Observer};
use fivefold_rules::LiveGame;
use fivefold_rules::opening::{Choice, OpeningError};

/// The result of [`Engine::decide`].
#[derive(Clone, Debug)]
pub enum Decision {
    /// An ordinary move.
    Move(Analysis),
    /// A step of the opening rule.
    Step(Advice),
}

impl Decision {
    /// What to give to [`LiveGame::choose`], in order.
    pub fn choices(&self) -> Vec<Choice> {
        match self {
            Self::Move(analysis) => vec![analysis.best.into()],
            Self::Step(advice) => advice.choices.clone(),
        }
    }
}

impl Engine {
    /// Does whatever is due in `live`, with the help of `guide`. [`LiveGame`] has an example.
    pub fn decide(
        &mut self,
        live: &LiveGame,
        limits: &Limits,
        options: &AnalysisOptions,
        guide: &dyn Guide,
        observer: &mut dyn Observer,
    ) -> Result<Decision, OpeningError> {
        if let Some(opening) = live.current_opening() {
            return self.advise_guided(opening, limits, guide, observer).map(Decision::Step);
        }
        let game = live.game();
        Ok(Decision::Move(
            self.analyze_guided(game, limits, options, &guide.guidance(game), observer)?.chosen(),
        ))
    }
}
