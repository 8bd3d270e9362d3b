//! The defences against a threatened series of fours.

use super::fours::refitted;
use crate::proof::Proof;
use crate::threat::{Cell, CellSet, Position, RuleKind, Threat};

/// The legal moves after which `threat`, the opponent's win if the side to move passed, no longer replays.
pub fn defences<R: RuleKind>(position: &mut Position<R>, threat: &Proof) -> Vec<Cell> {
    let us = position.side();
    let mut zone = CellSet::default();
    for four in Threat::FOURS {
        zone |= position.cells_with(us, four);
    }
    if !position.after_pass(|position| add_zone(position, threat, &mut zone)) {
        zone = *position.empty_cells();
    }
    zone &= position.empty_cells();
    let disturbs = |&cell: &Cell| {
        !position.is_foul(cell, us) && position.after(cell, |position| refitted(position, threat).is_none())
    };
    zone.cells().filter(disturbs).collect()
}

/// Adds the cells where a stone might disturb the series. False if it rests on a foul or on the lack of
/// one, which a stone anywhere might change.
fn add_zone<R: RuleKind>(position: &mut Position<R>, proof: &Proof, zone: &mut CellSet) -> bool {
    let attacker = position.side();
    let cell = Cell::from(proof.attack);
    position.add_forcing_lines(cell, attacker, zone);
    !position.might_become_foul(cell, attacker)
        && position.after(cell, |position| {
            position.five_blocks().into_iter().flatten().count() == proof.replies.len()
                && proof.replies.iter().all(|&(block, ref answer)| {
                    position.add_four_makers(block.into(), !attacker, zone);
                    position.after(block.into(), |position| add_zone(position, answer, zone))
                })
        })
}
