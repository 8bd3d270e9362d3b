//! Every move that wins, and every move that defends. The moves take turns, so that one hard case hides no other.

use std::sync::Mutex;
use std::time::Duration;

use super::prover::{Finding, Forced, Prover, SHORT_SLICE};
use super::{Solution, SolveOptions, Task, Verdict, solve};
use crate::{Engine, Observer};
use fivefold_core::clock::Instant;
use fivefold_core::solve::{Budget, Fours, Outcome};
use fivefold_core::threat::{Position, RuleKind, for_rule};
use fivefold_rules::{Color, Game, GameError, Point};

/// The moves that do what was asked. A legal move in neither list is proven not to.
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
    /// What [`Engine::solve`] says of the position itself. A side that wins needs no defence.
    pub own: Solution,
    /// What the opponent could do if the side to move passed.
    pub threat: Solution,
    /// The moves against which [`Engine::solve`] finds no win. Empty unless the threat is a win.
    pub list: MoveList,
}

/// If solving finds no win in all of its limits, the moves get one part in this many on top.
const LAST_SHARE: u32 = 10;
/// Once no threats win after a move, its turns are this many times shorter.
const SETTLED_SHARE: u64 = 16;

/// Each legal move, and whether the attacker wins after it.
type Findings = Vec<(Point, Finding)>;

impl Engine {
    /// Every first move that is proven to win, that of [`Engine::solve`] among them.
    ///
    /// A quiet move can seldom be shown not to win, so most are undecided unless only fours count.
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
        self.winning_moves_with(game, options, &mut || false)
    }

    /// Like [`Engine::winning_moves`], but `observer` may stop it.
    pub fn winning_moves_with(
        &mut self,
        game: &Game,
        options: &SolveOptions,
        observer: &mut dyn Observer,
    ) -> Result<MoveList, GameError> {
        game.ensure_ongoing()?;
        Ok(Task::run(options, observer, |task| self.list_wins(game, task)))
    }

    fn list_wins(&mut self, game: &Game, task: &Task) -> MoveList {
        let started = Instant::now();
        let budget = &mut task.budget(1);
        let solution = for_rule!(game.rule(), solve(self, game, task, budget));
        let is_won = solution.verdict == Verdict::Win;
        let mut findings = by_the_rules(game, game.to_move());
        for (point, finding) in &mut findings {
            if is_won && *point == solution.line[0] {
                finding.learn(Finding::Win(Forced::default()));
            } else if !is_won && solution.is_final {
                finding.learn(Finding::Exhausted);
            }
        }
        let rest = &mut if is_won { budget.within(budget) } else { task.budget(LAST_SHARE) };
        for_rule!(game.rule(), try_moves(self, game, game.to_move(), &mut findings, task, rest));
        let is_win = |finding: &Finding| matches!(finding, Finding::Win(_));
        MoveList::new(&findings, is_win, started, solution.nodes + rest.nodes())
    }

    /// The win that the opponent threatens, and every move against which no win is found.
    ///
    /// The limits hold for each search, and every move that is listed has had one of its own.
    /// To see how another move loses, play it and [solve](Engine::solve).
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
        self.defences_with(game, options, &mut || false)
    }

    /// Like [`Engine::defences`], but `observer` sees the list grow, and may stop it.
    pub fn defences_with(
        &mut self,
        game: &Game,
        options: &SolveOptions,
        observer: &mut dyn Observer,
    ) -> Result<Defences, GameError> {
        Task::run(options, observer, |task| self.list_defences(game, task))
    }

    fn list_defences(&mut self, game: &Game, task: &Task) -> Result<Defences, GameError> {
        let started = Instant::now();
        let attacker = !game.to_move();
        let own = task.solve(self, game)?;
        let threat = task.solve(self, &game.without_history(attacker))?;
        let has_candidates = threat.verdict == Verdict::Win && own.verdict != Verdict::Loss;
        let mut findings = if has_candidates { by_the_rules(game, attacker) } else { Vec::new() };
        // Most moves lose quickly, and alike, so they first share one search.
        let budget = &mut task.budget(1);
        for_rule!(game.rule(), try_moves(self, game, attacker, &mut findings, task, budget));
        let mut nodes = own.nodes + threat.nodes + budget.nodes();
        let holds = |finding: &Finding| matches!(finding, Finding::Exhausted | Finding::Loss(_));
        let mut defences = Defences { own, threat, list: MoveList::new(&findings, holds, started, nodes) };
        // The likeliest defences go first, in case the caller cannot wait for all.
        let mut waiting: Vec<_> =
            (0..findings.len()).filter(|&at| !findings[at].1.is_final()).rev().collect();
        waiting.sort_by_key(|&at| findings[at].1.rank());
        while let Some(at) = waiting.pop().filter(|_| !task.observer.should_stop()) {
            task.observer.tell(|observer| observer.on_defences(&defences, waiting.len() + 1));
            let (point, finding) = &mut findings[at];
            let mut after = game.clone();
            after.play(*point)?;
            let solution = task.solve(self, &after)?;
            nodes += solution.nodes;
            match solution.verdict {
                Verdict::Win => *finding = Finding::Win(Forced::default()),
                Verdict::NoWin | Verdict::Loss if !task.observer.should_stop() => {
                    *finding = Finding::Exhausted
                }
                _ => {}
            }
            defences.list = MoveList::new(&findings, holds, started, nodes);
        }
        Ok(defences)
    }
}

