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
//!
//! | To | Use |
//! |---|---|
//! | See several lines | [`Engine::analyze`] |
//! | Watch a search, or stop it | [`Engine::analyze_with`] and [`Observer`] |
//! | Play at a person's level | [`Engine::set_level`] |
//! | Find a forced win, and check it | [`Engine::solve`] and [`Proof::verify`] |
//! | List the wins or the defences, or find the quickest win | [`Engine::winning_moves`], [`Engine::defences`] and [`Engine::shortest_win`] |
//! | Find a game's mistakes | [`Engine::review`] |
//! | Open under a tournament's rule | [`opening`] and [`Engine::advise`] |
//! | Read and write game files | [`record`] |
//! | Know a position in any orientation | [`Symmetry`] and [`PositionKey`] |
//!
//! # Features
//!
//! The default feature, `cli`, builds the two programs. With `default-features = false` the API is the same,
//! there are few dependencies, and the crate builds for `wasm32-unknown-unknown`, where it searches on one thread.

// The programs use more of the core than the library alone does.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module uses only those above it.
mod clock;

mod crc32;

mod memory;

mod game;

pub mod record;

mod proof;

mod threat;

mod simd;

mod eval;

mod solve;

mod search;

mod engine;

#[cfg(feature = "web")]
mod bench;

#[cfg(feature = "cli")]
mod files;

#[cfg(feature = "cli")]
mod book;

#[cfg(feature = "web")]
mod report;

#[cfg(feature = "cli")]
mod protocol;

#[cfg(feature = "cli")]
mod tui;

#[cfg(feature = "web")]
mod web;

#[cfg(feature = "cli")]
mod arena;

#[cfg(feature = "cli")]
mod lab;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::{brain_main, tool_main};
pub use engine::{
    Advice, Analysis, AnalysisOptions, Defences, Engine, Limits, MoveList, Observer, Optimality, Remark,
    Review, ReviewedMove, Score, ShortestWin, Solution, SolveOptions, Variation, Verdict,
};
pub use game::opening;
pub use game::{
    Color, Foul, Game, GameError, Move, Outcome, Point, PositionKey, Rule, Size, Symmetry, parse_moves,
};
pub use proof::{Proof, VerifyError};
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use {book::fuzz::check_book, protocol::fuzz::check_session, record::fuzz::check_records};
