//! Wins by continuous fours: a depth-first search that remembers its failures.

use super::hashing::{KeySet, capacity_for};
use super::{Budget, Outcome};
use crate::game::Point;
use crate::proof::Proof;
use crate::threat::{Cell, LineClass, Position, RuleKind, Threat};

/// Positions that one quick search may enter.
const QUICK_NODES: u64 = 60;
/// Likewise for a look at the series that a quick search leaves out.
const WIDE_NODES: u64 = 24;

/// Which fours a pass of the search follows up.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Breadth {
    /// Those that build on another line, each in line with the one before.
    Chained,
    /// Those with some promise on another line. Each idle four would double the positions to visit.
    Promising,
    All,
}

pub struct Fours {
    failures: KeySet,
    /// Past this the failures are forgotten.
    max_failures: usize,
    /// The moves of every node on the current line.
    moves: Vec<Cell>,
    breadth: Breadth,
}

impl Fours {
    pub fn new(bytes: usize) -> Self {
        let max_failures = capacity_for::<u64>(bytes);
        Self { failures: KeySet::default(), max_failures, moves: Vec::new(), breadth: Breadth::Chained }
    }

    /// Looks only for a short, connected series of fours.
    pub fn quick<R: RuleKind>(&mut self, position: &mut Position<R>, budget: &mut Budget) -> Option<Proof> {
        budget.slice(QUICK_NODES, |budget| self.pass(position, Breadth::Chained, budget))
    }

    /// Like [`Fours::quick`], with a glance at the less connected series too.
    pub fn threat<R: RuleKind>(&mut self, position: &mut Position<R>, budget: &mut Budget) -> Option<Proof> {
        self.quick(position, budget)
            .or_else(|| budget.slice(WIDE_NODES, |budget| self.pass(position, Breadth::Promising, budget)))
    }

    /// A static win, or the first move of what [`Fours::quick`] finds, with no work spent on a tidy proof.
    pub fn quick_move<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        budget: &mut Budget,
    ) -> Option<Cell> {
        self.breadth = Breadth::Chained;
        position.static_win().map(|win| win.cell).or_else(|| {
            budget
                .slice(QUICK_NODES, |budget| self.attack(position, Cell::NONE, budget))
                .map(|proof| proof.attack.into())
        })
    }

    /// Looks at every order of fours.
    pub fn complete<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        budget: &mut Budget,
    ) -> Outcome<Proof> {
        let found = self
            .pass(position, Breadth::Chained, budget)
            .or_else(|| self.pass(position, Breadth::Promising, budget))
            .or_else(|| self.pass(position, Breadth::All, budget));
        match found {
            Some(proof) => Outcome::Win(proof),
            None if budget.is_spent() => Outcome::Unknown,
            None => Outcome::None,
        }
    }

    /// Like [`Fours::complete`], for the series that start on the empty `cell`.
    pub fn starting_with<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        cell: Cell,
        budget: &mut Budget,
    ) -> Outcome<Proof> {
        let us = position.side();
        let threat = position.threat(cell, us);
        if threat == Threat::Five {
            return Outcome::Win(Proof::leaf(cell.point()));
        }
        if threat < Threat::Four || position.after(cell, |position| position.has(!us, Threat::Five)) {
            return Outcome::None;
        }
        let found = [Breadth::Promising, Breadth::All].into_iter().find_map(|breadth| {
            self.breadth = breadth;
            self.try_four(position, cell, budget)
        });
        match found {
            Some(proof) => Outcome::Win(proof),
            None if budget.is_spent() => Outcome::Unknown,
            None => Outcome::None,
        }
    }

    fn pass<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        breadth: Breadth,
        budget: &mut Budget,
    ) -> Option<Proof> {
        self.breadth = breadth;
        self.attack(position, Cell::NONE, budget).map(|proof| shortened(position, proof))
    }

    fn attack<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        last: Cell,
        budget: &mut Budget,
    ) -> Option<Proof> {
        if let Some(win) = immediate_win(position) {
            return Some(Proof::leaf(win.point()));
        }
        let first = self.moves.len();
        self.add_moves(position, last);
        let proof = (first..self.moves.len()).find_map(|at| self.try_four(position, self.moves[at], budget));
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
                    Breadth::Chained => {
                        threat >= Threat::FourThree
                            || is_linked && threat > Threat::Four && position.may_follow_up(cell)
                    }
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

    fn try_four<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        cell: Cell,
        budget: &mut Budget,
    ) -> Option<Proof> {
        if budget.is_spent() || position.is_foul(cell, position.side()) {
            return None;
        }
        budget.spend(1);
        let replies = position.after(cell, |position| {
            let blocks = position.legal_blocks();
            let answer = |block: Cell| {
                Some((block.point(), position.after(block, |position| self.attack(position, cell, budget))?))
            };
            blocks.into_iter().flatten().map(answer).collect::<Option<Vec<_>>>()
        });
        if replies.is_none() && !budget.is_spent() {
            if self.failures.len() >= self.max_failures {
                self.failures.clear();
            }
            self.failures.insert(self.key(position, cell));
        }
        replies.map(|replies| Proof::new(cell.point(), replies, None))
    }
}

/// A five, an open or double four, or in renju a four that could be blocked only by a foul.
fn immediate_win<R: RuleKind>(position: &mut Position<R>) -> Option<Cell> {
    let us = position.side();
    if position.has(us, Threat::Five) {
        return position.cells_with(us, Threat::Five).first();
    }
    if position.has(!us, Threat::Five) {
        return None;
    }
    if position.has(us, Threat::WinningFour) {
        let mut fours = position.cells_with(us, Threat::WinningFour).cells();
        return fours.find(|&cell| !position.is_foul(cell, us));
    }
    if !R::has_fouls(!us) {
        return None;
    }
    // Stronger fours are followed up in every pass, which finds their traps.
    [Threat::BuildingFour, Threat::Four].into_iter().find_map(|four| {
        position.has(us, four).then(|| position.cells_with(us, four).cells())?.find(|&cell| {
            position.may_force_foul(cell)
                && position.after(cell, |position| position.legal_blocks() == [None; 2])
        })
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
    Some(Proof::new(proof.attack, replies, None))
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
    shortcut.unwrap_or(Proof::new(attack, replies, None))
}
