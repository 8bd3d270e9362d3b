//! One thread's work on a forced win. The search of threats and the main search take turns in growing slices,
//! each keeping what it has learned.

use super::proof_builder::ProofCache;
use crate::{Analysis, Engine, Limits};
use fivefold_core::search::{Query, Score, may_be_zugzwang};
use fivefold_core::solve::{Budget, Outcome, Threats};
use fivefold_core::threat::{Cell, Position, RuleKind, SpiteFour};
use fivefold_records::proof::Proof;
use fivefold_rules::{Color, Game, Move, Point, Rule};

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
    Win(Forced),
    Loss(Forced),
}

/// What a search saw of a forced result.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Forced {
    /// At least one move, if the winner is to move.
    pub line: Vec<Point>,
    /// The most that it takes. The search of threats does not count them.
    pub plies: Option<u32>,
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
pub(super) struct Solver<R> {
    pub threats: Threats<R>,
    pub game: Game,
    /// The main search, which can take only a real position.
    pub engine: Option<Engine>,
    main_share: u64,
    pub pairs: Vec<[Point; 2]>,
    pub cache: ProofCache,
}

impl<R: RuleKind> Prover<R> {
    /// A prover for each thread, in `bytes` together.
    pub fn team(attacker: Color, engine: &Engine, game: &Game, threads: usize, bytes: usize) -> Vec<Self> {
        (0..threads as u64).map(|seed| Self::new(attacker, engine, game, bytes / threads, seed)).collect()
    }

    fn new(attacker: Color, parent: &Engine, game: &Game, bytes: usize, seed: u64) -> Self {
        let mut engine = parent.with_same_evaluation();
        engine.set_table_limit(bytes as u64 / 4);
        engine.storage.plan_for(PLANNED_NODES);
        let fours = Position::<R>::spite_fours(game, attacker, Proof::MAX_PAIRS);
        let is_worth_conceding = fours.len() >= LEAST_SPITE_FOURS;
        // A quarter is the main search's, and an eighth is for a proof, which only one of the two solvers builds.
        let cache_bytes = bytes / 8;
        let bytes = bytes / 8 * 5 / (1 + usize::from(is_worth_conceding));
        let solver = |fours: &[SpiteFour], engine| {
            let position = Position::conceding(game, attacker, fours);
            Solver {
                threats: Threats::new(position, game, attacker, &parent.eval_config, bytes, seed),
                cache: ProofCache::new(cache_bytes),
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
        if let Some(forced) = self.win_conceding(first, slice, budget) {
            return Finding::Win(forced);
        }
        let attacker = self.attacker;
        self.plain.after(first, |solver| solver.take_turn(attacker, slice, budget))
    }

    fn win_conceding(&mut self, first: Option<Point>, slice: u64, budget: &mut Budget) -> Option<Forced> {
        let attacker = self.attacker;
        let is_paired =
            |solver: &Solver<R>| first.is_some_and(|first| solver.pairs.as_flattened().contains(&first));
        let conceded = self.conceded.as_mut().filter(|solver| !is_paired(solver))?;
        let Finding::Win(forced) = conceded.after(first, |solver| solver.take_turn(attacker, slice, budget))
        else {
            return None;
        };
        if conceded.game.rule() == Rule::Freestyle {
            return Some(forced);
        }
        // The attack starts with the move given, or else with the move found.
        let (before, attack) = match first {
            Some(first) if conceded.game.to_move() == attacker => (None, first),
            _ => (first, forced.line[0]),
        };
        self.checked = conceded.after(before, |solver| solver.checked_proof(attack, budget));
        if self.checked.is_none() {
            self.conceded = None;
        }
        self.checked.as_ref().map(|_| forced)
    }

    /// The whole tree of the win that [`Prover::decide`] found.
    pub fn proof(&mut self, attack: Point, budget: &mut Budget) -> Option<Proof> {
        let conceding = self.conceded.as_mut().filter(|solver| solver.threats.knows_win(attack.into()));
        match conceding {
            Some(solver) => self.checked.take().or_else(|| solver.prove_with_pairs(attack, budget)),
            None => self.plain.prove_with_pairs(attack, budget),
        }
    }
}

pub(super) fn until_final(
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
    pub fn take_turn(&mut self, attacker: Color, slice: u64, budget: &mut Budget) -> Finding {
        let by_threats = match budget.slice(slice, |budget| self.threats.solve(budget)) {
            Outcome::Win(first) => {
                return Finding::Win(Forced {
                    line: first.into_iter().map(Cell::point).collect(),
                    plies: None,
                });
            }
            Outcome::None => Finding::NoThreats,
            Outcome::Unknown => Finding::Unknown,
        };
        let nodes = (slice / 16).saturating_mul(self.main_share);
        let Some(found) =
            self.engine.as_mut().and_then(|engine| search_or_pass(engine, &self.game, nodes, budget))
        else {
            return by_threats;
        };
        let forced = |plies| Forced { line: found.line, plies: Some(plies) };
        match (found.score, self.game.to_move() == attacker) {
            (Score::Win(plies), true) | (Score::Loss(plies), false) => Finding::Win(forced(plies)),
            (Score::Loss(plies), true) | (Score::Win(plies), false) => Finding::Loss(forced(plies)),
            _ if by_threats == Finding::NoThreats && found.depth >= Limits::MAX_DEPTH => Finding::Exhausted,
            _ => by_threats,
        }
    }

    pub fn after<T>(&mut self, point: Option<Point>, visit: impl FnOnce(&mut Self) -> T) -> T {
        let Some(point) = point else { return visit(self) };
        self.game.play(point).expect("the solvers move only on empty points of a game that goes on");
        self.threats.position.make(point.into());
        let result = visit(self);
        self.threats.undo();
        self.game.undo_move();
        result
    }
}

/// The main search has no pass at its root, so a loss there stands only if a pass loses too.
fn search_or_pass(engine: &mut Engine, game: &Game, nodes: u64, budget: &mut Budget) -> Option<Analysis> {
    let found = search(engine, game, nodes, budget)?;
    let Score::Loss(plies) = found.score else { return Some(found) };
    let drawn = |depth, found| Some(Analysis { score: Score::Estimate(0), depth, ..found });
    if game.history().last() == Some(&Move::Pass) {
        return drawn(Limits::MAX_DEPTH, found);
    }
    if !may_be_zugzwang(game.rule(), game.board().empty_points().count()) {
        return Some(found);
    }
    let mut passed = game.clone();
    passed.pass().ok()?;
    let answer = search(engine, &passed, nodes, budget)?;
    match answer.score {
        Score::Win(more) => Some(Analysis { score: Score::Loss(plies.max(more + 1)), ..found }),
        Score::Loss(_) => drawn(Limits::MAX_DEPTH, found),
        Score::Estimate(_) => drawn(answer.depth, found),
    }
}

fn search(engine: &mut Engine, game: &Game, nodes: u64, budget: &mut Budget) -> Option<Analysis> {
    let nodes = nodes.min(budget.nodes_left());
    if nodes == 0 || budget.is_spent() {
        return None;
    }
    let limits = Limits::new().nodes(nodes).reuse_table().until_proven();
    let query = Query { allows_passes: true, ..Query::default() };
    let found = engine.examine(game, &limits, &query, &mut || budget.is_interrupted(), None).ok()?;
    budget.spend(found.nodes);
    Some(found)
}
