//! Wins by continuous fours: a depth-first search that remembers its failures.

use std::cmp::Reverse;
use std::sync::Arc;

use super::hashing::{KeySet, capacity_for};
use super::{Budget, Outcome};
use crate::threat::{Cell, Four, LineClass, Position, RuleKind, Series, Threat};
use fivefold_records::proof::Proof;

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
    search: Search,
    /// Room for a [`Series`].
    room: Vec<Four>,
}

struct Search {
    failures: KeySet,
    /// Past this the failures are forgotten.
    max_failures: usize,
    /// The moves of every node on the current line.
    moves: Vec<(Order, Four)>,
    breadth: Breadth,
}

/// Fours are tried in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Order {
    /// Below a four that spoils the win lies every subset of the other fours, so harmless ones go first.
    harm: Option<LineClass>,
    is_detached: bool,
    threat: Reverse<Threat>,
    cell: Cell,
}

impl Fours {
    pub fn new(bytes: usize) -> Self {
        let max_failures = capacity_for::<u64>(bytes);
        let search = Search {
            failures: KeySet::default(),
            max_failures,
            moves: Vec::new(),
            breadth: Breadth::Chained,
        };
        Self { search, room: Vec::new() }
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
        position.static_win().map(|win| win.cell).or_else(|| {
            let proof =
                budget.slice(QUICK_NODES, |budget| self.untidy_pass(position, Breadth::Chained, budget));
            proof.map(|proof| proof.attack.into())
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
        if threat < Threat::Four || position.is_foul(cell, us) {
            return Outcome::None;
        }
        position.after(cell, |position| {
            if position.has(!us, Threat::Five) {
                return Outcome::None;
            }
            let mut replies = Vec::new();
            for block in position.legal_blocks().into_iter().flatten() {
                match position.after(block, |position| self.complete(position, budget)) {
                    Outcome::Win(answer) => replies.push((block.point(), Arc::new(answer))),
                    other => return other,
                }
            }
            Outcome::Win(Proof::new(cell.point(), replies, None))
        })
    }

    fn pass<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        breadth: Breadth,
        budget: &mut Budget,
    ) -> Option<Proof> {
        self.untidy_pass(position, breadth, budget).map(|proof| shortened(position, proof))
    }

    /// The win may hold fours that it does not need.
    fn untidy_pass<R: RuleKind>(
        &mut self,
        position: &mut Position<R>,
        breadth: Breadth,
        budget: &mut Budget,
    ) -> Option<Proof> {
        let us = position.side();
        if position.has(us, Threat::Five) {
            return position.cells_with(us, Threat::Five).first().map(|five| Proof::leaf(five.point()));
        }
        if !position.can_make_four(us) {
            return None;
        }
        self.search.breadth = breadth;
        self.search.attack(&mut position.series(&mut self.room), Cell::NONE, budget)
    }
}

impl Search {
    fn attack<R: RuleKind>(
        &mut self,
        series: &mut Series<R>,
        last: Cell,
        budget: &mut Budget,
    ) -> Option<Proof> {
        if let Some(win) = series.unanswerable_four() {
            return Some(Proof::leaf(win.cell.point()));
        }
        let first = self.moves.len();
        self.add_moves(series, last);
        let proof = (first..self.moves.len()).find_map(|at| self.try_four(series, self.moves[at].1, budget));
        self.moves.truncate(first);
        proof
    }

    /// Adds the fours that are not yet known to fail, in order.
    fn add_moves<R: RuleKind>(&mut self, series: &Series<R>, last: Cell) {
        let first = self.moves.len();
        for four in series.fours() {
            let Four { cell, threat, .. } = four;
            let is_linked =
                last == Cell::NONE || cell.shares_a_five_with(last) || threat >= Threat::FourThree;
            let is_wanted = match self.breadth {
                _ if series.is_forced() => true,
                Breadth::Chained => is_linked && threat > Threat::Four,
                Breadth::Promising => four.second_best_line() >= LineClass::Two,
                Breadth::All => true,
            };
            if is_wanted && !self.failures.contains(&self.key(series, four)) {
                let minds_harm = self.breadth != Breadth::Chained && threat < Threat::FourThree;
                let harm = minds_harm.then(|| series.harm(four)).flatten();
                self.moves
                    .push((Order { harm, is_detached: !is_linked, threat: Reverse(threat), cell }, four));
            }
        }
        self.moves[first..].sort_unstable_by_key(|&(order, _)| order);
    }

    /// A narrower pass fails more often, so its failures are kept apart.
    fn key<R: RuleKind>(&self, series: &Series<R>, four: Four) -> u64 {
        // A chained pass also depends on the last four.
        let salt =
            if self.breadth == Breadth::Chained { four.cell.index() as u64 } else { self.breadth as u64 };
        series.key_after(four) ^ salt
    }

    fn try_four<R: RuleKind>(
        &mut self,
        series: &mut Series<R>,
        four: Four,
        budget: &mut Budget,
    ) -> Option<Proof> {
        if budget.is_spent() || series.is_foul(four) {
            return None;
        }
        budget.spend(1);
        let blocks = series.blocks(four);
        let answer = |&block: &Cell| {
            let answer = series.after(four, block, |series| self.attack(series, four.cell, budget))?;
            Some((block.point(), Arc::new(answer)))
        };
        let replies = blocks.iter().map(answer).collect::<Option<Vec<_>>>();
        if replies.is_none() && !budget.is_spent() {
            if self.failures.len() >= self.max_failures {
                self.failures.clear();
            }
            self.failures.insert(self.key(series, four));
        }
        replies.map(|replies| Proof::new(four.cell.point(), replies, None))
    }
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
            Some((*reply, Arc::new(position.after(block, |position| refitted(position, answer))?)))
        };
        blocks.into_iter().flatten().map(answer).collect::<Option<_>>()
    })?;
    Some(Proof::new(proof.attack, replies, None))
}

/// `proof` without the fours that it does not need.
fn shortened<R: RuleKind>(position: &mut Position<R>, proof: Proof) -> Proof {
    let Proof { attack, mut replies, .. } = proof;
    position.after(attack.into(), |position| {
        for (block, answer) in &mut replies {
            let answer = Arc::make_mut(answer);
            let whole = std::mem::replace(answer, Proof::leaf(attack));
            *answer = position.after((*block).into(), |position| shortened(position, whole));
        }
    });
    let shortcut = replies.iter().find_map(|(_, answer)| refitted(position, answer));
    shortcut.unwrap_or(Proof::new(attack, replies, None))
}
