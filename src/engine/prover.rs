//! One thread's work on a forced win. The search of threats and the main search take turns in growing slices,
//! each keeping what it has learned, and a proof is built from both.

use std::panic::resume_unwind;

use super::{Engine, Limits};
use crate::game::{Color, Game, Point, Rule};
use crate::proof::{Proof, verify_until};
use crate::search::Score;
use crate::solve::{Budget, Outcome, Threats, defences_against};
use crate::threat::{Cell, Position, RuleKind, SpiteFour, Threat};

/// The nodes of the first turn.
const FIRST_SLICE: u64 = 4_000;
/// Inside a proof most positions are solved already, by one search or the other.
pub(super) const SHORT_SLICE: u64 = 500;
/// The main search's nodes for 16 of the other's. It finds fewer wins by threats, but others that need a quiet move.
const MAIN_SHARE: u64 = 2;
/// Its table is lost when it grows, so it starts with room for many turns.
const PLANNED_NODES: u64 = 300_000;
/// With fewer spite fours, conceding them saves too little to pay for a second search.
const LEAST_SPITE_FOURS: usize = 2;

/// What is known of the attacker's win.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Finding {
    Unknown,
    /// No series of threats wins; the main search may yet find another way.
    NoThreats,
    /// Nor has the main search anything left to try.
    Exhausted,
    /// With the moves that the search saw: at least one, if the attacker is to move.
    Win(Vec<Point>),
    Loss(Vec<Point>),
}

impl Finding {
    /// The more that it tells, the higher.
    pub fn rank(&self) -> u8 {
        match self {
            Self::Unknown => 0,
            Self::NoThreats => 1,
            Self::Exhausted => 2,
            Self::Win(_) | Self::Loss(_) => 3,
        }
    }

    pub fn learn(&mut self, news: Self) {
        if news.rank() > self.rank() {
            *self = news;
        }
    }

    pub fn is_final(&self) -> bool {
        !matches!(self, Self::Unknown | Self::NoThreats)
    }
}

pub(super) struct Prover<R> {
    attacker: Color,
    plain: Solver<R>,
    /// The same position with the defender's spite fours conceded.
    conceded: Option<Solver<R>>,
    /// The proof of the last finding, if it had to be built.
    checked: Option<Proof>,
}

/// A search of threats, and the game that follows its position.
struct Solver<R> {
    threats: Threats<R>,
    game: Game,
    /// The main search, which can take only a real position.
    engine: Option<Engine>,
    main_share: u64,
    pairs: Vec<[Point; 2]>,
}

impl<R: RuleKind> Prover<R> {
    /// A prover for each thread, in `bytes` together.
    pub fn team(attacker: Color, engine: &Engine, game: &Game, threads: usize, bytes: usize) -> Vec<Self> {
        (0..threads as u64).map(|seed| Self::new(attacker, engine, game, bytes / threads, seed)).collect()
    }

    fn new(attacker: Color, parent: &Engine, game: &Game, bytes: usize, seed: u64) -> Self {
        let mut engine = Engine {
            tuning: parent.tuning.clone(),
            eval_config: parent.eval_config.clone(),
            ..Engine::new()
        };
        engine.set_table_limit(bytes as u64 / 4);
        engine.storage.plan_for(PLANNED_NODES);
        let fours = Position::<R>::spite_fours(game, attacker, Proof::MAX_PAIRS);
        let is_worth_conceding = fours.len() >= LEAST_SPITE_FOURS;
        let bytes = bytes / 4 * 3 / (1 + usize::from(is_worth_conceding));
        let solver = |fours: &[SpiteFour], engine| {
            let position = Position::conceding(game, attacker, fours);
            Solver {
                threats: Threats::new(position, game, attacker, &parent.eval_config, bytes, seed),
                game: game.clone(),
                engine,
                main_share: MAIN_SHARE,
                pairs: fours.iter().map(|four| four.points()).collect(),
            }
        };
        let conceded = is_worth_conceding.then(|| solver(&fours, None));
        Self { attacker, plain: solver(&[], Some(engine)), conceded, checked: None }
    }

