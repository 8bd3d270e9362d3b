//! Solving a position: the threat solvers and the main search take turns, and a proof is built from both.

use std::time::Duration;

use super::{Engine, Limits};
use crate::clock::Instant;
use crate::game::{Game, GameError, Point};
use crate::proof::Proof;
use crate::search::Score;
use crate::solve::{Fours, FoursOutcome, Threats, ThreatsVerdict, defences_against};
use crate::threat::{Cell, Position, RuleKind, Threat, for_rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win,
    Loss,
    /// No win of the kind looked for.
    None,
    Unknown,
}

pub struct Solution {
    pub verdict: Verdict,
    pub line: Vec<Point>,
    /// The time to the verdict.
    pub time: Duration,
    pub proof: Option<Proof>,
}

pub struct Task {
    pub only_fours: bool,
    pub time: Duration,
    /// How long a proof may take to build after a win is found, if one is wanted.
    pub proof_time: Option<Duration>,
}

impl Engine {
    pub(crate) fn solve(&mut self, game: &Game, task: &Task) -> Result<Solution, GameError> {
        game.ensure_ongoing()?;
        Ok(for_rule!(game.rule(), solve(self, game, task)))
    }
}

fn solve<R: RuleKind>(engine: &mut Engine, game: &Game, task: &Task) -> Solution {
    let started = Instant::now();
    let solution = |verdict, line, proof| Solution { verdict, line, time: started.elapsed(), proof };
    let fours_time = if task.only_fours { task.time } else { task.time / 20 };
    match Fours::default().complete(&mut Position::<R>::new(game), started + fours_time) {
        FoursOutcome::Win(proof) => {
            return solution(Verdict::Win, played_out(game, proof.longest_line()), Some(proof));
        }
        FoursOutcome::None if task.only_fours => return solution(Verdict::None, Vec::new(), None),
        FoursOutcome::OutOfTime if task.only_fours => return solution(Verdict::Unknown, Vec::new(), None),
        _ => engine.forget(),
    }
    let threats = Threats::<R>::new(game, &engine.eval_config);
    let mut solver =
        Solver { engine, threats, game: game.clone(), deadline: started + task.time, span: task.time };
    let (verdict, line) = solver.decide(true);
    let mut solution = solution(verdict, line, None);
    if verdict == Verdict::Win {
        // Even unasked, a proof that comes quickly gives the best line.
        let now = Instant::now();
        solver.deadline =
            task.proof_time.map_or(solver.deadline.min(now + task.time / 20), |time| now + time);
        solution.proof = solver.prove_move(solution.line[0].into());
        if let Some(proof) = &solution.proof {
            solution.line = played_out(game, proof.longest_line());
        }
    }
    solution
}

/// Continues a line that ends in a four to the five, or to the foul that would block it.
fn played_out(start: &Game, mut line: Vec<Point>) -> Vec<Point> {
    let (mut game, winner) = (start.clone(), start.to_move());
    let five = |game: &Game| {
        game.board()
            .empty_points()
            .find(|&point| game.board().winning_row(game.rule(), point, winner).is_some())
    };
    if line.iter().all(|&point| game.play(point).is_ok()) {
        while let Some(point) =
            game.outcome().is_none().then(|| five(&game)).flatten().filter(|&point| game.play(point).is_ok())
        {
            line.push(point);
        }
    }
    line
}

struct Solver<'a, R> {
    engine: &'a mut Engine,
    threats: Threats<R>,
    /// Kept in step with the position of `threats`.
    game: Game,
    deadline: Instant,
    /// The time asked for, which sizes the main search's table.
    span: Duration,
}

impl<R: RuleKind> Solver<'_, R> {
    /// Alternates between the two searches in growing slices; each keeps what it has learned.
    fn decide(&mut self, is_root: bool) -> (Verdict, Vec<Point>) {
        let (mut slice, mut verdict) =
            (Duration::from_millis(if is_root { 50 } else { 10 }), Verdict::Unknown);
        while Instant::now() < self.deadline {
            if verdict == Verdict::Unknown {
                match self.threats.solve(self.deadline.min(Instant::now() + slice)) {
                    ThreatsVerdict::Win(cell) => return (Verdict::Win, vec![cell.point()]),
                    ThreatsVerdict::None => verdict = Verdict::None,
                    ThreatsVerdict::Unknown => {}
                }
            }
            // Where a win by threats exists, the other search finds it sooner.
            let until = self.deadline.min(Instant::now() + slice / 4);
            let limits = Limits::new().move_time(self.span.max(slice) * 2).until_proven();
            let Ok(found) = self.engine.think_until(&self.game, &limits, || Instant::now() >= until) else {
                break;
            };
            match found.score {
                Score::Win(_) => return (Verdict::Win, found.line),
                Score::Loss(_) => return (Verdict::Loss, found.line),
                // Both searches have run out of things to try.
                Score::Estimate(_) if verdict == Verdict::None && Instant::now() < until => break,
                Score::Estimate(_) => slice = (slice * 2).min(self.span),
            }
        }
        (verdict, Vec::new())
    }

    fn prove(&mut self) -> Option<Proof> {
        if let Some(proof) = self.threats.fours.quick(&mut self.threats.position) {
            return Some(proof);
        }
        let (verdict, line) = self.decide(false);
        self.prove_move(line.first().copied().filter(|_| verdict == Verdict::Win)?.into())
    }

    fn prove_move(&mut self, attack: Cell) -> Option<Proof> {
        self.after(attack, |solver| {
            let Threats { position, fours, .. } = &mut solver.threats;
            let us = position.side();
            let (default, defences) = if position.has(!us, Threat::Five) {
                (None, position.legal_blocks().into_iter().flatten().collect())
            } else if let Some(threat) = position.after_pass(|position| fours.quick(position)) {
                let defences = defences_against(position, &threat);
                (Some(Box::new(threat)), defences)
            } else {
                (None, position.empty_cells().cells().filter(|&cell| !position.is_foul(cell, us)).collect())
            };
            let answer = |reply: Cell| Some((reply.point(), solver.after(reply, Self::prove)?));
            Some(Proof {
                attack: attack.point(),
                replies: defences.into_iter().map(answer).collect::<Option<_>>()?,
                default,
            })
        })
    }

    /// `None` if the move ends the game, which no line of a proof does before its last four.
    fn after(&mut self, cell: Cell, visit: impl FnOnce(&mut Self) -> Option<Proof>) -> Option<Proof> {
        self.game.play(cell.point()).ok()?;
        self.threats.position.make(cell);
        let proof =
            (self.game.outcome().is_none() && Instant::now() < self.deadline).then(|| visit(self)).flatten();
        self.threats.undo();
        self.game.undo();
        proof
    }
}
