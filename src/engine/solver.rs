//! Solving a position: the threat solvers and the main search take turns, and a proof is built from both.

use std::fmt;
use std::time::Duration;

use super::limits::LONGEST;
use super::{Engine, Limits};
use crate::clock::Instant;
use crate::game::{Color, Game, GameError, Point};
use crate::proof::Proof;
use crate::search::Score;
use crate::solve::{Fours, FoursOutcome, Threats, ThreatsVerdict, defences_against};
use crate::threat::{Cell, Position, RuleKind, Threat, for_rule};

/// What [`Engine::solve`] decided for the side to move. As text it is `win`, `loss`, `none` or `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// It wins by force.
    Win,
    /// It loses by force. A search for fours alone never says so.
    Loss,
    /// It has no win of the kind looked for: by fours, or by threats. A win with quiet moves may still exist.
    NoWin,
    /// The time ran out.
    Unknown,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Win => "win",
            Self::Loss => "loss",
            Self::NoWin => "none",
            Self::Unknown => "unknown",
        })
    }
}

/// The result of [`Engine::solve`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether the side to move wins.
    pub verdict: Verdict,
    /// The moves of a win or a loss: played out to the end if there is a proof, else as far as the search saw.
    pub line: Vec<Point>,
    /// The time to the verdict.
    pub time: Duration,
    /// The whole tree of a win. One by fours always has it; see [`SolveOptions::proof_time`] for the others.
    pub proof: Option<Proof>,
}

/// What [`Engine::solve`] looks for, and for how long. The default is any forced win, for a second.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct SolveOptions {
    fours_only: bool,
    time: Duration,
    proof_time: Option<Duration>,
}

impl Default for SolveOptions {
    fn default() -> Self {
        Self { fours_only: false, time: Duration::from_secs(1), proof_time: None }
    }
}

impl SolveOptions {
    /// Any forced win, for a second.
    pub fn new() -> Self {
        Self::default()
    }

    /// Look only for a win by continuous fours (VCF).
    pub fn fours_only(self) -> Self {
        Self { fours_only: true, ..self }
    }

    /// Give up after `time`.
    pub fn time(self, time: Duration) -> Self {
        Self { time: time.min(LONGEST), ..self }
    }

    /// After a win, take up to `time` more to build its proof. Without this, only a quick proof is built.
    pub fn proof_time(self, time: Duration) -> Self {
        Self { proof_time: Some(time.min(LONGEST)), ..self }
    }
}

/// The first search for fours, and a proof that was not asked for, each get one part in this many of the time.
const SIDE_TASK_SHARE: u32 = 20;
/// The first turn of the threat search: for the position asked about, and for one inside a proof.
const FIRST_SLICE: Duration = Duration::from_millis(50);
const FIRST_SLICE_IN_A_PROOF: Duration = Duration::from_millis(10);

impl Engine {
    /// Decides whether the side to move wins by force, at full strength. A win need not be the shortest.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use fivefold::{Engine, Game, Rule, Size, SolveOptions, Verdict, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Standard, Size::default(), &parse_moves("f8 a1 g8 a15 h6 o1 h7 o15")?)?;
    /// let minute = Duration::from_secs(60);
    /// let solution = Engine::new().solve(&game, &SolveOptions::new().time(minute).proof_time(minute))?;
    /// assert_eq!(solution.verdict, Verdict::Win);
    /// solution.proof.expect("there was time for it").verify(&game)?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn solve(&mut self, game: &Game, options: &SolveOptions) -> Result<Solution, GameError> {
        game.ensure_ongoing()?;
        Ok(self.at_full_strength(|engine| for_rule!(game.rule(), solve(engine, game, options))))
    }
}

