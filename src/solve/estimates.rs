//! The first proof and disproof numbers of a move, from the evaluation and the policy.
//!
//! They only order the search, and the constants lie on a wide plateau.

use super::table::{Edge, Numbers};
use crate::eval::{PRIOR_UNIT, VALUE_UNIT};
use crate::threat::{Cell, LineClass};

/// How much of the work under a defender's four counts: it mostly repeats that under the other defences.
pub const DELAY_WEIGHT: f32 = 0.5;
/// Each visit that leaves an attack unproven raises its cost by this factor, so that none holds the search for ever.
pub const VISIT_COST: f32 = 1.01;

/// Why an attack is likely to win here too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precedent {
    /// It won after the same moves, but for the defender's fours.
    SameLine,
    /// It won after the same attacks, against other defences.
    SameAttacks,
    /// It won after the same last attack.
    SameLastAttack,
    None,
}

pub struct Attack {
    pub cell: Cell,
    /// How far its prior lies below the best.
    pub gap: i32,
    pub best_line: LineClass,
    pub precedent: Precedent,
    /// It is in no line with the last attack. Such moves could be played in any order, which multiplies the tree.
    pub is_detached: bool,
}

/// The prospects of the attacker, to move, in one position.
pub struct Prospects(Numbers);

impl Prospects {
    /// Proving is harder in a poor position, and disproving easier.
    pub fn new(value: i32) -> Self {
        let log_odds = (value as f32 / VALUE_UNIT as f32).clamp(-6.0, 4.6);
        Self(Numbers { proof: 1.0 + (-1.3 * log_odds).exp(), disproof: (0.75 * log_odds).exp() })
    }

    pub fn edge(&self, attack: &Attack) -> Edge {
        let is_repeat = attack.precedent == Precedent::SameLine;
        let surprise = if is_repeat { 1.0 } else { (0.05 * log_gap(attack.gap)).exp() };
        let by_precedent = match attack.precedent {
            Precedent::SameLine => 0.01,
            Precedent::SameAttacks => 0.1,
            Precedent::SameLastAttack => 0.2,
            Precedent::None => 1.0,
        };
        let by_line = match attack.best_line {
            // A four that wins at once was found before; one that does not spends a threat.
            class if class >= LineClass::Four => 2.0,
            class if class >= LineClass::OpenThree => 1.0,
            LineClass::Three => 1.5,
            _ => 3.0,
        };
        let is_detached = attack.is_detached && !is_repeat;
        let by_place = if is_detached { 3.0 } else { 1.0 };
        Edge {
            cell: attack.cell,
            is_delay: false,
            numbers: Numbers {
                proof: self.0.proof * by_precedent * by_line * by_place * surprise.powi(8),
                disproof: self.0.disproof * surprise.powi(-20).max(1e-3),
            },
            // Above 1, so that short wins come first.
            cost_factor: surprise * if is_detached { 1.25 } else { 1.1 },
        }
    }
}

/// A likely defence is tried first, and is the most work to refute.
pub fn defence(cell: Cell, gap: i32, is_four: bool) -> Edge {
    let surprise = (0.1 * log_gap(gap)).exp();
    // Weak defences and fours wait until the main one is refuted, and can then follow its proof.
    let (by_kind, cost_factor) = if is_four { (9.0, 6.0) } else { (1.0, surprise.powi(2)) };
    let numbers = Numbers { proof: by_kind * surprise.powi(3), disproof: surprise.powi(-10) };
    Edge { cell, is_delay: is_four, numbers, cost_factor }
}

/// In natural logarithms. The policy is not trusted to tell one very unlikely move from another.
fn log_gap(gap: i32) -> f32 {
    (gap as f32 / PRIOR_UNIT as f32).min(10.0)
}
