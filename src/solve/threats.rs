//! Wins by continuous threats, by depth-first proof-number search.
//!
//! A move is a threat if the attacker would have a short series of fours after a pass.

use super::estimates::{Attack, DELAY_WEIGHT, Precedent, Prospects, VISIT_COST};
use super::hashing::{KeyMap, capacity_for};
use super::table::{Edge, Node, Numbers, Table};
use super::{Budget, Fours, Outcome, zone};
use crate::eval::{EvalConfig, Evaluator, PRIOR_UNIT, RatedMove};
use crate::game::{Color, Game};
use crate::threat::{Cell, LineClass, Position, RuleKind, Threat};

/// Keeps a limit above the number that it was derived from, so that a child always gets work to do.
const ROUNDING: f32 = 1.001;
/// A child is searched until it looks this much worse than the next best, so that the search seldom turns back
/// (the 1 + epsilon trick).
const ATTACK_THRESHOLD: f32 = 1.2;
/// Likewise for a defence. Turning back gains less there, since every defence has to be refuted in the end.
const DEFENCE_THRESHOLD: f32 = 1.6;
/// Factors multiply along a line, and an open position's number must stay finite.
const MAX_COST_FACTOR: f32 = 30.0;
const MAX_NUMBER: f32 = 1e30;
/// Rating a position's moves takes about as long as entering this many positions.
const RATING_NODES: u64 = 7;
/// Likewise for its value alone.
const VALUE_NODES: u64 = 2;

pub struct Threats<R> {
    pub position: Position<R>,
    pub fours: Fours,
    evaluator: Evaluator,
    attacker: Color,
    table: Table,
    /// The move that won after each [`Line`], under both of its keys.
    precedents: KeyMap<Cell>,
    max_precedents: usize,
    /// For each attacking move, the next that won after it, against whichever defence.
    killers: Vec<Cell>,
    /// Varies the priors, so that threads search differently.
    noise: Option<fastrand::Rng>,
}

