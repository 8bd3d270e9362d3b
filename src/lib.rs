//! A Gomoku and Renju engine.
//!
//! A [`Game`] knows the rules, and an [`Engine`] chooses its moves within [`Limits`].
//!
//! ```
//! use fivefold::{Color, Engine, Game, Limits, Rule, Score, Size};
//!
//! let mut game = Game::new(Rule::Renju, Size::new(15, 15)?);
//! for point in ["h8", "a1", "i8", "a15", "j8", "o1"] {
//!     game.play(point.parse()?)?;
//! }
//!
//! let mut engine = Engine::new();
//! let limits = Limits::new().nodes(10_000);
//! assert_eq!(engine.think(&game, &limits)?.score, Score::Win(3));
//!
//! while game.outcome().is_none() {
//!     game.play(engine.think(&game, &limits)?.best)?;
//! }
//! assert_eq!(game.outcome().and_then(|outcome| outcome.winner()), Some(Color::Black));
//! # Ok::<(), fivefold::GameError>(())
//! ```

// Each module uses only those above it.
mod clock;
mod crc32;

mod game;

pub mod record;

mod proof;

mod threat;

mod simd;

mod eval;

mod solve;

mod search;

mod engine;

mod protocol;

mod files;

mod arena;

mod lab;

mod cli;

#[doc(hidden)]
pub use cli::{brain_main, tool_main};
pub use engine::{
    Analysis, AnalysisOptions, Engine, Limits, Observer, Remark, Review, ReviewedMove, Score, Solution,
    SolveOptions, Variation, Verdict,
};
pub use game::{
    Color, Foul, Game, GameError, Move, Outcome, Point, PositionKey, Rule, Size, Symmetry, parse_moves,
};
pub use proof::{Proof, VerifyError};
#[cfg(fuzzing)]
#[doc(hidden)]
pub use {protocol::fuzz::check_session, record::fuzz::check_records};
