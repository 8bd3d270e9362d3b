//! Wins by continuous threats, by depth-first proof-number search.
//!
//! A move is a threat if the attacker would have a short series of fours after a pass.

mod expansion;

use super::estimates::{DELAY_WEIGHT, VISIT_COST};
use super::history::{History, Line};
use super::table::{Edge, Numbers, Table};
use super::{Budget, Fours, Outcome};
use crate::eval::{EvalConfig, Evaluator};
use crate::threat::{Cell, Position, RuleKind};
use fivefold_rules::{Color, Game};

/// Keeps a limit above the number that it was derived from, so that a child always gets work to do.
const ROUNDING: f32 = 1.001;
/// A child is searched until it looks this much worse than the next best, so that the search seldom turns back
/// (the 1 + epsilon trick).
const ATTACK_THRESHOLD: f32 = 1.2;
/// Likewise for a defence. Turning back gains less there, since every defence has to be refuted in the end.
const DEFENCE_THRESHOLD: f32 = 1.6;
/// Factors multiply along a line, and an open position's number must stay finite and above zero.
const MAX_COST_FACTOR: f32 = 30.0;
const MIN_NUMBER: f32 = 1e-20;
const MAX_NUMBER: f32 = 1e30;

pub struct Threats<R> {
    pub position: Position<R>,
    pub fours: Fours,
    evaluator: Evaluator,
    eval_config: EvalConfig,
    attacker: Color,
    table: Table,
    history: History,
    /// Varies the priors, so that threads search differently.
    noise: Option<fastrand::Rng>,
}

impl<R: RuleKind> Threats<R> {
    /// `position` stands for that of `game`. With a `seed` other than 0, moves come in another order.
    pub fn new(
        position: Position<R>,
        game: &Game,
        attacker: Color,
        eval_config: &EvalConfig,
        bytes: usize,
        seed: u64,
    ) -> Self {
        Self {
            evaluator: eval_config.evaluator(&position, game.rule(), game.size()),
            eval_config: eval_config.clone(),
            position,
            fours: Fours::new(bytes / 8),
            attacker,
            table: Table::new(bytes / 16 * 13),
            history: History::new(bytes / 16),
            noise: (seed != 0).then(|| fastrand::Rng::with_seed(seed)),
        }
    }

    /// Searches on from where the last call stopped. A win comes with its move, if the attacker is to move.
    pub fn solve(&mut self, budget: &mut Budget) -> Outcome<Option<Cell>> {
        let numbers = self.search(Numbers::UNLIMITED, Line::default(), budget);
        let is_attacking = self.position.side() == self.attacker;
        match (numbers.proof == 0.0, numbers.disproof == 0.0) {
            (true, _) if is_attacking => Outcome::Win(self.table.proven_move(self.position.key())),
            (_, true) if !is_attacking => Outcome::Win(None),
            (false, false) => Outcome::Unknown,
            _ => Outcome::None,
        }
    }

    /// Whether this search has proven that `cell` wins.
    pub fn knows_win(&self, cell: Cell) -> bool {
        self.table.proven_move(self.position.key()) == Some(cell)
    }

    /// Gives the turn away. An evaluator cannot follow that, so the old one is put by for [`Threats::undo_pass`].
    pub fn pass(&mut self, game: &Game) -> Evaluator {
        self.position.pass();
        let fresh = self.eval_config.evaluator(&self.position, game.rule(), game.size());
        std::mem::replace(&mut self.evaluator, fresh)
    }

    pub fn undo_pass(&mut self, evaluator: Evaluator) {
        self.position.pass();
        self.evaluator = evaluator;
    }

    /// Takes back a move made on `position`.
    pub fn undo(&mut self) {
        self.position.undo();
        self.evaluator.rewind(self.position.ply());
    }

    /// Works on this node until one of its numbers reaches its limit.
    fn search(&mut self, limits: Numbers, line: Line, budget: &mut Budget) -> Numbers {
        let key = self.position.key();
        let nodes_before = budget.nodes();
        budget.spend(1);
        let is_attacking = self.position.side() == self.attacker;
        let Some(mut node) = self.enter(line, budget) else {
            return Numbers { proof: 1.0, disproof: 1.0 };
        };
        let threshold = if is_attacking { ATTACK_THRESHOLD } else { DEFENCE_THRESHOLD };
        let numbers = loop {
            let (total, best, second) = combine(&node.edges);
            if total.proof >= limits.proof || total.disproof >= limits.disproof || budget.is_spent() {
                if is_attacking && total.proof == 0.0 && !line.is_delayed {
                    self.history.record_win(line, node.edges[best].cell);
                }
                break total;
            }
            if node.edges[best].is_rest() {
                node.edges.swap_remove(best);
                self.widen(&mut node.edges, line, budget);
                continue;
            }
            let edge = &mut node.edges[best];
            let child_limits = Numbers {
                proof: ((limits.disproof - total.disproof) / weight(edge) + edge.numbers.disproof) * ROUNDING,
                disproof: limits.proof.min(second * threshold) / edge.cost_factor * ROUNDING,
            };
            let next = self.extended(line, edge);
            let visit_began = budget.nodes();
            self.position.make(edge.cell);
            let child = self.search(child_limits, next, budget);
            self.undo();
            if is_attacking {
                edge.cost_factor = (edge.cost_factor * VISIT_COST).min(MAX_COST_FACTOR);
            }
            if is_attacking && !line.is_delayed {
                self.history.record_visit(edge.cell, budget.nodes() - visit_began, child.disproof == 0.0);
            }
            let proof = child.disproof * edge.cost_factor;
            let is_open = child.proof > 0.0 && child.disproof > 0.0;
            let proof = if is_open { proof.clamp(MIN_NUMBER, MAX_NUMBER) } else { proof };
            edge.numbers = Numbers { proof, disproof: child.proof };
        };
        let work = u32::try_from(budget.nodes() - nodes_before).unwrap_or(u32::MAX);
        node.work = node.work.saturating_add(work);
        self.table.store(key, node);
        numbers
    }

    fn extended(&self, line: Line, edge: &Edge) -> Line {
        if line.is_delayed || edge.is_delay {
            return Line { is_delayed: edge.is_delay, ..line };
        }
        let stone_key = self.position.key() ^ self.position.key_after(edge.cell);
        let line = Line { key: line.key ^ stone_key, ..line };
        if self.position.side() == self.attacker {
            Line { attacks_key: line.attacks_key ^ stone_key, last_attack: edge.cell, ..line }
        } else {
            line
        }
    }
}

fn weight(edge: &Edge) -> f32 {
    if edge.is_delay { DELAY_WEIGHT } else { 1.0 }
}

/// A node's numbers, its most promising move, and the proof number of the next best.
fn combine(edges: &[Edge]) -> (Numbers, usize, f32) {
    let mut total = Numbers::DISPROVEN;
    let mut best = 0;
    let mut second = f32::INFINITY;
    for (at, edge) in edges.iter().enumerate() {
        total.disproof += edge.numbers.disproof * weight(edge);
        if edge.numbers.proof < total.proof {
            best = at;
            second = total.proof;
            total.proof = edge.numbers.proof;
        } else if edge.numbers.proof < second {
            second = edge.numbers.proof;
        }
    }
    (total, best, second)
}
