//! Every move that wins, and every move that defends. The moves take turns, so that one hard case hides no other.

use std::sync::Mutex;
use std::time::Duration;

use super::prover::{Finding, Prover, SHORT_SLICE, in_parallel};
use super::solver::solve;
use super::{Engine, Solution, SolveOptions, Verdict};
use crate::clock::Instant;
use crate::game::{Color, Game, GameError, Point};
use crate::solve::{Budget, Fours, Outcome};
use crate::threat::{Position, RuleKind, for_rule};

/// The moves that do what was asked. A legal move in neither list was shown not to, in the sense of
/// [`Verdict::NoWin`] where that takes the lack of a win.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MoveList {
    /// Row by row.
    pub moves: Vec<Point>,
    /// The moves for which the time or the nodes ran out.
    pub undecided: Vec<Point>,
    /// The time taken.
    pub time: Duration,
    /// Positions entered.
    pub nodes: u64,
}

/// The result of [`Engine::defences`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Defences {
    /// What the opponent could do if the side to move passed.
    pub threat: Solution,
    /// The moves after which the opponent has no win of the kind looked for. Empty unless the threat is a win.
    pub list: MoveList,
}

/// The threat gets one part in this many of the limits, at most.
const THREAT_SHARE: u32 = 2;
/// Once no threats win after a move, its turns are this many times shorter.
const SETTLED_SHARE: u64 = 16;

impl Engine {
    /// Every first move that wins by force.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Rule, Size, SolveOptions, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Standard, Size::default(), &parse_moves("g8 a1 h8 a15 i8 o1")?)?;
    /// let wins = Engine::new().winning_moves(&game, &SolveOptions::new().fours_only())?;
    /// assert_eq!((wins.moves, wins.undecided), (parse_moves("f8 j8")?, vec![]));
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn winning_moves(&mut self, game: &Game, options: &SolveOptions) -> Result<MoveList, GameError> {
        game.ensure_ongoing()?;
        let started = Instant::now();
        let budget = &mut options.budget(1);
        let findings = for_rule!(game.rule(), try_moves(self, game, game.to_move(), options, budget));
        Ok(MoveList::new(&findings, |finding| matches!(finding, Finding::Win(_)), started, budget))
    }

    /// The win that the opponent threatens, and every move that stops it.
    ///
    /// Against fours alone, any four of one's own stops the threat for the moment, and is listed.
    /// Against threats it is listed only if the opponent has no win after blocking it.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Rule, Size, SolveOptions, Verdict, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Freestyle, Size::default(), &parse_moves("g8 a1 h8 a15 i8")?)?;
    /// let defences = Engine::new().defences(&game, &SolveOptions::new().fours_only())?;
    /// assert_eq!(defences.threat.verdict, Verdict::Win);
    /// assert_eq!(defences.list.moves, parse_moves("f8 j8")?);
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn defences(&mut self, game: &Game, options: &SolveOptions) -> Result<Defences, GameError> {
        game.ensure_ongoing()?;
        let started = Instant::now();
        let attacker = !game.to_move();
        let budget = &mut options.budget(1);
        let passed = Game::from_board(game.rule(), game.board().clone(), attacker);
        let threat = for_rule!(game.rule(), solve(self, &passed, options, &mut options.budget(THREAT_SHARE)));
        budget.spend(threat.nodes);
        let findings = match threat.verdict {
            Verdict::Win => for_rule!(game.rule(), try_moves(self, game, attacker, options, budget)),
            _ => Vec::new(),
        };
        let holds = |finding: &Finding| !matches!(finding, Finding::Win(_) | Finding::Unknown);
        Ok(Defences { threat, list: MoveList::new(&findings, holds, started, budget) })
    }
}

impl MoveList {
    fn new(
        findings: &[(Point, Finding)],
        is_listed: impl Fn(&Finding) -> bool,
        started: Instant,
        budget: &Budget,
    ) -> Self {
        let points = |test: &dyn Fn(&Finding) -> bool| {
            findings.iter().filter(|(_, finding)| test(finding)).map(|&(point, _)| point).collect()
        };
        Self {
            moves: points(&is_listed),
            undecided: points(&|finding| *finding == Finding::Unknown),
            time: started.elapsed(),
            nodes: budget.nodes(),
        }
    }
}

/// Whether `attacker` wins after each legal move.
fn try_moves<R: RuleKind>(
    engine: &mut Engine,
    game: &Game,
    attacker: Color,
    options: &SolveOptions,
    budget: &mut Budget,
) -> Vec<(Point, Finding)> {
    let (threads, bytes) = engine.storage.lend();
    let legal = game.board().empty_points().filter(|&point| game.is_legal(point));
    let mut findings: Vec<_> = legal.map(|point| (point, by_the_rules(game, point, attacker))).collect();
    if options.fours_only {
        let mut workers: Vec<_> =
            (0..threads).map(|_| (Fours::new(bytes / threads), Position::<R>::new(game))).collect();
        take_turns(&mut findings, &mut workers, budget, |(fours, position), point, slice, budget| {
            let outcome = budget.slice(slice, |budget| {
                if game.to_move() == attacker {
                    fours.starting_with(position, point.into(), budget)
                } else {
                    position.after(point.into(), |position| fours.complete(position, budget))
                }
            });
            match outcome {
                Outcome::Win(_) => Finding::Win(Vec::new()),
                Outcome::None => Finding::Exhausted,
                Outcome::Unknown => Finding::Unknown,
            }
        });
    } else {
        let mut provers = Prover::<R>::team(attacker, engine, game, threads, bytes);
        take_turns(&mut findings, &mut provers, budget, |prover, point, slice, budget| {
            prover.take_turn(Some(point), slice, budget)
        });
    }
    findings
}

/// The finding for a move that ends the game.
fn by_the_rules(game: &Game, point: Point, attacker: Color) -> Finding {
    let mut after = game.clone();
    match after.play(point).ok().and(after.outcome()) {
        Some(outcome) if outcome.winner() == Some(attacker) => Finding::Win(Vec::new()),
        Some(_) => Finding::Exhausted,
        None => Finding::Unknown,
    }
}

/// Gives each open move a turn, and again with twice the nodes, until all are final or the budget is spent.
fn take_turns<W: Send>(
    findings: &mut [(Point, Finding)],
    workers: &mut [W],
    budget: &mut Budget,
    take_turn: impl Fn(&mut W, Point, u64, &mut Budget) -> Finding + Sync,
) {
    let mut slice = SHORT_SLICE;
    // Fewer nodes than workers cannot be shared out.
    while findings.iter().any(|(_, finding)| !finding.is_final())
        && !budget.is_interrupted()
        && budget.nodes_left() >= workers.len() as u64
    {
        let queue = Mutex::new(findings.iter_mut().filter(|(_, finding)| !finding.is_final()));
        let next = || queue.lock().ok()?.next();
        in_parallel(workers, budget, |worker, budget| {
            while !budget.is_spent()
                && let Some((point, known)) = next()
            {
                let slice = if *known == Finding::NoThreats { slice / SETTLED_SHARE } else { slice };
                known.learn(take_turn(worker, *point, slice, budget));
            }
        });
        slice = slice.saturating_mul(2);
    }
}
