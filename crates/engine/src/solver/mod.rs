//! Solving a position: what is asked, what comes back, and how the work is shared out.

mod move_lists;
mod proof_builder;
mod prover;
mod shortest;
#[cfg(test)]
mod tests;

use std::time::Duration;

use crate::limits::LONGEST;
use crate::observer::SharedObserver;
use crate::{Engine, Observer};
use fivefold_core::clock::Instant;
use fivefold_core::solve::{Budget, Fours, Outcome};
use fivefold_core::threat::{Position, RuleKind, for_rule};
use fivefold_records::proof::Proof;
use fivefold_rules::{Color, Game, GameError, Point};
pub use move_lists::{Defences, MoveList};
use prover::{Finding, Forced, Prover};
pub use shortest::{Optimality, ShortestWin};

/// What [`Engine::solve`] decided for the side to move. As text it is `win`, `loss`, `none` or `unknown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Verdict {
    /// It wins by force.
    Win,
    /// It loses by force. A search for fours alone never says so.
    Loss,
    /// It has no win of the kind looked for: by fours, or by threats, which are moves after which a pass would
    /// lose to a short series of fours. A win with quiet moves may still exist.
    #[strum(to_string = "none")]
    NoWin,
    /// The time or the nodes ran out first. A win may exist.
    Unknown,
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
    /// Positions entered.
    pub nodes: u64,
    /// The whole tree of a win. One by fours always has it; see [`SolveOptions::proof_time`] for the others.
    pub proof: Option<Proof>,
    /// The most that a win or a loss takes, if it is known.
    pub(super) plies: Option<u32>,
    /// More time would not change the verdict.
    pub(super) is_final: bool,
}

/// What [`Engine::solve`] looks for, and for how long. The default is any forced win, for a second.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct SolveOptions {
    pub(super) fours_only: bool,
    time: Option<Duration>,
    nodes: Option<u64>,
    proof_time: Option<Duration>,
    /// A win that comes without its length gets the limits again, for a proof to count it in.
    pub(super) needs_length: bool,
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
        Self { time: Some(time.min(LONGEST)), ..self }
    }

    /// Give up after about `count` positions. With no time beside it, and one thread, the result repeats.
    pub fn nodes(self, count: u64) -> Self {
        Self { nodes: Some(count), ..self }
    }

    /// After a win, take up to `time` more to build its proof, within the memory limit.
    /// Without this, only a quick proof is built.
    pub fn proof_time(self, time: Duration) -> Self {
        Self { proof_time: Some(time.min(LONGEST)), ..self }
    }
}

/// One call of the solver: its options, and who watches it.
struct Task<'a> {
    options: &'a SolveOptions,
    observer: &'a SharedObserver<'a>,
    should_stop: &'a dyn Fn() -> bool,
}

impl<'a> Task<'a> {
    fn run<T>(options: &SolveOptions, observer: &mut dyn Observer, work: impl FnOnce(&Task) -> T) -> T {
        let observer = &SharedObserver::new(observer);
        work(&Task { options, observer, should_stop: &|| observer.should_stop() })
    }

    /// One part in `parts` of the limits, from now.
    fn budget(&self, parts: u32) -> Budget<'a> {
        let SolveOptions { time, nodes, .. } = self.options;
        let time = time.unwrap_or(if nodes.is_some() { LONGEST } else { DEFAULT_TIME });
        Budget::new(nodes.unwrap_or(u64::MAX) / u64::from(parts), Instant::now() + time / parts)
            .stopped_by(self.should_stop)
    }

    fn solve(&self, engine: &mut Engine, game: &Game) -> Result<Solution, GameError> {
        game.ensure_ongoing()?;
        Ok(for_rule!(game.rule(), solve(engine, game, self, &mut self.budget(1))))
    }
}

