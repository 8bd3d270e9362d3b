//! The defences against a threatened series of fours: the relevance zone of that win.

use super::fours::refitted;
use crate::threat::{Cell, CellSet, Position, RuleKind, Threat};
use fivefold_records::proof::Proof;

/// Every legal move that might stop `threat`, the opponent's win if the side to move passed, and a few more.
pub fn candidates<R: RuleKind>(position: &mut Position<R>, threat: &Proof) -> Vec<Cell> {
    let us = position.side();
    let mut zone = CellSet::default();
    for four in Threat::FOURS {
        zone |= position.cells_with(us, four);
    }
    position.after_pass(|position| add_zone(position, threat, &mut zone));
    zone &= position.empty_cells();
    zone.cells().filter(|&cell| !position.is_foul(cell, us)).collect()
}

/// Those of the `candidates` after which `threat` no longer replays.
pub fn defences<R: RuleKind>(position: &mut Position<R>, threat: &Proof) -> Vec<Cell> {
    let mut cells = candidates(position, threat);
    cells.retain(|&cell| position.after(cell, |position| refitted(position, threat).is_none()));
    cells
}

/// Adds the cells where a stone might disturb the series.
fn add_zone<R: RuleKind>(position: &mut Position<R>, proof: &Proof, zone: &mut CellSet) {
    let defender = !position.side();
    let cell = Cell::from(proof.attack);
    let threat = position.threat(cell, !defender);
    position.add_spoilers(cell, zone);
    if position.might_become_foul(cell, !defender) {
        position.add_foul_changers(cell, defender, zone);
    }
    if threat >= Threat::WinningFour {
        return;
    }
    position.after(cell, |position| {
        for block in position.five_blocks().into_iter().flatten() {
            if let Some((_, answer)) = proof.replies.iter().find(|(reply, _)| *reply == block.point()) {
                position.add_four_makers(block, defender, zone);
                position.after(block, |position| add_zone(position, answer, zone));
            } else {
                position.add_foul_changers(block, defender, zone);
            }
        }
    });
}
