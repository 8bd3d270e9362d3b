//! The moves that a search of threats tries in a position.

use super::Threats;
use crate::eval::{PRIOR_UNIT, RatedMove};
use crate::solve::estimates::{Attack, Prospects, favour};
use crate::solve::history::{Line, Precedent};
use crate::solve::table::{Edge, Node, Numbers};
use crate::solve::{Budget, zone};
use crate::threat::{Cell, LineClass, RuleKind, Threat};

/// Of some seventy attacks few are ever tried, so only those within this factor of the likeliest are listed.
const WIDENING: f32 = 16.0;
/// Rating a position's moves takes about as long as entering this many positions.
const RATING_NODES: u64 = 7;
/// Likewise for its value alone.
const VALUE_NODES: u64 = 2;

impl<R: RuleKind> Threats<R> {
    /// The position as the table has it, or else a new one.
    pub(super) fn enter(&mut self, line: Line, budget: &mut Budget) -> Option<Node> {
        let Some(mut node) = self.table.take(self.position.key()) else { return self.expand(line, budget) };
        if self.position.side() == self.attacker && !self.position.has(!self.attacker, Threat::Five) {
            self.follow_precedents(&mut node.edges, line, budget);
        }
        Some(node)
    }

    /// Once one defence is refuted the others mostly fall to the same moves, but their positions were rated before.
    fn follow_precedents(&mut self, edges: &mut Vec<Edge>, line: Line, budget: &mut Budget) {
        for precedent in [Precedent::SameLine, Precedent::SameAttacks] {
            let Some(cell) = self.history.winner(line, precedent) else { continue };
            if let Some(edge) = edges.iter_mut().find(|edge| edge.cell == cell) {
                favour(edge, precedent);
            } else if precedent == Precedent::SameLine && edges.iter().any(Edge::is_rest) {
                let prospects = self.prospects(budget);
                edges.extend(self.repetition(line, &prospects));
            }
        }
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
        let prospects = self.prospects(budget);
        self.repetition(line, &prospects).into_iter().chain([prospects.unrated_attacks()]).collect()
    }

    fn prospects(&mut self, budget: &mut Budget) -> Prospects {
        budget.spend(VALUE_NODES);
        Prospects::new(self.evaluator.value(&self.position))
    }

    /// The attack that won after the same line. It mostly wins again, and then no other need be rated.
    fn repetition(&mut self, line: Line, prospects: &Prospects) -> Option<Edge> {
        let cell = self.history.winner(line, Precedent::SameLine)?;
        let is_playable = self.position.empty_cells().contains(cell)
            && !self.position.is_foul(cell, self.attacker)
            && self.position.defences().is_none_or(|defences| defences.cells.contains(cell));
        is_playable.then(|| prospects.attacks()(&self.describe(cell, 0, Precedent::SameLine, line)))
    }

    /// What the estimates need to know about the attack on `cell`.
    fn describe(&self, cell: Cell, gap: i32, precedent: Precedent, line: Line) -> Attack {
        Attack {
            cell,
            gap,
            best_line: self.position.best_line(cell, self.attacker),
            is_lone: self.position.second_best_line(cell, self.attacker) < LineClass::Two,
            precedent,
            is_detached: line.last_attack != Cell::NONE && !cell.shares_a_five_with(line.last_attack),
            doubt: self.history.doubt(cell),
        }
    }

    /// Adds the likeliest of the attacks that `edges` lacks, and one edge for the rest.
    pub(super) fn widen(&mut self, edges: &mut Vec<Edge>, line: Line, budget: &mut Budget) {
        let mut others = self.rated_attacks(line, budget);
        others.retain(|other| edges.iter().all(|edge| edge.cell != other.cell));
        let limit = others.iter().map(|edge| edge.numbers.proof).fold(f32::INFINITY, f32::min) * WIDENING;
        let mut rest = Numbers::DISPROVEN;
        others.retain(|&Edge { numbers, .. }| {
            if numbers.proof > limit {
                rest = Numbers {
                    proof: rest.proof.min(numbers.proof),
                    disproof: rest.disproof + numbers.disproof,
                };
            }
            numbers.proof <= limit
        });
        others.extend((rest.disproof > 0.0).then_some(Edge::rest(rest)));
        edges.extend(others);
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
        let precedents = [Precedent::SameLine, Precedent::SameAttacks, Precedent::SameLastAttack]
            .map(|precedent| (self.history.winner(line, precedent), precedent));
        let edge = |rated: &RatedMove| {
            let cell = rated.cell();
            let precedent = precedents.iter().find(|(winner, _)| *winner == Some(cell));
            let precedent = precedent.map_or(Precedent::None, |&(_, kind)| kind);
            estimate(&self.describe(cell, best - rated.prior(), precedent, line))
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
        // Every defence has to be refuted, so their order is not worth the mixing.
        if self.position.side() == self.attacker {
            self.evaluator.mix_priors(&self.position, threatened, moves);
        }
        if let Some(rng) = &mut self.noise {
            moves.iter_mut().for_each(|rated| *rated = rated.raised(rng.i32(0..3 * PRIOR_UNIT)));
        }
        moves.iter().max().map_or(0, |best| best.prior())
    }
}

/// A move that is known to give its side what it wants.
fn settled(cell: Cell) -> Vec<Edge> {
    vec![Edge::new(cell, Numbers::PROVEN)]
}
