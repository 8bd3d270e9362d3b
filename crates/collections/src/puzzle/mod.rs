//! Puzzles: finding them in games, their file, and answering a solver's moves.

mod attempt;
mod file;
mod finder;

pub use attempt::{Attempt, Reply};
pub use finder::PuzzleFinder;

use fivefold_records::proof::{DefenceProof, Proof, VerifyError};
use fivefold_rules::{Game, Move, Point};

/// A position with a forced win, or with a single defence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Puzzle {
    /// The solver is to move.
    pub position: Game,
    /// `None` for a composed puzzle, which asks for a win and brings no proof.
    pub answer: Option<Answer>,
    /// The move of the game that it comes from.
    pub played: Option<Move>,
}

/// What solves a [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// With its proof.
    pub task: Task,
    /// How the winner wins, or in a defence how the opponent would.
    pub kind: PuzzleKind,
    /// The winner's moves against the longest defence, the five included.
    pub length: u32,
    /// Every first move that is known to serve, the proof's first.
    pub moves: Vec<Point>,
    /// The first moves that could be proven neither to serve nor to fail. All others fail.
    pub undecided: Vec<Point>,
}

/// What a puzzle asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Task {
    /// A forced win.
    Win(Proof),
    /// The one move that does not lose by force.
    Defence(DefenceProof),
}

/// How a win is forced. As text it is its name in small letters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum PuzzleKind {
    /// By fours alone.
    Fours,
    /// It takes threes or other threats too.
    Threes,
    /// Against the longest defence, Black cannot block a four without a foul.
    Foul,
}

impl Task {
    /// `win` or `defence`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Win(_) => "win",
            Self::Defence(_) => "defence",
        }
    }

    /// The move that is proven.
    pub fn first_move(&self) -> Point {
        match self {
            Self::Win(proof) => proof.first_move(),
            Self::Defence(proof) => proof.defence,
        }
    }

    /// Checks the proof with the plain rules, and counts the defences tried.
    ///
    /// # Errors
    /// At the first flaw.
    pub fn verify(&self, position: &Game) -> Result<u64, VerifyError> {
        match self {
            Self::Win(proof) => proof.verify(position),
            Self::Defence(proof) => proof.verify(position),
        }
    }
}

impl Puzzle {
    /// Whether the move of the game is not among those that serve.
    pub fn is_missed(&self) -> bool {
        let serves = |(played, answer): (Move, &Answer)| answer.moves.iter().any(|&own| played == own.into());
        self.played.zip(self.answer.as_ref()).is_some_and(|pair| !serves(pair))
    }

    /// What is asked, such as `Black wins in 5`.
    pub fn title(&self) -> String {
        let mover = self.position.to_move();
        match &self.answer {
            Some(Answer { task: Task::Win(_), length, .. }) => format!("{mover} wins in {length}"),
            Some(_) => format!("{mover} has one defence"),
            None => format!("{mover} wins"),
        }
    }
}
