//! The first proof and disproof numbers of a move, from the evaluation and the policy.
//!
//! They only order the search. The constants are mostly logarithms of factors, and lie on a wide plateau; they were
//! fitted to hard wins from renju self-play.

use super::history::Precedent;
use super::table::{Edge, Numbers};
use crate::eval::{PRIOR_UNIT, VALUE_UNIT};
use crate::threat::{Cell, LineClass};

/// How much of the work under a defender's four counts: it mostly repeats that under the other defences.
pub const DELAY_WEIGHT: f32 = 0.42;
/// Each visit that leaves an attack unproven raises its cost by this factor, so that none holds the search for ever.
pub const VISIT_COST: f32 = 1.007;

pub struct Attack {
    pub cell: Cell,
    /// How far its prior lies below the best.
    pub gap: i32,
    pub best_line: LineClass,
    /// It builds nothing on a second line.
    pub is_lone: bool,
    pub precedent: Precedent,
    /// It is in no line with the last attack. Such moves could be played in any order, which multiplies the tree.
    pub is_detached: bool,
    /// From [`super::history::History::doubt`].
    pub doubt: f32,
}

/// The attacker's log-odds in one position. Proving is harder in a poor position, and disproving easier.
pub struct Prospects(f32);

impl Prospects {
    pub fn new(attackers_value: i32) -> Self {
        // A win that the network does not see must not wait for ever, so all poor positions count alike.
        Self((attackers_value as f32 / VALUE_UNIT as f32).clamp(-1.0, 7.0))
    }

    /// The numbers of the likeliest attack, before its other traits count.
    fn of_attack(&self) -> Numbers {
        // It goes on falling where the game looks won, since a position at 99% is far easier than one at 90%.
        Numbers { proof: (5.8 - 0.65 * self.0).exp(), disproof: (0.5 + 0.9 * self.0).exp() }
    }

    /// Stands for all the attacks until they are rated. Most positions look too poor ever to need that.
    pub fn unrated_attacks(&self) -> Edge {
        let Numbers { proof, disproof } = self.of_attack();
        Edge::rest(Numbers { proof: 2.2 * proof, disproof: 2.2 * disproof })
    }

    pub fn attacks(&self) -> impl Fn(&Attack) -> Edge + use<> {
        let likeliest = self.of_attack();
        move |attack| {
            let is_repeat = attack.precedent == Precedent::SameLine;
            let surprise = if is_repeat { 0.0 } else { log_gap(attack.gap) };
            let by_precedent = match attack.precedent {
                Precedent::SameLine => -5.0,
                Precedent::SameAttacks => -2.3,
                Precedent::SameLastAttack => -1.3,
                Precedent::None => 0.0,
            };
            let (by_line, cost_by_line) = match attack.best_line {
                // A four that wins at once was found before; one that does not spends a threat, but has one answer.
                class if class >= LineClass::Four => (0.45, 0.04),
                class if class >= LineClass::OpenThree => (0.0, 0.14),
                LineClass::Three => (0.65, 0.14),
                _ => (1.1, 0.14),
            };
            let by_company = if attack.is_lone { 0.65 } else { 0.0 };
            let (by_place, cost_by_place) =
                if attack.is_detached && !is_repeat { (1.1, 0.18) } else { (0.0, 0.0) };
            let by_traits = by_precedent + by_line + by_company + by_place;
            Edge {
                cell: attack.cell,
                is_delay: false,
                precedent: attack.precedent,
                numbers: Numbers {
                    proof: likeliest.proof * (by_traits + 0.55 * surprise + 0.35 * attack.doubt).exp(),
                    disproof: likeliest.disproof * (-surprise).exp().max(1e-3),
                },
                // Mostly above 1, so that short wins come first.
                cost_factor: (cost_by_line + cost_by_place + 0.065 * surprise + 0.04 * attack.doubt).exp(),
            }
        }
    }

    /// A likely defence is tried first, and is the most work to refute.
    pub fn defence(&self, cell: Cell, gap: i32, is_four: bool) -> Edge {
        let surprise = log_gap(gap);
        // Weak defences and fours wait until the main one is refuted, and can then follow its proof.
        let (by_kind, cost) = if is_four { (2.5, 1.8) } else { (0.0, 0.2 * surprise) };
        let numbers = Numbers {
            proof: (by_kind + 0.15 * surprise + 0.15 * self.0).exp(),
            disproof: (-0.4 - 0.6 * surprise).exp() * (1.0 + (-1.0 - self.0).exp()),
        };
        Edge { is_delay: is_four, cost_factor: cost.exp(), ..Edge::new(cell, numbers) }
    }
}

/// Favours an attack whose `precedent` has come about since its numbers were set.
pub fn favour(edge: &mut Edge, precedent: Precedent) {
    if precedent > edge.precedent {
        edge.precedent = precedent;
        edge.numbers.proof *= if precedent == Precedent::SameLine { 0.02 } else { 0.22 };
        edge.cost_factor *= 0.74;
    }
}

/// In natural logarithms. The policy is not trusted to tell one very unlikely move from another.
fn log_gap(gap: i32) -> f32 {
    (gap as f32 / PRIOR_UNIT as f32).min(10.0)
}