fn solve<R: RuleKind>(engine: &mut Engine, game: &Game, options: &SolveOptions) -> Solution {
    let SolveOptions { fours_only, time, proof_time } = *options;
    let started = Instant::now();
    let solution = |verdict, line, proof| Solution { verdict, line, time: started.elapsed(), proof };
    let fours_time = if fours_only { time } else { time / SIDE_TASK_SHARE };
    match Fours::default().complete(&mut Position::<R>::new(game), started + fours_time) {
        FoursOutcome::Win(proof) => {
            return solution(Verdict::Win, played_out(game, proof.longest_line()), Some(proof));
        }
        FoursOutcome::None if fours_only => return solution(Verdict::NoWin, Vec::new(), None),
        FoursOutcome::OutOfTime if fours_only => return solution(Verdict::Unknown, Vec::new(), None),
        _ => engine.clear(),
    }
    let threats = Threats::<R>::new(game, &engine.eval_config);
    let mut solver =
        Solver { engine, threats, game: game.clone(), deadline: started + time, total_time: time };
    let (verdict, line) = solver.decide(FIRST_SLICE);
    let mut solution = solution(verdict, line, None);
    if verdict == Verdict::Win {
        solver.deadline = match proof_time {
            Some(proof_time) => Instant::now() + proof_time,
            // Even unasked, a proof that comes quickly gives the best line.
            None => solver.deadline.min(Instant::now() + time / SIDE_TASK_SHARE),
        };
        solution.proof = solver.prove_move(solution.line[0].into());
        if let Some(proof) = &solution.proof {
            solution.line = played_out(game, proof.longest_line());
        }
    }
    solution
}

/// Continues a line that ends in a four to the five, or to the foul that would block it.
fn played_out(start: &Game, mut line: Vec<Point>) -> Vec<Point> {
    let mut game = start.clone();
    if line.iter().any(|&point| game.play(point).is_err()) {
        return line;
    }
    while let Some(point) = five_point(&game, start.to_move())
        && game.play(point).is_ok()
    {
        line.push(point);
    }
    line
}

fn five_point(game: &Game, color: Color) -> Option<Point> {
    let board = game.board();
    board.empty_points().find(|&point| board.winning_row(game.rule(), point, color).is_some())
}

struct Solver<'a, R> {
    engine: &'a mut Engine,
    threats: Threats<R>,
    /// Kept in step with the position of `threats`.
    game: Game,
    deadline: Instant,
    /// The time asked for, which sizes the main search's table.
    total_time: Duration,
}

impl<R: RuleKind> Solver<'_, R> {
    /// Alternates between the two searches in growing slices; each keeps what it has learned.
    fn decide(&mut self, mut slice: Duration) -> (Verdict, Vec<Point>) {
        let mut verdict = Verdict::Unknown;
        while Instant::now() < self.deadline {
            if verdict == Verdict::Unknown {
                match self.threats.solve(self.deadline.min(Instant::now() + slice)) {
                    ThreatsVerdict::Win(cell) => return (Verdict::Win, vec![cell.point()]),
                    ThreatsVerdict::None => verdict = Verdict::NoWin,
                    ThreatsVerdict::Unknown => {}
                }
            }
            // Where a win by threats exists, the other search finds it sooner.
            let until = self.deadline.min(Instant::now() + slice / 4);
            let limits = Limits::new().move_time(self.total_time.max(slice) * 2).until_proven();
            let Ok(found) = self.engine.think_until(&self.game, &limits, || Instant::now() >= until) else {
                break;
            };
            match found.score {
                Score::Win(_) => return (Verdict::Win, found.line),
                Score::Loss(_) => return (Verdict::Loss, found.line),
                // Both searches have run out of things to try.
                Score::Estimate(_) if verdict == Verdict::NoWin && Instant::now() < until => break,
                Score::Estimate(_) => slice = (slice * 2).min(self.total_time),
            }
        }
        (verdict, Vec::new())
    }

    fn prove(&mut self) -> Option<Proof> {
        if let Some(proof) = self.threats.fours.quick(&mut self.threats.position) {
            return Some(proof);
        }
        let (verdict, line) = self.decide(FIRST_SLICE_IN_A_PROOF);
        if verdict == Verdict::Win { self.prove_move(line[0].into()) } else { None }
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
        let can_go_on = self.game.outcome().is_none() && Instant::now() < self.deadline;
        let proof = if can_go_on { visit(self) } else { None };
        self.threats.undo();
        self.game.undo();
        proof
    }
}
