//! Checks a proof with the plain referee.
//!
//! Two facts spare it a scan of the board at each step: a stone gives its own side a new five-point only
//! on a line through it, and never gives the other side one.

use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

use super::pairs::PairedBoard;
use super::{Flaw, Proof, VerifyError};
use fivefold_rules::{Color, Game, Move, Point, Size};

pub const DEFAULT_BYTES: usize = 100 << 20;
/// For each position that is remembered, in a set that is half empty and doubling.
const BYTES_PER_POSITION: usize = 100;

/// [`Proof::verify`] in about `bytes`. It fails once `should_stop`, which is told the defences so far.
pub fn verify_within(
    game: &Game,
    proof: &Proof,
    bytes: usize,
    should_stop: &dyn Fn(u64) -> bool,
) -> Result<u64, VerifyError> {
    if let Some(outcome) = game.outcome() {
        return Err(VerifyError::new(&[], Flaw::GameOver(outcome.clone())));
    }
    let mut checker = Checker {
        board: PairedBoard::new(game, &proof.pairs).map_err(|flaw| VerifyError::new(&[], flaw))?,
        winner: game.to_move(),
        line: Vec::new(),
        supposed: Vec::new(),
        checked: Checked::new(bytes),
        defences: 0,
        should_stop,
    };
    let fives = Color::BOTH
        .map(|color| game.board().empty_points().filter(|&point| checker.board.wins(point, color)).collect());
    match checker.attack(proof, &fives, false) {
        Ok(()) => Ok(checker.defences),
        Err(flaw) => Err(VerifyError::new(&checker.line, flaw)),
    }
}

/// For each colour, the points where it can make five.
type Fives = [Vec<Point>; 2];

/// Which subtree has held in which position, so that a transposition is checked once.
struct Checked {
    /// Zobrist keys, drawn anew each time so that no file can be made to collide.
    stone_keys: Vec<[u128; 2]>,
    key: u128,
    known: HashSet<(u128, *const Proof, bool)>,
    capacity: usize,
}

impl Checked {
    fn new(bytes: usize) -> Self {
        let mut rng = fastrand::Rng::with_seed(RandomState::new().hash_one(0));
        let stone_keys = (0..Size::MAX_AREA).map(|_| [rng.u128(..), rng.u128(..)]).collect();
        Self { stone_keys, key: 0, known: HashSet::new(), capacity: bytes / BYTES_PER_POSITION }
    }

    fn toggle(&mut self, point: Point, color: Color) {
        self.key ^=
            self.stone_keys[usize::from(point.y) * Size::MAX_SIDE + usize::from(point.x)][color.index()];
    }

    fn contains(&self, proof: &Proof, is_replay: bool) -> bool {
        self.known.contains(&(self.key, proof, is_replay))
    }

    fn insert(&mut self, proof: &Proof, is_replay: bool) {
        if self.known.len() >= self.capacity {
            self.known.clear();
        }
        if self.capacity > 0 {
            self.known.insert((self.key, proof, is_replay));
        }
    }
}

struct Checker<'a> {
    board: PairedBoard,
    winner: Color,
    /// After a flaw, the moves that lead to it.
    line: Vec<Move>,
    /// The replies whose answers now stand in for the answer to a pass. Their points are still empty.
    supposed: Vec<Point>,
    checked: Checked,
    defences: u64,
    should_stop: &'a dyn Fn(u64) -> bool,
}

