//! Wins by continuous fours: a depth-first search that remembers its failures.

use super::hashing::KeySet;
use crate::clock::Instant;
use crate::game::Point;
use crate::proof::Proof;
use crate::threat::{Cell, LineClass, Position, RuleKind, Threat};

/// Positions that one quick search may enter.
const QUICK_NODES: u64 = 200;
/// Past this the failures are forgotten, which bounds memory.
const MAX_FAILURES: usize = 1 << 23;

pub enum Outcome {
    Win(Proof),
    None,
    OutOfTime,
}

/// Which fours a pass of the search follows up.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Breadth {
    /// Those that build on another line, each in line with the one before.
    #[default]
    Chained,
    /// Those with some promise on another line. Each idle four would double the positions to visit.
    Promising,
    All,
}

#[derive(Default)]
pub struct Fours {
    failures: KeySet,
    /// The moves of every node on the current line.
    moves: Vec<Cell>,
    breadth: Breadth,
    nodes_left: u64,
    deadline: Option<Instant>,
}

impl Fours {
    /// Looks only for a short, connected series of fours.
    pub fn quick<R: RuleKind>(&mut self, position: &mut Position<R>) -> Option<Proof> {
        self.nodes_left = QUICK_NODES;
        self.deadline = None;
        self.pass(position, Breadth::Chained)
    }

    /// Looks at every order of fours.
    pub fn complete<R: RuleKind>(&mut self, position: &mut Position<R>, deadline: Instant) -> Outcome {
        let found = self.quick(position).or_else(|| {
            self.nodes_left = u64::MAX;
            self.deadline = Some(deadline);
            self.pass(position, Breadth::Promising).or_else(|| self.pass(position, Breadth::All))
        });
        match found {
            Some(proof) => Outcome::Win(proof),
            None if self.nodes_left == 0 => Outcome::OutOfTime,
            None => Outcome::None,
        }
    }

    fn pass<R: RuleKind>(&mut self, position: &mut Position<R>, breadth: Breadth) -> Option<Proof> {
        self.breadth = breadth;
        self.attack(position, Cell::NONE).map(|proof| shortened(position, proof))
    }

    fn attack<R: RuleKind>(&mut self, position: &mut Position<R>, last: Cell) -> Option<Proof> {
        if let Some(win) = immediate_win(position) {
            return Some(Proof::leaf(win.point()));
        }
        let first = self.moves.len();
        self.add_moves(position, last);
        let proof = (first..self.moves.len()).find_map(|at| self.try_four(position, self.moves[at]));
        self.moves.truncate(first);
        proof
    }

    /// Adds the fours not yet known to fail: the strongest first, and before those the ones in line with the last.
    fn add_moves<R: RuleKind>(&mut self, position: &Position<R>, last: Cell) {
        let us = position.side();
        let first = self.moves.len();
        if position.has(!us, Threat::Five) {
            let blocks = position.five_blocks().into_iter().flatten();
            return self.moves.extend(blocks.filter(|&cell| position.threat(cell, us) >= Threat::Four));
        }
        let mut linked = first;
        for threat in Threat::FOURS.into_iter().filter(|&threat| position.has(us, threat)) {
            for cell in position.cells_with(us, threat).cells() {
                let is_linked =
                    last == Cell::NONE || cell.shares_a_five_with(last) || threat >= Threat::FourThree;
                let is_wanted = match self.breadth {
                    Breadth::Chained => is_linked && threat > Threat::Four,
                    Breadth::Promising => {
                        threat > Threat::Four || position.second_best_line(cell, us) >= LineClass::Two
                    }
                    Breadth::All => true,
                };
                if is_wanted && !self.failures.contains(&self.key(position, cell)) {
                    self.moves.insert(if is_linked { linked } else { self.moves.len() }, cell);
                    linked += usize::from(is_linked);
                }
            }
        }
        if self.breadth != Breadth::Chained {
            // Below a four that spoils the win lies every subset of the other fours, so harmless ones go first.
            let harm = |cell| position.block_of(cell, us).map(|block| position.best_line(block, !us));
            self.moves[first..].sort_by_cached_key(|&cell| {
                (position.threat(cell, us) < Threat::FourThree).then(|| harm(cell))
            });
        }
    }

