//! A proof that every move but one loses.

use super::verify::DEFAULT_BYTES;
use super::{Flaw, Proof, VerifyError, file, verify_within};
use crate::{Record, RecordError};
use fivefold_rules::{Game, Move, Point};

/// The opponent's win after every move but one. That this one holds is not part of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefenceProof {
    /// The move that is left.
    pub defence: Point,
    /// The win after a pass, and after every move that is not listed.
    pub threat: Proof,
    /// The moves that need a win of their own.
    pub refutations: Vec<(Point, Proof)>,
}

impl DefenceProof {
    /// The win after a move other than the defence.
    pub fn against(&self, point: Point) -> &Proof {
        self.refutations.iter().find(|listed| listed.0 == point).map_or(&self.threat, |listed| &listed.1)
    }

    /// Checks with the plain rules alone that a pass and every other legal move lose, and counts the defences tried.
    ///
    /// # Errors
    /// At the first flaw.
    pub fn verify(&self, game: &Game) -> Result<u64, VerifyError> {
        if !game.is_legal(self.defence) {
            return Err(VerifyError::new(&[], Flaw::Illegal(game.to_move(), self.defence)));
        }
        let others =
            game.board().empty_points().filter(|&point| point != self.defence && game.is_legal(point));
        let mut defences = 0;
        for turn in others.map(Move::Place).chain([Move::Pass]) {
            let mut after = game.without_history(game.to_move());
            after.play_move(turn).expect("it is legal");
            let proof = turn.point().map_or(&self.threat, |point| self.against(point));
            let checked = verify_within(&after, proof, DEFAULT_BYTES, &|_| false);
            defences += 1 + checked.map_err(|error| error.after(turn))?;
        }
        Ok(defences)
    }

    /// The position of `game` and this proof as SGF, which `fivefold verify` checks.
    pub fn to_sgf(&self, game: &Game) -> String {
        file::write_defence(game, self)
    }

    /// Whether `record` claims to be one.
    pub fn is_in(record: &Record) -> bool {
        record.root().value("FP").map(str::trim) == Some(file::DEFENCE_VERSION)
    }

    /// Reads back what [`DefenceProof::to_sgf`] wrote: the position, and a proof that is not yet checked.
    ///
    /// # Errors
    /// If the tree does not have that shape.
    pub fn from_record(record: &Record) -> Result<(Game, Self), RecordError> {
        file::read_defence(record)
    }
}