/// The moves from where a search began, less the defender's fours and their blocks.
#[derive(Clone, Copy, Default)]
struct Line {
    key: u64,
    /// Of the attacker's moves alone.
    attacks_key: u64,
    last_attack: Cell,
    /// The defender's four awaits its block.
    is_delayed: bool,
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
            position,
            fours: Fours::new(bytes / 8),
            attacker,
            table: Table::new(bytes / 16 * 13),
            precedents: KeyMap::default(),
            max_precedents: capacity_for::<(u64, Cell)>(bytes / 16),
            killers: vec![Cell::NONE; Cell::COUNT],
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
        let Some(mut node) = self.table.take(key).or_else(|| self.expand(line, budget)) else {
            return Numbers { proof: 1.0, disproof: 1.0 };
        };
        let threshold = if is_attacking { ATTACK_THRESHOLD } else { DEFENCE_THRESHOLD };
        let numbers = loop {
            let (total, best, second) = combine(&node.edges);
            if total.proof >= limits.proof || total.disproof >= limits.disproof || budget.is_spent() {
                if is_attacking && total.proof == 0.0 && !line.is_delayed {
                    self.remember(line, node.edges[best].cell);
                }
                break total;
            }
            if node.edges[best].cell == Cell::NONE {
                node.edges = self.rated_attacks(line, budget);
                continue;
            }
            let edge = &mut node.edges[best];
            let child_limits = Numbers {
                proof: ((limits.disproof - total.disproof) / weight(edge) + edge.numbers.disproof) * ROUNDING,
                disproof: limits.proof.min(second * threshold) / edge.cost_factor * ROUNDING,
            };
            let next = self.extended(line, edge);
            self.position.make(edge.cell);
            let child = self.search(child_limits, next, budget);
            self.undo();
            if is_attacking {
                edge.cost_factor = (edge.cost_factor * VISIT_COST).min(MAX_COST_FACTOR);
            }
            let proof = child.disproof * edge.cost_factor;
            let is_open = child.proof > 0.0;
            edge.numbers =
                Numbers { proof: if is_open { proof.min(MAX_NUMBER) } else { proof }, disproof: child.proof };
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

    fn remember(&mut self, line: Line, winning: Cell) {
        if self.precedents.len() + 2 > self.max_precedents {
            self.precedents.clear();
        }
        self.precedents.insert(line.key, winning);
        self.precedents.insert(!line.attacks_key, winning);
        self.killers[line.last_attack.index()] = winning;
    }

    /// `None` if the budget cut short a search of fours, which might have found a threat.
    fn expand(&mut self, line: Line, budget: &mut Budget) -> Option<Node> {
        let edges = if self.position.side() == self.attacker {
            self.attacks(line, budget)
        } else {
            self.defences(budget)
        };
        (!budget.is_spent()).then_some(Node { edges, work: 0 })
    }

    fn attacks(&mut self, line: Line, budget: &mut Budget) -> Vec<Edge> {
        if let Some(cell) = self.fours.quick_move(&mut self.position, budget) {
            return settled(cell);
        }
        if self.position.has(!self.attacker, Threat::Five) {
            return self.blocks();
        }
        if self.precedents.contains_key(&line.key) {
            return self.rated_attacks(line, budget);
        }
        budget.spend(VALUE_NODES);
        vec![Prospects::new(self.evaluator.value(&self.position)).unrated_attacks()]
    }

    fn rated_attacks(&mut self, line: Line, budget: &mut Budget) -> Vec<Edge> {
        let attacker = self.attacker;
        let defences = self.position.defences();
        let cells = defences.as_ref().map_or_else(|| self.position.near_cells(), |defences| defences.cells);
        let position = &mut self.position;
        // A stone makes a threat by joining others, or by taking a four from the defender.
        let may_threaten = |&cell: &Cell| {
            (position.best_line(cell, attacker) >= LineClass::Two
                || position.best_line(cell, !attacker) >= LineClass::Three)
                && !position.is_foul(cell, attacker)
        };
        let mut moves = Vec::with_capacity(128);
        moves.extend(cells.cells().filter(may_threaten).map(|cell| RatedMove::new(cell, 0)));
        let estimate = Prospects::new(self.evaluator.value(&self.position)).attacks();
        let best = self.rate(&mut moves, defences.is_some(), budget);
        let precedents = [
            (self.precedents.get(&line.key).copied(), Precedent::SameLine),
            (self.precedents.get(&!line.attacks_key).copied(), Precedent::SameAttacks),
            (Some(self.killers[line.last_attack.index()]), Precedent::SameLastAttack),
        ];
        let edge = |rated: &RatedMove| {
            let cell = rated.cell();
            let precedent = precedents.iter().find(|(winner, _)| *winner == Some(cell));
            estimate(&Attack {
                cell,
                gap: best - rated.prior(),
                best_line: self.position.best_line(cell, attacker),
                is_lone: self.position.second_best_line(cell, attacker) < LineClass::Two,
                precedent: precedent.map_or(Precedent::None, |&(_, kind)| kind),
                is_detached: line.last_attack != Cell::NONE && !cell.shares_a_five_with(line.last_attack),
            })
        };
        moves.iter().map(edge).collect()
    }

    fn defences(&mut self, budget: &mut Budget) -> Vec<Edge> {
        let defender = !self.attacker;
        if self.position.has(defender, Threat::Five) || self.position.empty_count() == 0 {
            return settled(Cell::NONE);
        }
        if self.position.has(self.attacker, Threat::Five) {
            return self.blocks();
        }
        let cells: Vec<_> = if let Some(defences) = self.position.defences() {
            defences.cells.cells().filter(|&cell| !self.position.is_foul(cell, defender)).collect()
        } else if let Some(threat) = self.position.after_pass(|position| self.fours.threat(position, budget))
        {
            zone::candidates(&mut self.position, &threat)
        } else {
            return settled(Cell::NONE);
        };
        if self.fours.quick_move(&mut self.position, budget).is_some() {
            return settled(Cell::NONE);
        }
        let mut moves: Vec<_> = cells.iter().map(|&cell| RatedMove::new(cell, 0)).collect();
        let prospects = Prospects::new(-self.evaluator.value(&self.position));
        let best = self.rate(&mut moves, true, budget);
        let edge = |rated: &RatedMove| {
            let is_four = self.position.threat(rated.cell(), defender) >= Threat::Four;
            prospects.defence(rated.cell(), best - rated.prior(), is_four)
        };
        moves.iter().map(edge).collect()
    }

    fn blocks(&mut self) -> Vec<Edge> {
        let edge = |cell| Edge::new(cell, Numbers { proof: 1.0, disproof: 1.0 });
        self.position.legal_blocks().into_iter().flatten().map(edge).collect()
    }

    /// Gives each move its prior, and returns the best.
    fn rate(&mut self, moves: &mut [RatedMove], threatened: bool, budget: &mut Budget) -> i32 {
        if moves.is_empty() {
            return 0;
        }
        budget.spend(RATING_NODES);
        self.evaluator.rate_moves(&self.position, threatened, moves);
        self.evaluator.mix_priors(&self.position, threatened, moves);
        if let Some(rng) = &mut self.noise {
            moves.iter_mut().for_each(|rated| *rated = rated.raised(rng.i32(0..3 * PRIOR_UNIT)));
        }
        moves.iter().max().map_or(0, |best| best.prior())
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

/// A move that is known to give its side what it wants.
fn settled(cell: Cell) -> Vec<Edge> {
    vec![Edge::new(cell, Numbers::PROVEN)]
}