    /// A narrower pass fails more often, so its failures are kept apart.
    fn key<R: RuleKind>(&self, position: &Position<R>, cell: Cell) -> u64 {
        // A chained pass also depends on the last four.
        let salt = if self.breadth == Breadth::Chained { cell.index() as u64 } else { self.breadth as u64 };
        position.key_after(cell) ^ salt
    }

    fn try_four<R: RuleKind>(&mut self, position: &mut Position<R>, cell: Cell) -> Option<Proof> {
        if position.is_foul(cell, position.side()) || !self.spend_node() {
            return None;
        }
        let replies = position.after(cell, |position| {
            let blocks = position.legal_blocks();
            let answer = |block: Cell| {
                Some((block.point(), position.after(block, |position| self.attack(position, cell))?))
            };
            blocks.into_iter().flatten().map(answer).collect::<Option<Vec<_>>>()
        });
        if replies.is_none() && self.nodes_left > 0 {
            if self.failures.len() >= MAX_FAILURES {
                self.failures.clear();
            }
            self.failures.insert(self.key(position, cell));
        }
        replies.map(|replies| Proof { attack: cell.point(), replies, default: None })
    }

    fn spend_node(&mut self) -> bool {
        if self.nodes_left.is_multiple_of(1024)
            && self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
        {
            self.nodes_left = 0;
        }
        self.nodes_left = self.nodes_left.saturating_sub(1);
        self.nodes_left > 0
    }
}

/// A five, or in renju a four that could be blocked only by a foul.
fn immediate_win<R: RuleKind>(position: &mut Position<R>) -> Option<Cell> {
    let us = position.side();
    if position.has(us, Threat::Five) {
        return position.cells_with(us, Threat::Five).first();
    }
    if !R::has_fouls(!us) || position.has(!us, Threat::Five) || !position.has(us, Threat::Four) {
        return None;
    }
    // Stronger fours are followed up in every pass, which finds their traps.
    let mut fours = position.cells_with(us, Threat::Four).cells();
    fours.find(|&cell| {
        position.may_force_foul(cell) && position.after(cell, |position| position.legal_blocks() == [None; 2])
    })
}

/// A series of fours that was found for a like position, cut to fit this one, if it wins here too.
pub(super) fn refitted<R: RuleKind>(position: &mut Position<R>, proof: &Proof) -> Option<Proof> {
    let us = position.side();
    let cell = Cell::from(proof.attack);
    let threat = position.threat(cell, us);
    if threat == Threat::Five {
        return Some(Proof::leaf(proof.attack));
    } else if threat < Threat::Four || position.is_foul(cell, us) {
        return None;
    }
    let replies = position.after(cell, |position| {
        let blocks = (!position.has(!us, Threat::Five)).then(|| position.legal_blocks())?;
        let answer = |block: Cell| {
            let (reply, answer) = proof.replies.iter().find(|(reply, _)| *reply == block.point())?;
            Some((*reply, position.after(block, |position| refitted(position, answer))?))
        };
        blocks.into_iter().flatten().map(answer).collect::<Option<_>>()
    })?;
    Some(Proof { attack: proof.attack, replies, default: None })
}

/// `proof` without the fours that it does not need.
fn shortened<R: RuleKind>(position: &mut Position<R>, proof: Proof) -> Proof {
    let Proof { attack, mut replies, .. } = proof;
    position.after(attack.into(), |position| {
        let shorten = |(block, answer): (Point, Proof)| {
            (block, position.after(block.into(), |position| shortened(position, answer)))
        };
        replies = std::mem::take(&mut replies).into_iter().map(shorten).collect();
    });
    let shortcut = replies.iter().find_map(|(_, answer)| refitted(position, answer));
    shortcut.unwrap_or(Proof { attack, replies, default: None })
}