impl MoveList {
    fn new(findings: &Findings, is_listed: impl Fn(&Finding) -> bool, started: Instant, nodes: u64) -> Self {
        let points = |test: &dyn Fn(&Finding) -> bool| {
            findings.iter().filter(|(_, finding)| test(finding)).map(|&(point, _)| point).collect()
        };
        Self {
            moves: points(&is_listed),
            undecided: points(&|finding| !finding.is_final()),
            time: started.elapsed(),
            nodes,
        }
    }
}

/// All is unknown but the moves that end the game.
fn by_the_rules(game: &Game, attacker: Color) -> Findings {
    let finding = |point| {
        let mut after = game.clone();
        match after.play(point).ok().and(after.outcome()) {
            Some(outcome) if outcome.winner() == Some(attacker) => Finding::Win(Forced::default()),
            Some(_) => Finding::Exhausted,
            None => Finding::Unknown,
        }
    };
    let legal = game.board().empty_points().filter(|&point| game.is_legal(point));
    legal.map(|point| (point, finding(point))).collect()
}

/// Adds to `findings` what the moves can find in one budget.
fn try_moves<R: RuleKind>(
    engine: &mut Engine,
    game: &Game,
    attacker: Color,
    findings: &mut Findings,
    task: &Task,
    budget: &mut Budget,
) {
    let (threads, bytes) = engine.storage.release_for_solver();
    let is_attacking = game.to_move() == attacker;
    // A defence that stops every threat is due a search of its own.
    let is_open =
        |finding: &Finding| if is_attacking { !finding.is_final() } else { *finding == Finding::Unknown };
    if task.options.fours_only {
        let mut workers: Vec<_> =
            (0..threads).map(|_| (Fours::new(bytes / threads), Position::<R>::new(game))).collect();
        take_turns(findings, is_open, &mut workers, budget, |(fours, position), point, slice, budget| {
            let outcome = budget.slice(slice, |budget| {
                if is_attacking {
                    fours.starting_with(position, point.into(), budget)
                } else {
                    position.after(point.into(), |position| fours.complete(position, budget))
                }
            });
            match outcome {
                Outcome::Win(_) => Finding::Win(Forced::default()),
                Outcome::None => Finding::Exhausted,
                Outcome::Unknown => Finding::Unknown,
            }
        });
    } else {
        let mut provers = Prover::<R>::team(attacker, engine, game, threads, bytes);
        take_turns(findings, is_open, &mut provers, budget, |prover, point, slice, budget| {
            prover.take_turn(Some(point), slice, budget)
        });
    }
}

/// Gives each open move a turn, and again with twice the nodes, until none is open or the budget is spent.
fn take_turns<W: Send>(
    findings: &mut Findings,
    is_open: impl Fn(&Finding) -> bool + Sync,
    workers: &mut [W],
    budget: &mut Budget,
    take_turn: impl Fn(&mut W, Point, u64, &mut Budget) -> Finding + Sync,
) {
    let mut slice = SHORT_SLICE;
    // Fewer nodes than workers cannot be shared out.
    while findings.iter().any(|(_, finding)| is_open(finding))
        && !budget.is_interrupted()
        && budget.nodes_left() >= workers.len() as u64
    {
        let queue = Mutex::new(findings.iter_mut().filter(|(_, finding)| is_open(finding)));
        let next = || queue.lock().ok()?.next();
        budget.in_parallel(workers, |worker, budget| {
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
