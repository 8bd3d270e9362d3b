//! Wins by continuous threats, by depth-first proof-number search.
//!
//! A move is a threat if the attacker would have a connected series of fours after a pass. The network
//! sets the first proof and disproof numbers, so that likely moves in promising positions come first.

use rustc_hash::FxHashMap;

use super::fours::Fours;
use super::zone;
use crate::clock::Instant;
use crate::eval::{EvalConfig, Evaluator, PRIOR_UNIT, RatedMove, win_rate};
use crate::game::{Color, Game};
use crate::threat::{Cell, Position, RuleKind, Threat};

/// The search stops at this many stored moves, which take about 500 MB.
const MAX_EDGES: usize = 30_000_000;
/// A child is searched until it looks this much worse than the next best, so that the search seldom turns back.
const PATIENCE: f32 = 1.5;
/// Keeps a limit above the number that it was derived from, so that a child always gets work to do.
const ROUNDING: f32 = 1.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win(Cell),
    None,
    Unknown,
}

/// The work still needed to show that the side to move gets its way, and that it does not.
#[derive(Clone, Copy)]
struct Numbers {
    success: f32,
    failure: f32,
}

const SUCCESS: Numbers = Numbers { success: 0.0, failure: f32::INFINITY };
const FAILURE: Numbers = Numbers { success: f32::INFINITY, failure: 0.0 };

/// A move, with its numbers for the side that plays it.
#[derive(Clone, Copy)]
struct Edge {
    cell: Cell,
    numbers: Numbers,
    /// How much the prior makes work under this move count against it.
    handicap: f32,
}

pub struct Threats<R> {
    pub position: Position<R>,
    pub fours: Fours,
    evaluator: Evaluator,
    attacker: Color,
    nodes: FxHashMap<u64, Vec<Edge>>,
    edges: usize,
    deadline: Instant,
}

impl<R: RuleKind> Threats<R> {
    pub fn new(game: &Game, eval_config: &EvalConfig) -> Self {
        let position = Position::new(game);
        let evaluator = eval_config.evaluator(&position, game.rule(), game.size());
        let (nodes, deadline) = (FxHashMap::default(), Instant::now());
        Self {
            position,
            fours: Fours::default(),
            evaluator,
            attacker: game.to_move(),
            nodes,
            edges: 0,
            deadline,
        }
    }

    /// Searches on from where the last call stopped. The attacker must be to move.
    pub fn solve(&mut self, deadline: Instant) -> Verdict {
        self.deadline = deadline;
        let numbers = self.search(Numbers { success: f32::INFINITY, failure: f32::INFINITY });
        let winning = self.nodes[&self.position.key()].iter().find(|edge| edge.numbers.success == 0.0);
        winning.map_or(if numbers.failure == 0.0 { Verdict::None } else { Verdict::Unknown }, |edge| {
            Verdict::Win(edge.cell)
        })
    }

    /// Takes back a move made on `position`.
    pub fn undo(&mut self) {
        self.position.undo();
        self.evaluator.rewind(self.position.ply());
    }

    /// Works on this node until one of its numbers reaches its limit.
    fn search(&mut self, limits: Numbers) -> Numbers {
        let key = self.position.key();
        let mut edges = self.nodes.remove(&key).unwrap_or_else(|| self.expand());
        let numbers = loop {
            let (mut best, mut second, mut total) = (0, f32::INFINITY, FAILURE);
            for (at, edge) in edges.iter().enumerate() {
                total.failure += edge.numbers.failure;
                if edge.numbers.success < total.success {
                    (best, second, total.success) = (at, total.success, edge.numbers.success);
                } else {
                    second = second.min(edge.numbers.success);
                }
            }
            if total.success >= limits.success || total.failure >= limits.failure || self.is_spent() {
                break total;
            }
            let edge = &mut edges[best];
            let child_limits = Numbers {
                success: (limits.failure - total.failure + edge.numbers.failure) * ROUNDING,
                failure: limits.success.min(second * PATIENCE) / edge.handicap * ROUNDING,
            };
            self.position.make(edge.cell);
            let child = self.search(child_limits);
            self.undo();
            edge.numbers = Numbers { success: child.failure * edge.handicap, failure: child.success };
        };
        // Most moves prove to be no threat, and need not be kept.
        edges.retain(|edge| edge.numbers.failure > 0.0);
        self.nodes.insert(key, edges);
        numbers
    }

