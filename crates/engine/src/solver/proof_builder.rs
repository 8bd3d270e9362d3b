//! Builds the tree of a win by solving each position in it again, which the searches' tables make quick.

use std::collections::HashMap;
use std::sync::Arc;

use super::prover::{Finding, SHORT_SLICE, Solver, until_final};
use fivefold_core::solve::{Budget, Threats, defences_against};
use fivefold_core::threat::{Cell, RuleKind, Threat};
use fivefold_records::proof::{Proof, Subtrees, verify_within};
use fivefold_rules::Point;

/// Even the least memory limit leaves this much beside the tables.
const LEAST_BYTES: usize = 6 << 20;
/// For each position that is remembered, in a map that is half empty and doubling.
const BYTES_PER_POSITION: usize = 50;

/// The parts of a proof that are built, so that a transposition is proven once.
pub(super) struct ProofCache {
    subtrees: Subtrees,
    by_position: HashMap<u64, Arc<Proof>>,
    bytes: usize,
}

impl ProofCache {
    /// Half of `bytes` is for the subtrees, and a quarter each for the positions and for a check.
    pub fn new(bytes: usize) -> Self {
        let bytes = bytes.max(LEAST_BYTES);
        Self { subtrees: Subtrees::new(bytes / 2), by_position: HashMap::new(), bytes }
    }

    fn remember(&mut self, key: u64, proof: &Arc<Proof>) {
        if self.by_position.len() >= self.bytes / 4 / BYTES_PER_POSITION {
            self.by_position.clear();
        }
        self.by_position.insert(key, Arc::clone(proof));
    }
}

impl<R: RuleKind> Solver<R> {
    /// `None` if the budget or the memory runs out.
    pub fn prove_with_pairs(&mut self, attack: Point, budget: &mut Budget) -> Option<Proof> {
        let proof = self.prove_move(attack, budget)?;
        Some(Proof::clone(&proof).with_pairs(self.pairs.clone()))
    }

    pub fn checked_proof(&mut self, attack: Point, budget: &mut Budget) -> Option<Proof> {
        let proof = self.prove_with_pairs(attack, budget)?;
        let checked = verify_within(&self.game, &proof, self.cache.bytes / 4, &|_| budget.is_interrupted());
        checked.is_ok().then_some(proof)
    }

    fn prove(&mut self, budget: &mut Budget) -> Option<Arc<Proof>> {
        let key = self.threats.position.key();
        if let Some(known) = self.cache.by_position.get(&key) {
            return Some(Arc::clone(known));
        }
        if let Some(proof) = self.threats.fours.quick(&mut self.threats.position, budget) {
            return Some(self.cache.subtrees.share_whole(&proof));
        }
        let attacker = self.game.to_move();
        let finding =
            until_final(SHORT_SLICE, budget, |slice, budget| match self.take_turn(attacker, slice, budget) {
                Finding::NoThreats if self.engine.is_none() => Finding::Exhausted,
                finding => finding,
            });
        let Finding::Win(forced) = finding else { return None };
        let proof = self.prove_move(forced.line[0], budget)?;
        self.cache.remember(key, &proof);
        Some(proof)
    }

    fn prove_move(&mut self, attack: Point, budget: &mut Budget) -> Option<Arc<Proof>> {
        self.proving_after(attack, budget, |solver, budget| {
            let (default, defences) = solver.defences(budget)?;
            let mut replies = Vec::new();
            for reply in defences.into_iter().map(Cell::point) {
                let answer = solver.proving_after(reply, budget, Self::prove)?;
                if default.as_ref().is_none_or(|default| !Arc::ptr_eq(default, &answer)) {
                    replies.push((reply, answer));
                }
            }
            let subtrees = &mut solver.cache.subtrees;
            (!subtrees.is_full()).then(|| subtrees.share(Proof::new(attack, replies, default)))
        })
    }

    /// The answer to a pass, unless that is a five, and the moves that may need another.
    fn defences(&mut self, budget: &mut Budget) -> Option<(Option<Arc<Proof>>, Vec<Cell>)> {
        let Threats { position, fours, .. } = &mut self.threats;
        let us = position.side();
        if position.has(!us, Threat::Five) {
            return Some((None, position.legal_blocks().into_iter().flatten().collect()));
        }
        if let Some(threat) = position.after_pass(|position| fours.threat(position, budget)) {
            let defences = defences_against(position, &threat);
            return Some((Some(self.cache.subtrees.share_whole(&threat)), defences));
        }
        let legal = position.empty_cells().cells().filter(|&cell| !position.is_foul(cell, us)).collect();
        self.game.pass().ok()?;
        let evaluator = self.threats.pass(&self.game);
        let default = self.prove(budget);
        self.threats.undo_pass(evaluator);
        self.game.undo_move();
        Some((Some(default?), legal))
    }

    /// `None` if the move ends the game, which no line of a proof does before its last four.
    fn proving_after(
        &mut self,
        point: Point,
        budget: &mut Budget,
        prove: impl FnOnce(&mut Self, &mut Budget) -> Option<Arc<Proof>>,
    ) -> Option<Arc<Proof>> {
        budget.spend(1);
        self.after(Some(point), |solver| {
            (solver.game.outcome().is_none() && !budget.is_spent()).then(|| prove(solver, budget))?
        })
    }
}
