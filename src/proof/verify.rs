//! Checks a proof with the plain referee.
//!
//! Two facts spare it a scan of the board at each step: a stone gives its own side a new five-point only
//! on a line through it, and never gives the other side one.

use super::pairs::PairedBoard;
use super::{Flaw, Proof, VerifyError};
use crate::game::{Color, Game, Point};

/// Returns how many defences it followed. A default line must consist of fours.
pub fn verify(game: &Game, proof: &Proof) -> Result<u64, VerifyError> {
    verify_until(game, proof, &|| false)
}

/// Likewise, but fails once `should_stop`. A large proof takes many seconds.
pub fn verify_until(game: &Game, proof: &Proof, should_stop: &dyn Fn() -> bool) -> Result<u64, VerifyError> {
    if let Some(outcome) = game.outcome() {
        return Err(VerifyError { line: Vec::new(), flaw: Flaw::GameOver(outcome.clone()) });
    }
    let board =
        PairedBoard::new(game, &proof.pairs).map_err(|flaw| VerifyError { line: Vec::new(), flaw })?;
    let mut checker = Checker { board, winner: game.to_move(), line: Vec::new(), defences: 0, should_stop };
    let fives = Color::BOTH
        .map(|color| game.board().empty_points().filter(|&point| checker.board.wins(point, color)).collect());
    match checker.attack(proof, &fives, false) {
        Ok(()) => Ok(checker.defences),
        Err(flaw) => Err(VerifyError { line: checker.line, flaw }),
    }
}

/// For each colour, the points where it can make five.
type Fives = [Vec<Point>; 2];

struct Checker<'a> {
    board: PairedBoard,
    winner: Color,
    /// After a flaw, the moves that lead to it.
    line: Vec<Point>,
    defences: u64,
    should_stop: &'a dyn Fn() -> bool,
}

impl Checker<'_> {
    /// `is_replay` means inside a default line, where the board holds a stone that the line did not foresee.
    fn attack(&mut self, proof: &Proof, fives: &Fives, is_replay: bool) -> Result<(), Flaw> {
        let winner = self.winner;
        let attack = proof.attack;
        if !self.board.is_legal(attack, winner) {
            return Err(Flaw::Illegal(winner, attack));
        }
        if self.board.wins(attack, winner) {
            let is_last = is_replay || (proof.replies.is_empty() && proof.default.is_none());
            return if is_last { Ok(()) } else { Err(Flaw::GoesOnAfterFive(attack)) };
        }
        self.after(attack, winner, fives, |checker, fives| checker.defend(proof, fives, is_replay))
    }

    fn defend(&mut self, proof: &Proof, fives: &Fives, is_replay: bool) -> Result<(), Flaw> {
        let winner = self.winner;
        let loser = !winner;
        if (self.should_stop)() {
            return Err(Flaw::Stopped);
        }
        if let Some(&five) = fives[loser.index()].first() {
            return Err(Flaw::LoserMakesFive(loser, five));
        }
        if let Some((reply, _)) =
            proof.replies.iter().find(|(reply, _)| !is_replay && !self.board.is_legal(*reply, loser))
        {
            return Err(Flaw::Illegal(loser, *reply));
        }
        if let Some(answer) = self.board.doubtful_answer() {
            return Err(Flaw::PairUnanswered(winner, answer));
        }
        // Against a four, only a stone on a line through the five-point can matter.
        let mut replies: Vec<_> = match fives[winner.index()].first() {
            Some(&five) => self.board.stones().empty_points_in_line(five).chain([five]).collect(),
            None => self.board.stones().empty_points().collect(),
        };
        replies.retain(|&reply| !self.board.is_paired(reply));
        if replies.is_empty() {
            return Err(Flaw::FullBoard);
        }
        replies.retain(|&reply| {
            self.stops_every_five(reply, &fives[winner.index()]) && self.board.is_legal(reply, loser)
        });
        if let Some((reply, _)) =
            proof.replies.iter().find(|(reply, _)| !is_replay && !replies.contains(reply))
        {
            return Err(Flaw::NoDefence(*reply));
        }
        for reply in replies {
            let listed =
                proof.replies.iter().find(|listed| listed.0 == reply).map(|listed| (&listed.1, is_replay));
            let default = proof.default.as_deref().filter(|_| !is_replay).map(|answer| (answer, true));
            let Some((answer, is_replay)) = listed.or(default) else {
                return Err(Flaw::Unanswered(reply));
            };
            self.defences += 1;
            self.after(reply, loser, fives, |checker, fives| checker.attack(answer, fives, is_replay))?;
        }
        Ok(())
    }

    fn after(
        &mut self,
        point: Point,
        color: Color,
        fives: &Fives,
        check: impl FnOnce(&mut Self, &Fives) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        self.board.set(point, Some(color));
        self.line.push(point);
        let mut fives = fives.clone();
        fives[color.index()].extend(self.board.stones().empty_points_in_line(point));
        for side in Color::BOTH {
            fives[side.index()]
                .retain(|&five| self.board.stones().is_empty(five) && self.board.wins(five, side));
        }
        check(self, &fives)?;
        self.line.pop();
        self.board.set(point, None);
        Ok(())
    }

    fn stops_every_five(&mut self, reply: Point, fives: &[Point]) -> bool {
        self.board.set(reply, Some(!self.winner));
        let stops = fives.iter().all(|&five| five == reply || !self.board.wins(five, self.winner));
        self.board.set(reply, None);
        stops
    }
}