    /// For a team on one position, where the main searches would repeat each other: leaves that to one member.
    pub fn divide_work(team: &mut [Self]) {
        if let [first, second, others @ ..] = team {
            second.plain.main_share = 128;
            others.iter_mut().chain([first]).for_each(|prover| prover.plain.main_share = 1);
        }
    }

    /// Works until the finding is final or the budget is spent.
    pub fn decide(&mut self, budget: &mut Budget) -> Finding {
        until_final(FIRST_SLICE, budget, |slice, budget| self.take_turn(None, slice, budget))
    }

    /// One turn of each search, after `first` if there is one. That move must not end the game.
    pub fn take_turn(&mut self, first: Option<Point>, slice: u64, budget: &mut Budget) -> Finding {
        if let Some(line) = self.win_conceding(first, slice, budget) {
            return Finding::Win(line);
        }
        let attacker = self.attacker;
        self.plain.after(first, |solver| solver.take_turn(attacker, slice, budget))
    }

    fn win_conceding(&mut self, first: Option<Point>, slice: u64, budget: &mut Budget) -> Option<Vec<Point>> {
        let attacker = self.attacker;
        let is_paired =
            |solver: &Solver<R>| first.is_some_and(|first| solver.pairs.as_flattened().contains(&first));
        let conceded = self.conceded.as_mut().filter(|solver| !is_paired(solver))?;
        let Finding::Win(line) = conceded.after(first, |solver| solver.take_turn(attacker, slice, budget))
        else {
            return None;
        };
        if conceded.game.rule() == Rule::Freestyle {
            return Some(line);
        }
        // The attack starts with the move given, or else with the move found.
        let (before, attack) = match first {
            Some(first) if conceded.game.to_move() == attacker => (None, first),
            _ => (first, line[0]),
        };
        self.checked = conceded.after(before, |solver| solver.checked_proof(attack, budget));
        if self.checked.is_none() {
            self.conceded = None;
        }
        self.checked.as_ref().map(|_| line)
    }

    /// The whole tree of the win that [`Prover::decide`] found.
    pub fn proof(&mut self, attack: Point, budget: &mut Budget) -> Option<Proof> {
        let conceding = self.conceded.as_mut().filter(|solver| solver.threats.knows_win(attack.into()));
        match conceding {
            Some(solver) => self.checked.take().or_else(|| solver.prove_with_pairs(attack, budget)),
            None => self.plain.prove_move(attack, budget),
        }
    }
}

fn until_final(
    mut slice: u64,
    budget: &mut Budget,
    mut take_turn: impl FnMut(u64, &mut Budget) -> Finding,
) -> Finding {
    let mut known = Finding::Unknown;
    while !known.is_final() && !budget.is_spent() {
        known.learn(take_turn(slice, budget));
        slice = slice.saturating_add(slice / 2);
    }
    known
}

impl<R: RuleKind> Solver<R> {
    fn take_turn(&mut self, attacker: Color, slice: u64, budget: &mut Budget) -> Finding {
        let by_threats = match budget.slice(slice, |budget| self.threats.solve(budget)) {
            Outcome::Win(first) => return Finding::Win(first.into_iter().map(Cell::point).collect()),
            Outcome::None => Finding::NoThreats,
            Outcome::Unknown => Finding::Unknown,
        };
        let nodes = (slice / 16).saturating_mul(self.main_share).min(budget.nodes_left());
        let Some(engine) = self.engine.as_mut().filter(|_| nodes > 0 && !budget.is_spent()) else {
            return by_threats;
        };
        let limits = Limits::new().nodes(nodes).reuse_table().until_proven();
        let Ok(found) = engine.think_until(&self.game, &limits, || budget.is_interrupted()) else {
            return by_threats;
        };
        budget.spend(found.nodes);
        match (found.score, self.game.to_move() == attacker) {
            (Score::Win(_), true) | (Score::Loss(_), false) => Finding::Win(found.line),
            (Score::Loss(_), true) | (Score::Win(_), false) => Finding::Loss(found.line),
            _ if by_threats == Finding::NoThreats && found.depth >= Limits::MAX_DEPTH => Finding::Exhausted,
            _ => by_threats,
        }
    }