impl Checker<'_> {
    /// `is_replay` means inside a default line, where the board may differ from what the line foresaw.
    fn attack(&mut self, proof: &Proof, fives: &Fives, is_replay: bool) -> Result<(), Flaw> {
        let winner = self.winner;
        let attack = proof.attack;
        // A series of fours costs less to check than to remember.
        let is_costly = proof.default.is_some() || proof.replies.len() > 1;
        if is_costly && self.checked.contains(proof, is_replay) {
            return Ok(());
        }
        if !self.board.is_legal(attack, winner) {
            return Err(Flaw::Illegal(winner, attack));
        }
        if self.board.wins(attack, winner) {
            let is_last = is_replay || proof.answers().next().is_none();
            return if is_last { Ok(()) } else { Err(Flaw::GoesOnAfterFive(attack)) };
        }
        self.after(attack.into(), winner, fives, |checker, fives| checker.defend(proof, fives, is_replay))?;
        if is_costly {
            self.checked.insert(proof, is_replay);
        }
        Ok(())
    }

    fn defend(&mut self, proof: &Proof, fives: &Fives, is_replay: bool) -> Result<(), Flaw> {
        let winner = self.winner;
        let loser = !winner;
        if (self.should_stop)(self.defences) {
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
        // Against a four, only a stone on the five-point can matter, or in caro one in line. A pass loses at once.
        let mut replies: Vec<_> = match fives[winner.index()].first() {
            Some(&five) if self.board.closed_fives_win() => vec![five],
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
        let pass = fives[winner.index()].is_empty().then_some(Move::Pass);
        for reply in replies.into_iter().map(Move::Place).chain(pass) {
            self.answer(proof, reply, fives, is_replay)?;
        }
        Ok(())
    }

    fn answer(&mut self, proof: &Proof, reply: Move, fives: &Fives, is_replay: bool) -> Result<(), Flaw> {
        let listed = proof.replies.iter().find(|listed| Move::Place(listed.0) == reply);
        let default = proof.default.as_ref().map(|answer| (answer, true));
        self.defences += 1;
        if let Some((answer, is_replay)) = listed.map(|listed| (&listed.1, is_replay)).or(default) {
            return self.after(reply, !self.winner, fives, |checker, fives| {
                checker.attack(answer, fives, is_replay)
            });
        }
        let is_like_a_pass = reply.point().is_none_or(|point| self.supposed.contains(&point));
        if is_like_a_pass && self.borrow_answer(proof, reply, fives)? {
            return Ok(());
        }
        Err(reply.point().map_or(Flaw::PassUnanswered, Flaw::Unanswered))
    }

    /// Whether the answer to some listed reply also beats `reply`. A proof may list every stone, and no pass.
    fn borrow_answer(&mut self, proof: &Proof, reply: Move, fives: &Fives) -> Result<bool, Flaw> {
        let length = self.line.len();
        for (other, answer) in &proof.replies {
            self.supposed.push(*other);
            let result =
                self.after(reply, !self.winner, fives, |checker, fives| checker.attack(answer, fives, true));
            self.supposed.pop();
            match result {
                Ok(()) => return Ok(true),
                Err(Flaw::Stopped) => return Err(Flaw::Stopped),
                Err(_) => self.line.truncate(length),
            }
        }
        Ok(false)
    }

    /// The board comes back as it was, even after a flaw.
    fn after(
        &mut self,
        turn: Move,
        color: Color,
        fives: &Fives,
        check: impl FnOnce(&mut Self, &Fives) -> Result<(), Flaw>,
    ) -> Result<(), Flaw> {
        self.line.push(turn);
        if let Move::Place(point) = turn {
            self.board.set(point, Some(color));
            self.checked.toggle(point, color);
            let fives = self.fives_after(point, color, fives);
            let result = check(self, &fives);
            self.checked.toggle(point, color);
            self.board.set(point, None);
            result?;
        } else {
            check(self, fives)?;
        }
        self.line.pop();
        Ok(())
    }

    fn fives_after(&mut self, point: Point, color: Color, before: &Fives) -> Fives {
        let mut fives = before.clone();
        fives[color.index()].extend(self.board.new_five_candidates(point, color));
        for side in Color::BOTH {
            fives[side.index()]
                .retain(|&five| self.board.stones().is_empty(five) && self.board.wins(five, side));
        }
        fives
    }

    fn stops_every_five(&mut self, reply: Point, fives: &[Point]) -> bool {
        self.board.set(reply, Some(!self.winner));
        let stops = fives.iter().all(|&five| five == reply || !self.board.wins(five, self.winner));
        self.board.set(reply, None);
        stops
    }
}