    fn is_spent(&self) -> bool {
        self.edges >= MAX_EDGES || Instant::now() >= self.deadline
    }

    fn expand(&mut self) -> Vec<Edge> {
        let edges = if self.position.side() == self.attacker { self.attacks() } else { self.defences() };
        self.edges += edges.len() + 4;
        edges
    }

    fn attacks(&mut self) -> Vec<Edge> {
        if let Some(proof) = self.fours.quick(&mut self.position) {
            return vec![settled(proof.attack.into())];
        }
        if self.position.has(!self.attacker, Threat::Five) {
            return self.blocks();
        }
        let defences = self.position.defences();
        let cells = defences.as_ref().map_or_else(|| self.position.near_cells(), |defences| defences.cells);
        let cells: Vec<_> =
            cells.cells().filter(|&cell| !self.position.is_foul(cell, self.attacker)).collect();
        // Proving is harder in a poor position and after an unlikely move, and disproving easier.
        // The exponents lie on a wide plateau.
        let chance = win_rate(self.evaluator.value(&self.position)).clamp(0.01, 0.99);
        let (effort, resilience) = (1.0 / chance, (chance / (1.0 - chance)).powf(0.75));
        let edge = |(cell, share): (Cell, f32)| Edge {
            cell,
            numbers: Numbers { success: effort * share.powf(-0.4), failure: resilience * share.max(1e-3) },
            handicap: share.powf(-0.1),
        };
        self.shares(&cells, defences.is_some()).map(edge).collect()
    }

    fn defences(&mut self) -> Vec<Edge> {
        if self.position.has(!self.attacker, Threat::Five) || self.position.empty_count() == 0 {
            return vec![settled(Cell::NONE)];
        }
        if self.position.has(self.attacker, Threat::Five) {
            return self.blocks();
        }
        let Some(threat) = self.position.after_pass(|position| self.fours.quick(position)) else {
            return vec![settled(Cell::NONE)];
        };
        let cells = zone::defences(&mut self.position, &threat);
        // A likely defence is tried first, and is the most work to refute.
        let edge = |(cell, share): (Cell, f32)| Edge {
            cell,
            numbers: Numbers { success: share.powf(-0.3), failure: share.powf(0.4) },
            handicap: 1.0,
        };
        self.shares(&cells, true).map(edge).collect()
    }

    fn blocks(&mut self) -> Vec<Edge> {
        let edge = |cell| Edge { cell, numbers: Numbers { success: 1.0, failure: 1.0 }, handicap: 1.0 };
        self.position.legal_blocks().into_iter().flatten().map(edge).collect()
    }

    /// Each cell, with how likely it is beside the likeliest.
    fn shares(&mut self, cells: &[Cell], threatened: bool) -> impl Iterator<Item = (Cell, f32)> + use<R> {
        let mut moves: Vec<_> = cells.iter().map(|&cell| RatedMove::new(cell, 0)).collect();
        self.evaluator.rate_moves(&self.position, threatened, &mut moves);
        let best = moves.iter().max().map_or(0, |best| best.prior());
        moves.into_iter().map(move |rated| {
            (rated.cell(), ((rated.prior() - best) as f32 / PRIOR_UNIT as f32).max(-20.0).exp())
        })
    }
}

/// A move that is known to give its side what it wants.
fn settled(cell: Cell) -> Edge {
    Edge { cell, numbers: SUCCESS, handicap: 1.0 }
}
