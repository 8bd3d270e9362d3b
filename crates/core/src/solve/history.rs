//! What a search of threats has learned about moves, apart from the positions that it met them in.

use super::hashing::{KeyMap, capacity_for};
use crate::threat::Cell;

/// Few visits end in a proof, so one that does outweighs this many that do not.
const PROOF_WEIGHT: f32 = 5.0;
/// Each cell starts with this much on both sides of its record.
const NEUTRAL_RECORD: f32 = 100.0;

/// The moves from where a search began, less the defender's fours and their blocks.
#[derive(Clone, Copy, Default)]
pub struct Line {
    pub key: u64,
    /// Of the attacker's moves alone.
    pub attacks_key: u64,
    pub last_attack: Cell,
    /// The defender's four awaits its block.
    pub is_delayed: bool,
}

/// Why an attack is likely to win here too. The later, the better the reason.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedent {
    None,
    /// It won after the same last attack.
    SameLastAttack,
    /// It won after the same attacks, against other defences.
    SameAttacks,
    /// It won after the same moves, but for the defender's fours.
    SameLine,
}

/// How the attacks on one cell have fared anywhere.
#[derive(Clone, Copy)]
struct Record {
    proven: f32,
    unproven: f32,
    /// The logarithm of the second over the first.
    doubt: f32,
}

pub struct History {
    /// The move that won after each [`Line`], under both of its keys.
    winners: KeyMap<Cell>,
    max_winners: usize,
    /// For each attacking move, the next that won after it, against whichever defence.
    killers: Vec<Cell>,
    records: Vec<Record>,
}

impl History {
    pub fn new(bytes: usize) -> Self {
        Self {
            winners: KeyMap::default(),
            max_winners: capacity_for::<(u64, Cell)>(bytes),
            killers: vec![Cell::NONE; Cell::COUNT],
            records: vec![
                Record { proven: NEUTRAL_RECORD, unproven: NEUTRAL_RECORD, doubt: 0.0 };
                Cell::COUNT
            ],
        }
    }

    pub fn record_win(&mut self, line: Line, winning: Cell) {
        if self.winners.len() + 2 > self.max_winners {
            self.winners.clear();
        }
        self.winners.insert(line.key, winning);
        self.winners.insert(!line.attacks_key, winning);
        self.killers[line.last_attack.index()] = winning;
    }

    /// A visit counts as the square root of its nodes, so that neither the few long ones nor the many short rule.
    pub fn record_visit(&mut self, attack: Cell, nodes: u64, is_proven: bool) {
        let record = &mut self.records[attack.index()];
        let weight = (nodes as f32).sqrt();
        if is_proven {
            record.proven += PROOF_WEIGHT * weight;
        } else {
            record.unproven += weight;
        }
        record.doubt = (record.unproven / record.proven).ln();
    }

    /// The move that won after a line which is alike in that way.
    pub fn winner(&self, line: Line, precedent: Precedent) -> Option<Cell> {
        match precedent {
            Precedent::SameLine => self.winners.get(&line.key).copied(),
            Precedent::SameAttacks => self.winners.get(&!line.attacks_key).copied(),
            Precedent::SameLastAttack => Some(self.killers[line.last_attack.index()]),
            Precedent::None => None,
        }
    }

    /// Above zero for a cell on which attacks mostly fail.
    pub fn doubt(&self, attack: Cell) -> f32 {
        self.records[attack.index()].doubt
    }
}
