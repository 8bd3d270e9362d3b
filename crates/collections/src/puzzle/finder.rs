//! From a game to its puzzles. A quick solve of each position names the candidates, and only those get all the nodes.

use std::cell::Cell;

use super::{Answer, Puzzle, PuzzleKind, Task};
use crate::summary::at_ply;
use fivefold_engine::{Defences, Engine, MoveList, Observer, SolveOptions, Verdict};
use fivefold_records::proof::{DefenceProof, Proof, verify_within};
use fivefold_rules::{Color, Game, Move, Outcome, Point};

/// The solve of each position has one part in this many of the nodes.
const SCAN_SHARE: u64 = 1000;
/// Likewise a glance at a candidate, which most fail.
const GLANCE_SHARE: u64 = 250;
/// And each search of a look at those that pass.
const LOOK_SHARE: u64 = 20;
/// With more winning moves, a position is no puzzle.
const MAX_ANSWERS: usize = 4;
/// Of the positions in which the player found the move, so many are tried for each side and task.
const MAX_TRIES: usize = 4;
/// With more moves that a glance leaves open, a look will hardly settle them all.
const MAX_OPEN: usize = 5;
/// A proof that takes more defences to check is too wide for a person.
const MAX_CHECKED: u64 = 200_000;
const CHECK_BYTES: usize = 16 << 20;

/// Finds the puzzles in games. With one thread, its results repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PuzzleFinder {
    /// For the longest search: the list of the winning moves in a position that the player missed.
    pub nodes: u64,
    /// See [`Answer::length`].
    pub lengths: std::ops::RangeInclusive<u32>,
    /// Leave out the positions in which the player found the move.
    pub missed_only: bool,
}

impl Default for PuzzleFinder {
    fn default() -> Self {
        Self { nodes: 2_000_000, lengths: 3..=12, missed_only: false }
    }
}

impl PuzzleFinder {
    /// The puzzles of `game` after its first `given` moves, for Black and for White as `sides` say, in its order.
    ///
    /// They are those that the side missed, and at most one other win and one other defence for each side.
    /// Every proof is checked. Once `should_stop`, there are none.
    pub fn find(
        &self,
        engine: &mut Engine,
        game: &Game,
        given: usize,
        sides: [bool; 2],
        should_stop: &dyn Fn() -> bool,
    ) -> Vec<Puzzle> {
        let mut search = Search { finder: self, engine, should_stop };
        let plies = given..game.history().len() + usize::from(game.outcome().is_none());
        let scan = |ply| {
            let position = at_ply(game, ply);
            let verdict = search.verdict(&position, self.nodes / SCAN_SHARE);
            Step { position, verdict, played: game.history().get(ply).copied() }
        };
        let steps: Vec<_> = plies.map(scan).collect();
        let mut puzzles = Vec::new();
        for side in Color::BOTH.into_iter().filter(|side| sides[side.index()]) {
            search.find_for(side, &steps, game.outcome().and_then(Outcome::winner), &mut puzzles);
        }
        puzzles.retain(|puzzle| !should_stop() && (puzzle.is_missed() || !self.missed_only));
        puzzles.sort_by_key(|puzzle| puzzle.position.history().len());
        puzzles
    }
}

struct Step {
    position: Game,
    verdict: Verdict,
    played: Option<Move>,
}

struct Search<'a> {
    finder: &'a PuzzleFinder,
    engine: &'a mut Engine,
    should_stop: &'a dyn Fn() -> bool,
}

/// The shortest win that was found.
struct Win {
    proof: Proof,
    kind: PuzzleKind,
    length: u32,
}

fn nodes(count: u64) -> SolveOptions {
    SolveOptions::new().nodes(count.max(1))
}

