//! Is there a win in so many moves? A depth-first search that remembers its failures.
//!
//! The moves counted are the attacker's, with the five and with every block of a four. The defender may pass.

use std::cmp::Reverse;
use std::sync::Arc;

use super::hashing::{KeyMap, capacity_for};
use super::{Budget, Outcome, zone};
use crate::threat::{Cell, CellSet, Position, RuleKind, Threat};
use fivefold_records::proof::{Proof, Subtrees};

/// The moves that the attacker may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Attacks {
    Fours,
    /// Those after which a pass would lose to fours.
    Threats,
    All,
}

pub struct Shortest<'a, 'b> {
    /// The most moves known to be too few, by position and kind of attack.
    failures: KeyMap<u32>,
    max_failures: usize,
    /// For each number of moves left, the last defence that held.
    killers: Vec<Cell>,
    subtrees: Subtrees,
    budget: &'a mut Budget<'b>,
}

impl<'a, 'b> Shortest<'a, 'b> {
    pub fn new(bytes: usize, budget: &'a mut Budget<'b>) -> Self {
        let max_failures = capacity_for::<(u64, u32)>(bytes / 4 * 3);
        let killers = vec![Cell::NONE; Cell::COUNT];
        Self {
            failures: KeyMap::default(),
            max_failures,
            killers,
            subtrees: Subtrees::new((bytes / 4).max(1 << 20)),
            budget,
        }
    }

    /// The quickest win of up to `limit` moves, and their number.
    pub fn solve<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        attacks: Attacks,
        limit: u32,
    ) -> Outcome<(Proof, u32)> {
        match self.quickest(position, attacks, limit) {
            // A failure that the budget caused may hide a quicker win.
            _ if self.budget.is_spent() => Outcome::Unknown,
            Some((proof, moves)) => Outcome::Win((Proof::clone(&proof), moves)),
            None => Outcome::None,
        }
    }

    /// Every node deepens by itself, so that the winner wastes no move against a poor defence either.
    fn quickest<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        attacks: Attacks,
        limit: u32,
    ) -> Option<(Arc<Proof>, u32)> {
        let us = position.side();
        if let Some(five) = position.cells_with(us, Threat::Five).first() {
            return (limit > 0).then(|| (self.subtrees.share(Proof::leaf(five.point())), 1));
        }
        // The last three moves of a win are all threats, and the last two a four and the five.
        let needed = |moves| match moves {
            ..=2 => Attacks::Fours,
            3 if attacks == Attacks::All => Attacks::Threats,
            _ => attacks,
        };
        if limit < 2 || (needed(limit) == Attacks::Fours && !position.can_make_four(us)) {
            return None;
        }
        let key = position.key() ^ attacks as u64;
        let too_few = self.failures.get(&key).copied().unwrap_or(1);
        // Fours are few, and soon run out. Trying the limit first spares most of the deepening.
        if attacks == Attacks::Fours && too_few + 1 < limit && self.attack(position, attacks, limit).is_none()
        {
            self.remember(key, limit);
            return None;
        }
        (too_few + 1..=limit).find_map(|moves| {
            let proof = self.attack(position, needed(moves), moves);
            if proof.is_none() {
                self.remember(key, moves);
            }
            Some((proof?, moves))
        })
    }

    fn remember(&mut self, key: u64, too_few: u32) {
        if self.failures.len() >= self.max_failures {
            self.failures.clear();
        }
        self.failures.insert(key, too_few);
    }

    fn attack<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        attacks: Attacks,
        moves: u32,
    ) -> Option<Arc<Proof>> {
        let us = position.side();
        candidates(position, attacks).into_iter().find_map(|cell| {
            if self.budget.is_spent() || position.is_foul(cell, us) {
                return None;
            }
            self.budget.spend(1);
            position.after(cell, |position| self.defend(position, cell, attacks, moves - 1))
        })
    }

    /// The proof that `attack`, just played, wins in `moves` more.
    fn defend<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        attack: Cell,
        attacks: Attacks,
        moves: u32,
    ) -> Option<Arc<Proof>> {
        let us = position.side();
        if position.has(us, Threat::Five) || position.empty_count() == 0 {
            return None;
        }
        let (default, mut defences): (_, Vec<_>) = if position.has(!us, Threat::Five) {
            (None, position.legal_blocks().into_iter().flatten().collect())
        } else if let Some((threat, _)) =
            position.after_pass(|position| self.quickest(position, Attacks::Fours, moves))
        {
            let defences = zone::defences(position, &threat);
            (Some(threat), defences)
        } else if attacks == Attacks::All {
            let (default, _) = position.after_pass(|position| self.quickest(position, attacks, moves))?;
            (
                Some(default),
                position.empty_cells().cells().filter(|&cell| !position.is_foul(cell, us)).collect(),
            )
        } else {
            return None;
        };
        let killer = self.killers[moves as usize];
        defences.sort_by_key(|&cell| (cell != killer, Reverse(position.threat(cell, !us))));
        let answer = |reply: Cell| {
            let answer = position.after(reply, |position| self.quickest(position, attacks, moves));
            if answer.is_none() {
                self.killers[moves as usize] = reply;
            }
            Some((reply.point(), answer?.0))
        };
        let replies = defences.into_iter().map(answer).collect::<Option<_>>()?;
        if self.subtrees.is_full() {
            self.budget.exhaust();
            return None;
        }
        Some(self.subtrees.share(Proof::new(attack.point(), replies, default)))
    }
}

/// The moves that might win, the strongest first.
fn candidates<R: RuleKind>(position: &mut Position<R>, attacks: Attacks) -> Vec<Cell> {
    let us = position.side();
    let mut cells = CellSet::default();
    if position.has(!us, Threat::Five) {
        let blocks = position.five_blocks().into_iter().flatten();
        cells.extend(
            blocks.filter(|&cell| attacks != Attacks::Fours || position.threat(cell, us) >= Threat::Four),
        );
    } else if attacks == Attacks::Fours {
        Threat::FOURS.into_iter().for_each(|four| cells |= position.cells_with(us, four));
    } else {
        cells = position.defences().map_or(*position.empty_cells(), |defences| defences.cells);
    }
    let mut cells: Vec<_> = cells.cells().collect();
    cells.sort_by_cached_key(|&cell| Reverse((position.threat(cell, us), position.best_line(cell, us))));
    cells
}
