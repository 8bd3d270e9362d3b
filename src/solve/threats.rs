//! Wins by continuous threats, by depth-first proof-number search.
//!
//! A move is a threat if the attacker would have a connected series of fours after a pass. The network
//! sets the first proof and disproof numbers, so that likely moves in promising positions come first.

use super::fours::Fours;
use super::hashing::KeyMap;
use super::zone;
use crate::clock::Instant;
use crate::eval::{EvalConfig, Evaluator, PRIOR_UNIT, RatedMove, win_rate};
use crate::game::{Color, Game};
use crate::threat::{Cell, Position, RuleKind, Threat};

/// The search stops at this many stored moves, which take about 500 MB.
const MAX_EDGES: usize = 30_000_000;
/// A child is searched until it looks this much worse than the next best, so that the search seldom turns back
/// (the 1 + epsilon trick).
const THRESHOLD_FACTOR: f32 = 1.5;
/// Keeps a limit above the number that it was derived from, so that a child always gets work to do.
const ROUNDING: f32 = 1.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Win(Cell),
    None,
    Unknown,
}

/// Proof and disproof numbers for the side to move (phi and delta): the work still needed to show that it
/// gets its way, and that it does not.
#[derive(Clone, Copy)]
struct Numbers {
    proof: f32,
    disproof: f32,
}

const PROVEN: Numbers = Numbers { proof: 0.0, disproof: f32::INFINITY };
const DISPROVEN: Numbers = Numbers { proof: f32::INFINITY, disproof: 0.0 };

/// A move, with its numbers for the side that plays it.
#[derive(Clone, Copy)]
struct Edge {
    cell: Cell,
    numbers: Numbers,
    /// How much the prior makes work under this move count against it.
    cost_factor: f32,
}

pub struct Threats<R> {
    pub position: Position<R>,
    pub fours: Fours,
    evaluator: Evaluator,
    attacker: Color,
    nodes: KeyMap<Vec<Edge>>,
    edges: usize,
    deadline: Instant,
}

impl<R: RuleKind> Threats<R> {
    pub fn new(game: &Game, eval_config: &EvalConfig) -> Self {
        let position = Position::new(game);
        let evaluator = eval_config.evaluator(&position, game.rule(), game.size());
        Self {
            position,
            fours: Fours::default(),
            evaluator,
            attacker: game.to_move(),
            nodes: KeyMap::default(),
            edges: 0,
            deadline: Instant::now(),
        }
    }

    /// Searches on from where the last call stopped. The attacker must be to move.
    pub fn solve(&mut self, deadline: Instant) -> Verdict {
        self.deadline = deadline;
        let numbers = self.search(Numbers { proof: f32::INFINITY, disproof: f32::INFINITY });
        let winning = self.nodes[&self.position.key()].iter().find(|edge| edge.numbers.proof == 0.0);
        match winning {
            Some(edge) => Verdict::Win(edge.cell),
            None if numbers.disproof == 0.0 => Verdict::None,
            None => Verdict::Unknown,
        }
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
            let mut best = 0;
            let mut second = f32::INFINITY;
            let mut total = DISPROVEN;
            for (at, edge) in edges.iter().enumerate() {
                total.disproof += edge.numbers.disproof;
                if edge.numbers.proof < total.proof {
                    best = at;
                    second = total.proof;
                    total.proof = edge.numbers.proof;
                } else {
                    second = second.min(edge.numbers.proof);
                }
            }
            if total.proof >= limits.proof || total.disproof >= limits.disproof || self.should_stop() {
                break total;
            }
            let edge = &mut edges[best];
            let child_limits = Numbers {
                proof: (limits.disproof - total.disproof + edge.numbers.disproof) * ROUNDING,
                disproof: limits.proof.min(second * THRESHOLD_FACTOR) / edge.cost_factor * ROUNDING,
            };
            self.position.make(edge.cell);
            let child = self.search(child_limits);
            self.undo();
            edge.numbers = Numbers { proof: child.disproof * edge.cost_factor, disproof: child.proof };
        };
        // Most moves prove to be no threat, and need not be kept.
        edges.retain(|edge| edge.numbers.disproof > 0.0);
        self.nodes.insert(key, edges);
        numbers
    }

    fn should_stop(&self) -> bool {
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
        let proof_scale = 1.0 / chance;
        let disproof_scale = (chance / (1.0 - chance)).powf(0.75);
        let edge = |(cell, share): (Cell, f32)| Edge {
            cell,
            numbers: Numbers {
                proof: proof_scale * share.powf(-0.4),
                disproof: disproof_scale * share.max(1e-3),
            },
            cost_factor: share.powf(-0.1),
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
            numbers: Numbers { proof: share.powf(-0.3), disproof: share.powf(0.4) },
            cost_factor: 1.0,
        };
        self.shares(&cells, true).map(edge).collect()
    }

    fn blocks(&mut self) -> Vec<Edge> {
        let edge = |cell| Edge { cell, numbers: Numbers { proof: 1.0, disproof: 1.0 }, cost_factor: 1.0 };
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
    Edge { cell, numbers: PROVEN, cost_factor: 1.0 }
}