impl Search<'_> {
    fn find_for(&mut self, side: Color, steps: &[Step], winner: Option<Color>, puzzles: &mut Vec<Puzzle>) {
        let is_won_at = |at: usize| steps.get(at).map(|step| step.verdict == Verdict::Win);
        // For the wins and for the defences that the side found.
        let mut tries = [if self.finder.missed_only { 0 } else { MAX_TRIES }; 2];
        let own = steps.iter().enumerate().filter(|(_, step)| step.position.to_move() == side);
        for (at, Step { position, verdict, played }) in own {
            if *verdict == Verdict::Loss || has_five_point(position) || (self.should_stop)() {
                continue;
            }
            let is_win = *verdict == Verdict::Win;
            let seems_missed = is_won_at(at + 1).unwrap_or(winner == Some(!side))
                || (is_win && !is_won_at(at + 2).unwrap_or(true));
            let tries = &mut tries[usize::from(is_win)];
            if !seems_missed && (*tries == 0 || !self.is_sharp(position, is_win)) {
                continue;
            }
            let answer = if is_win { self.win(position, *played) } else { self.defence(position) };
            let puzzle = Puzzle { position: position.clone(), answer, played: *played };
            let is_found = puzzle.answer.is_some();
            if is_found && (puzzle.is_missed() || *tries > 0) {
                if !puzzle.is_missed() {
                    *tries = 0;
                }
                // A move that is missed turn after turn is one puzzle.
                puzzles.pop_if(|last| is_repeated_by(last, &puzzle));
                puzzles.push(puzzle);
            } else if !seems_missed {
                *tries = tries.saturating_sub(1);
            }
        }
    }

    fn verdict(&mut self, position: &Game, count: u64) -> Verdict {
        let solution = self.engine.solve_with(position, &nodes(count), &mut { self.should_stop });
        solution.map_or(Verdict::Unknown, |solution| solution.verdict)
    }

    /// Whether a pass would lose to fours. Only then are quiet moves soon proven to fail.
    /// For a defence, the series must be long enough to be the puzzle.
    fn is_sharp(&mut self, position: &Game, is_win: bool) -> bool {
        let options = nodes(self.finder.nodes / SCAN_SHARE).fours_only();
        let threat = self.shortest(&passed(position), &options);
        threat.is_some_and(|win| is_win || self.finder.lengths.contains(&win.length))
    }

    fn win(&mut self, position: &Game, played: Option<Move>) -> Option<Answer> {
        let glance = self.winning_moves(position, self.finder.nodes / GLANCE_SHARE)?;
        let is_found = played.is_none_or(|played| glance.moves.iter().any(|&own| played == own.into()));
        (!is_found || glance.undecided.len() <= MAX_OPEN).then_some(())?;
        let Win { proof, kind, length } = self.best_win(position)?;
        self.finder.lengths.contains(&length).then_some(())?;
        let mut list = self.winning_moves(position, self.finder.nodes / LOOK_SHARE)?;
        if !list.undecided.is_empty() {
            // Only a miss is worth a puzzle with moves that stay open, and then more search must find no more wins.
            let found = list.moves.clone();
            let is_missed = |list: &MoveList| {
                let serves = |point| point == proof.first_move() || list.moves.contains(&point);
                played.is_some_and(|played| !played.point().is_some_and(serves))
            };
            is_missed(&list).then_some(())?;
            self.fails(position, played?, &list).then_some(())?;
            list = self.winning_moves(position, self.finder.nodes)?;
            (is_missed(&list) && (list.undecided.is_empty() || list.moves == found)).then_some(())?;
        }
        let first = proof.first_move();
        let moves: Vec<_> =
            [first].into_iter().chain(list.moves.into_iter().filter(|&own| own != first)).collect();
        list.undecided.retain(|&point| point != first);
        (moves.len() <= MAX_ANSWERS && self.holds(position, &proof)).then_some(())?;
        Some(Answer { task: Task::Win(proof), kind, length, moves, undecided: list.undecided })
    }

    /// Whether the opponent has a defence to `played`, as far as the solver can tell.
    fn fails(&mut self, position: &Game, played: Move, wins: &MoveList) -> bool {
        let mut after = position.clone();
        if played.point().is_none_or(|point| !wins.undecided.contains(&point))
            || after.play_move(played).is_err()
        {
            return true;
        }
        self.defences(&after, LOOK_SHARE * 4, 1, usize::MAX).is_some_and(|defences| {
            defences.own.verdict != Verdict::Loss
                && (defences.threat.verdict != Verdict::Win || !defences.list.moves.is_empty())
        })
    }

    fn winning_moves(&mut self, position: &Game, count: u64) -> Option<MoveList> {
        let list = self.engine.winning_moves_with(position, &nodes(count), &mut { self.should_stop }).ok()?;
        (list.moves.len() <= MAX_ANSWERS).then_some(list)
    }

    fn defence(&mut self, position: &Game) -> Option<Answer> {
        let glance = self.defences(position, GLANCE_SHARE, 2, MAX_OPEN)?.list;
        (glance.moves.len() < 2 && (1..=2).contains(&(glance.moves.len() + glance.undecided.len())))
            .then_some(())?;
        let threat = self.best_win(&passed(position))?;
        (threat.length <= *self.finder.lengths.end()).then_some(())?;
        let Defences { own, list, .. } = self.defences(position, LOOK_SHARE, 2, MAX_OPEN)?;
        let (&[defence], []) = (&list.moves[..], &list.undecided[..]) else { return None };
        (own.verdict != Verdict::Win && self.holds(&passed(position), &threat.proof)).then_some(())?;

        let Win { proof: threat, mut kind, mut length } = threat;
        let mut refutations = Vec::new();
        for point in
            position.board().empty_points().filter(|&point| point != defence && position.is_legal(point))
        {
            let mut after = position.clone();
            after.play(point).ok()?;
            if !self.holds(&after, &threat) {
                let win = self.best_win(&after).filter(|win| self.holds(&after, &win.proof))?;
                // A spare four only puts the same loss off.
                if win.length > length && !has_five_point(&after) {
                    (kind, length) = (win.kind, win.length);
                }
                refutations.push((point, win.proof));
            }
        }
        self.finder.lengths.contains(&length).then_some(())?;
        let task = Task::Defence(DefenceProof { defence, threat, refutations });
        Some(Answer { task, kind, length, moves: vec![defence], undecided: Vec::new() })
    }

    /// It stops at `enough` defences, or if more than `most_open` moves need a search of their own.
    fn defences(&mut self, position: &Game, share: u64, enough: usize, most_open: usize) -> Option<Defences> {
        let mut observer =
            DefenceLimit { enough, most_open, is_reached: false, should_stop: self.should_stop };
        self.engine.defences_with(position, &nodes(self.finder.nodes / share), &mut observer).ok()
    }

    /// By fours, unless threats are quicker.
    fn best_win(&mut self, position: &Game) -> Option<Win> {
        let options = nodes(self.finder.nodes / LOOK_SHARE / 4);
        let by_fours = self.shortest(position, &options.clone().fours_only());
        // Nothing but fours wins in fewer than three moves.
        if by_fours.as_ref().is_some_and(|win| win.length <= 3) {
            return by_fours;
        }
        let by_threats = self.shortest(position, &options).map(|win| Win {
            kind: if win.kind == PuzzleKind::Foul { win.kind } else { PuzzleKind::Threes },
            ..win
        });
        by_fours.into_iter().chain(by_threats).min_by_key(|win| win.length)
    }

    /// Its kind is fours unless it ends in a foul.
    fn shortest(&mut self, position: &Game, options: &SolveOptions) -> Option<Win> {
        let win = self.engine.shortest_win_with(position, options, &mut { self.should_stop }).ok()?;
        let mut end = position.clone();
        let _ = win.solution.line.iter().try_for_each(|&point| end.play(point));
        let kind = if matches!(end.outcome(), Some(Outcome::Foul(..))) {
            PuzzleKind::Foul
        } else {
            PuzzleKind::Fours
        };
        Some(Win { proof: win.solution.proof?, kind, length: win.moves? })
    }

    fn holds(&self, position: &Game, proof: &Proof) -> bool {
        let polls = Cell::new(0_u32);
        let should_stop = |defences| {
            polls.set(polls.get() + 1);
            defences > MAX_CHECKED || (polls.get().is_multiple_of(1024) && (self.should_stop)())
        };
        verify_within(position, proof, CHECK_BYTES, &should_stop).is_ok()
    }
}

