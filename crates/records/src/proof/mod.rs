//! Proofs of a win, their file, and their check. Nothing here uses the threat tables.

mod defence;
mod error;
mod file;
mod follow;
mod pairs;
mod subtrees;
#[cfg(test)]
mod tests;
mod verify;

use std::sync::Arc;

use crate::{Record, RecordError};
pub use defence::DefenceProof;
use error::Flaw;
pub use error::VerifyError;
use fivefold_rules::{Game, Point};
pub use follow::Next;
pub use subtrees::Subtrees;
pub use verify::verify_within;

/// A forced win as a tree: the winner's move, and its answer to every defence.
///
/// `Engine::solve` finds one, and has an example.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The winner's move.
    pub attack: Point,
    /// A reply that is not listed must lose to a five at once, or else to the default.
    pub replies: Vec<(Point, Arc<Proof>)>,
    /// The answer to a pass.
    pub default: Option<Arc<Proof>>,
    /// The winner's moves in the deepest branch. Subtrees are shared, so a walk of every branch may never end.
    depth: u16,
    /// The same without the defaults.
    listed_depth: u16,
    /// At the root only: points that the winner leaves alone, but to answer one of a pair with the other.
    /// The tree then wins however they are shared out, and need not list the fours that they make.
    pub pairs: Vec<[Point; 2]>,
}

impl Proof {
    /// The check tries every state of the pairs, so their number is limited.
    pub const MAX_PAIRS: usize = 12;

    /// A tree from its parts, unchecked.
    pub fn new(attack: Point, replies: Vec<(Point, Arc<Self>)>, default: Option<Arc<Self>>) -> Self {
        let listed = || replies.iter().map(|(_, answer)| answer);
        let depth = 1 + listed().chain(&default).map(|answer| answer.depth).max().unwrap_or(0);
        let listed_depth = 1 + listed().map(|answer| answer.listed_depth).max().unwrap_or(0);
        Self { attack, replies, default, depth, listed_depth, pairs: Vec::new() }
    }

    /// The same tree, with these [pairs](Proof::pairs).
    pub fn with_pairs(self, pairs: Vec<[Point; 2]>) -> Self {
        Self { pairs, ..self }
    }

    /// The subtrees after the listed replies, and then the default.
    fn answers(&self) -> impl Iterator<Item = &Arc<Self>> {
        self.replies.iter().map(|(_, answer)| answer).chain(&self.default)
    }

    /// A move after which a five cannot be stopped.
    pub fn leaf(attack: Point) -> Self {
        Self::new(attack, Vec::new(), None)
    }

    /// The winning move.
    pub fn first_move(&self) -> Point {
        self.attack
    }

    /// The moves against the longest defence that needs an answer of its own, the winner's first.
    pub fn longest_line(&self) -> Vec<Point> {
        let mut line = vec![self.attack];
        let mut node = self;
        while let Some((reply, answer)) = node.replies.iter().max_by_key(|(_, answer)| answer.listed_depth) {
            line.extend([*reply, answer.attack]);
            node = answer;
        }
        line
    }

    /// The most moves that the winner needs in `game`, with the five and an answer in each pair.
    pub fn most_moves(&self, game: &Game) -> u32 {
        let is_five = game.board().winning_row(game.rule(), self.attack, game.to_move()).is_some();
        if is_five { 1 } else { u32::from(self.depth) + 1 + self.pairs.len() as u32 }
    }

    /// Checks with the plain rules alone that this wins `game` for the side to move, and counts the defences tried.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Rule, Size, SolveOptions, parse_moves};
    ///
    /// let mut game = Game::from_moves(Rule::Standard, Size::default(), &parse_moves("d8 c8 e8 a1 f8 a3 g6 a5 g7 o1")?)?;
    /// let proof = Engine::new().solve(&game, &SolveOptions::new().fours_only())?.proof.expect("a four-three");
    /// assert!(proof.verify(&game).is_ok());
    ///
    /// game.undo();
    /// game.play("h8".parse()?)?;
    /// assert!(proof.verify(&game).is_err(), "White has blocked the four");
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// At the first flaw: an illegal move, or a defence that has no answer.
    pub fn verify(&self, game: &Game) -> Result<u64, VerifyError> {
        verify_within(game, self, verify::DEFAULT_BYTES, &|_| false)
    }

    /// The position of `game` and this proof of it as SGF, which `fivefold verify` checks.
    pub fn to_sgf(&self, game: &Game) -> String {
        file::write(game, self)
    }

    /// Reads back what [`Proof::to_sgf`] wrote: the position, and a proof that is not yet checked.
    ///
    /// ```
    /// use fivefold::Proof;
    ///
    /// let (game, proof) = Proof::from_record(&"(;AB[dh][eh][fh]AW[aa]PL[B]FP[1];B[gh])".parse()?)?;
    /// assert!(proof.verify(&game).is_ok(), "a straight four");
    /// # Ok::<(), fivefold::record::RecordError>(())
    /// ```
    ///
    /// # Errors
    /// If the tree does not have the shape of a proof.
    pub fn from_record(record: &Record) -> Result<(Game, Self), RecordError> {
        file::read(record)
    }
}
