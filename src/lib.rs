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
//! | Watch a search, a solver or a review, or stop it | [`Observer`], with [`Engine::analyze_with`], [`Engine::solve_with`] or [`Engine::review_with`] |
//! | See the network's raw policy and value | [`Engine::predict`] |
//! | Play at a person's level | [`Engine::set_level`] |
//! | Find a forced win, and check it | [`Engine::solve`] and [`Proof::verify`] |
//! | List the wins or the defences, or find the quickest win | [`Engine::winning_moves`], [`Engine::defences`] and [`Engine::shortest_win`] |
//! | Find a game's mistakes | [`Engine::review`] |
//! | Open under a tournament's rule | [`opening`] and [`Engine::advise`] |
//! | Hold a game between two players, with its opening | [`LiveGame`] and [`Engine::decide`] |
//! | Use a database | [`book`] |
//! | Search many games, sum up their reviews, or find puzzles in them | [`collection`] |
//! | Load a network | [`Engine::with_evaluation`] |
//! | Read and write game files | [`record`] |
//! | Know a position in any orientation | [`Symmetry`] and [`PositionKey`] |
//!
//! # Features
//!
//! The default feature, `cli`, builds the two programs. With `default-features = false` the API is the same,
//! there are fewer dependencies, and the crate builds for `wasm32-unknown-unknown`, where it searches on one thread.

/// Games and libraries as players store them: trees of moves with comments and labels.
///
/// A [`Reader`](record::Reader) tells the format from the content, and yields each [`Record`](record::Record) of a file.
///
/// ```
/// use fivefold::record::{Format, Info, Record};
///
/// let mut record: Record = "(;RU[Renju]PB[Ann];B[hh](;W[ii]C[Indirect])(;W[hi]))".parse()?;
/// assert_eq!(record.info(Info::Black), Some("Ann"));
/// assert_eq!(record.game()?.moves().len(), 2);
///
/// let last = record.main_line().last().expect("at least the root").id();
/// let reply = record.add_move(last, "i7".parse()?)?;
/// record.set_comment(reply, "A sure win")?;
///
/// let mut text = Vec::new();
/// let lost = record.write(Format::Moves, &mut text)?;
/// assert_eq!(text, b"h8i9i7\n");
/// assert_eq!(lost, ["1 variation", "2 comments", "the players", "the rule"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub mod record {
    pub use fivefold_records::{
        Format, Fouls, GameResult, Info, Node, NodeId, Reader, Record, RecordError, Records,
    };
}

#[doc(inline)]
pub use fivefold_book as book;
#[doc(inline)]
pub use fivefold_collections as collection;
pub use fivefold_engine::{
    Advice, Analysis, AnalysisOptions, Decision, Defences, Engine, Evaluation, EvaluationError, Guidance,
    Guide, GuidedAnalysis, InstructionSet, KnownMove, Limits, MoveList, Observer, Optimality, Prediction,
    Remark, Review, ReviewedMove, Score, ShortestWin, Solution, SolveOptions, Variation, Verdict,
};
pub use fivefold_records::proof::{DefenceProof, Proof, VerifyError};
#[doc(inline)]
pub use fivefold_rules::opening;
pub use fivefold_rules::{
    Color, Foul, Game, GameError, LiveGame, Move, Outcome, Point, PositionKey, Rule, Size, Symmetry,
    format_moves, parse_moves,
};