/// Stops a list of defences once its answer is known.
pub(super) struct DefenceLimit<'a> {
    pub enough: usize,
    pub most_open: usize,
    pub is_reached: bool,
    pub should_stop: &'a dyn Fn() -> bool,
}

impl Observer for DefenceLimit<'_> {
    fn should_stop(&mut self) -> bool {
        self.is_reached || (self.should_stop)()
    }

    fn on_defences(&mut self, so_far: &Defences, waiting: usize) {
        self.is_reached |= so_far.list.moves.len() >= self.enough || waiting > self.most_open;
    }
}

fn is_repeated_by(earlier: &Puzzle, later: &Puzzle) -> bool {
    let first_move = |puzzle: &Puzzle| puzzle.answer.as_ref().map(|answer| answer.task.first_move());
    earlier.position.history().len() + 2 == later.position.history().len()
        && earlier.is_missed() == later.is_missed()
        && first_move(earlier) == first_move(later)
}

fn passed(position: &Game) -> Game {
    position.without_history(!position.to_move())
}

pub(super) fn five_point(position: &Game, color: Color) -> Option<Point> {
    let board = position.board();
    board.empty_points().find(|&point| board.winning_row(position.rule(), point, color).is_some())
}

/// Making a five, or blocking one, is no puzzle.
fn has_five_point(position: &Game) -> bool {
    Color::BOTH.into_iter().any(|color| five_point(position, color).is_some())
}