    fn checked_proof(&mut self, attack: Point, budget: &mut Budget) -> Option<Proof> {
        let proof = self.prove_with_pairs(attack, budget)?;
        verify_until(&self.game, &proof, &|| budget.is_interrupted()).is_ok().then_some(proof)
    }

    fn prove_with_pairs(&mut self, attack: Point, budget: &mut Budget) -> Option<Proof> {
        Some(Proof { pairs: self.pairs.clone(), ..self.prove_move(attack, budget)? })
    }

    fn prove(&mut self, budget: &mut Budget) -> Option<Proof> {
        if let Some(proof) = self.threats.fours.quick(&mut self.threats.position, budget) {
            return Some(proof);
        }
        let attacker = self.game.to_move();
        let finding =
            until_final(SHORT_SLICE, budget, |slice, budget| match self.take_turn(attacker, slice, budget) {
                Finding::NoThreats if self.engine.is_none() => Finding::Exhausted,
                finding => finding,
            });
        let Finding::Win(line) = finding else { return None };
        self.prove_move(line[0], budget)
    }

    fn prove_move(&mut self, attack: Point, budget: &mut Budget) -> Option<Proof> {
        self.proving_after(attack, budget, |solver, budget| {
            let Threats { position, fours, .. } = &mut solver.threats;
            let us = position.side();
            let (default, defences) = if position.has(!us, Threat::Five) {
                (None, position.legal_blocks().into_iter().flatten().collect())
            } else if let Some(threat) = position.after_pass(|position| fours.threat(position, budget)) {
                let defences = defences_against(position, &threat);
                (Some(threat), defences)
            } else {
                (None, position.empty_cells().cells().filter(|&cell| !position.is_foul(cell, us)).collect())
            };
            let answer = |reply: Cell| {
                Some((reply.point(), solver.proving_after(reply.point(), budget, Self::prove)?))
            };
            Some(Proof::new(attack, defences.into_iter().map(answer).collect::<Option<_>>()?, default))
        })
    }

    /// `None` if the move ends the game, which no line of a proof does before its last four.
    fn proving_after(
        &mut self,
        point: Point,
        budget: &mut Budget,
        prove: impl FnOnce(&mut Self, &mut Budget) -> Option<Proof>,
    ) -> Option<Proof> {
        budget.spend(1);
        self.after(Some(point), |solver| {
            (solver.game.outcome().is_none() && !budget.is_spent()).then(|| prove(solver, budget))?
        })
    }

    fn after<T>(&mut self, point: Option<Point>, visit: impl FnOnce(&mut Self) -> T) -> T {
        let Some(point) = point else { return visit(self) };
        self.game.play(point).expect("the solvers move only on empty points of a game that goes on");
        self.threats.position.make(point.into());
        let result = visit(self);
        self.threats.undo();
        self.game.undo_move();
        result
    }
}

/// Runs `work` for each worker on a thread of its own, with an equal part of `budget`.
/// Workers for which the system has no thread go without.
pub(super) fn in_parallel<W: Send, T: Send>(
    workers: &mut [W],
    budget: &mut Budget,
    work: impl Fn(&mut W, &mut Budget) -> T + Sync,
) -> Vec<T> {
    let mut budgets = budget.split(workers.len());
    let work = &work;
    let results = std::thread::scope(|scope| {
        let mut jobs = workers.iter_mut().zip(&mut budgets);
        let own = jobs.next();
        let spawn = |(worker, budget)| {
            std::thread::Builder::new().spawn_scoped(scope, move || work(worker, budget)).ok()
        };
        let helpers: Vec<_> = jobs.map_while(spawn).collect();
        let own = own.map(|(worker, budget)| work(worker, budget));
        let joined =
            helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        own.into_iter().chain(joined).collect()
    });
    budget.spend(budgets.iter().map(Budget::nodes).sum());
    results
}