const DEFAULT_TIME: Duration = Duration::from_secs(1);
/// The first search for fours, and a proof that was not asked for, each get one part in this many of the limits.
const SIDE_TASK_SHARE: u32 = 20;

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
        self.solve_with(game, options, &mut || false)
    }

    /// Like [`Engine::solve`], but `observer` may stop it.
    pub fn solve_with(
        &mut self,
        game: &Game,
        options: &SolveOptions,
        observer: &mut dyn Observer,
    ) -> Result<Solution, GameError> {
        Task::run(options, observer, |task| task.solve(self, game))
    }
}

fn solve<R: RuleKind>(engine: &mut Engine, game: &Game, task: &Task, budget: &mut Budget) -> Solution {
    let started = Instant::now();
    let nodes_before = budget.nodes();
    let (threads, bytes) = engine.storage.release_for_solver();
    let mut fours_budget =
        budget.within(&task.budget(if task.options.fours_only { 1 } else { SIDE_TASK_SHARE }));
    let by_fours = Fours::new(bytes).complete(&mut Position::<R>::new(game), &mut fours_budget);
    budget.spend(fours_budget.nodes());
    let mut solution = Solution {
        verdict: Verdict::Unknown,
        line: Vec::new(),
        time: started.elapsed(),
        nodes: 0,
        proof: None,
        plies: None,
        is_final: false,
    };
    match by_fours {
        Outcome::Win(proof) => {
            solution.verdict = Verdict::Win;
            solution.proof = Some(proof);
        }
        Outcome::None if task.options.fours_only => solution.verdict = Verdict::NoWin,
        Outcome::Unknown if task.options.fours_only => {}
        _ => {
            let mut provers = Prover::<R>::team(game.to_move(), engine, game, threads, bytes);
            Prover::divide_work(&mut provers);
            let findings = budget.in_parallel(&mut provers, |prover, budget| {
                let finding = prover.decide(budget);
                if finding.is_final() {
                    budget.cancel();
                }
                finding
            });
            solution.time = started.elapsed();
            let best = findings.into_iter().zip(provers).max_by_key(|(finding, _)| finding.rank());
            if let Some((finding, prover)) = best {
                conclude(&mut solution, finding, prover, task, budget);
            }
        }
    }
    if let Some(proof) = &solution.proof {
        solution.line = played_out(game, proof.longest_line());
        solution.plies = Some(2 * proof.most_moves(game) - 1);
    }
    solution.is_final |=
        solution.verdict == Verdict::Win || (task.options.fours_only && solution.verdict == Verdict::NoWin);
    solution.nodes = budget.nodes() - nodes_before;
    solution
}

fn conclude<R: RuleKind>(
    solution: &mut Solution,
    finding: Finding,
    mut prover: Prover<R>,
    task: &Task,
    budget: &mut Budget,
) {
    solution.is_final = finding.is_final();
    (solution.verdict, Forced { line: solution.line, plies: solution.plies }) = match finding {
        Finding::Win(forced) => (Verdict::Win, forced),
        Finding::Loss(forced) => (Verdict::Loss, forced),
        Finding::NoThreats | Finding::Exhausted => (Verdict::NoWin, Forced::default()),
        Finding::Unknown => (Verdict::Unknown, Forced::default()),
    };
    if solution.verdict == Verdict::Win {
        task.observer.tell(|observer| observer.on_win_found());
        let mut proof_budget = match task.options.proof_time {
            Some(time) => Budget::new(u64::MAX, Instant::now() + time).stopped_by(task.should_stop),
            None if task.options.needs_length && solution.plies.is_none() => task.budget(1),
            // Even unasked, a proof that comes quickly gives the best line.
            None => budget.within(&task.budget(SIDE_TASK_SHARE)),
        };
        solution.proof = prover.proof(solution.line[0], &mut proof_budget);
        budget.spend(proof_budget.nodes());
    }
}

/// Continues a line that ends in a four to the five, or to the foul that would block it.
pub(super) fn played_out(start: &Game, mut line: Vec<Point>) -> Vec<Point> {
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
