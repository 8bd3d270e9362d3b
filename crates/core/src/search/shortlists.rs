//! A cache of each position's likeliest moves. Iterative deepening comes back to the same nodes, and rating their
//! moves again would take a fifth of the time.
//!
//! A shortlist only orders moves, so threads share the cache without locks: one that is torn, or that belongs to
//! another position, can cost time but never change a proof.

use std::sync::atomic::Ordering::Relaxed;

use super::hash_slots::HashSlots;
use super::pruning::log2_sixteenths;
use crate::eval::{BEST_CHANCE, PRIOR_UNIT, RatedMove, relative_chance};
use crate::threat::{Cell, set_bits};

pub(super) const LONGEST: usize = 14;
/// Gaps are kept in these steps, in the six bits that a cell leaves free.
const GAP_STEP: i32 = PRIOR_UNIT / 8;
const CELL_BITS: u32 = Cell::COUNT.ilog2();
/// No move further below the best is listed.
const WIDEST_GAP: i32 = 6 * PRIOR_UNIT;
/// The best move's gap is 0, so this gap, with no cell, ends a list that holds every move.
const NO_OTHERS: u16 = u16::MAX << CELL_BITS;
/// The spread from which others are counted: the best move then has about half of the policy.
const TYPICAL_SPREAD: i32 = 3 * PRIOR_UNIT / 4;

/// Moves in no order, each with its gap to the best. They end with [`Cell::NONE`] and the least gap of the others.
#[derive(Clone, Copy, Default)]
pub(super) struct Shortlist([u16; LONGEST + 1]);

impl Shortlist {
    #[inline(always)]
    pub fn of(moves: &[RatedMove]) -> Self {
        let best = moves.iter().fold(RatedMove::LEAST, |best, &rated| best.max(rated)).prior();
        let count_within =
            |gap: i32| moves.iter().map(|rated| u32::from(best - rated.prior() < gap)).sum::<u32>();
        let mut limit = WIDEST_GAP;
        while limit > 0 && count_within(limit) as usize > LONGEST {
            limit -= PRIOR_UNIT / 2;
        }
        let packed = |cell: Cell, gap: i32| ((gap / GAP_STEP) << CELL_BITS) as u16 | cell.index() as u16;
        let mut list = [packed(Cell::NONE, limit); _];
        let mut len = 0;
        for moves in moves.chunks(32) {
            // A mask, since a branch for each move could not be predicted.
            let listed = (0..)
                .zip(moves)
                .fold(0, |bits, (at, rated)| bits | u32::from(best - rated.prior() < limit) << at);
            for at in set_bits(listed) {
                list[len] = packed(moves[at].cell(), best - moves[at].prior());
                len += 1;
            }
        }
        if len == moves.len() {
            list[len..].fill(NO_OTHERS);
        }
        Self(list)
    }

    /// With priors counted from the best.
    #[inline]
    pub fn moves(&self) -> impl Iterator<Item = RatedMove> {
        let moves = self.0[..LONGEST].iter().map(|&packed| unpacked(packed));
        moves.take_while(|rated| rated.cell() != Cell::NONE)
    }

    /// How far the prior of `cell` lies below the best; if it is not listed, at least.
    #[inline]
    pub fn gap(&self, cell: Cell) -> i32 {
        let listed = self.moves().find(|rated| rated.cell() == cell);
        listed.map_or_else(|| self.gap_of_others(), |rated| -rated.prior())
    }

    /// How unsure the policy is, in units of a prior: the logarithm of one over the best move's share among the
    /// listed moves, less its typical value.
    #[inline]
    pub fn spread(&self) -> i32 {
        let total = self.moves().map(|rated| relative_chance(-rated.prior())).sum();
        let sixteenths = log2_sixteenths(total) - log2_sixteenths(BEST_CHANCE);
        // Sixteenths of a binary logarithm are 23rds of a natural one.
        sixteenths.max(0) * PRIOR_UNIT / 23 - TYPICAL_SPREAD
    }

    /// No other move is closer to the best than this.
    pub fn gap_of_others(&self) -> i32 {
        -unpacked(self.0[LONGEST]).prior()
    }
}

fn unpacked(packed: u16) -> RatedMove {
    RatedMove::new(Cell::from_index(packed.into()), -GAP_STEP * i32::from(packed >> CELL_BITS))
}

/// A shortlist, then sixteen bits of its position's key.
type Slot = [u16; LONGEST + 2];
const SLOT_WORDS: usize = size_of::<Slot>() / size_of::<u64>();

pub(super) struct Shortlists(HashSlots<SLOT_WORDS>);

impl Shortlists {
    /// `None` if the system refuses the memory.
    pub fn new(bytes: usize) -> Option<Self> {
        HashSlots::new(bytes).map(Self)
    }

    pub fn bytes(&self) -> usize {
        self.0.bytes()
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        self.0.prefetch(key);
    }

    #[inline]
    pub fn probe(&self, key: u64) -> Option<Shortlist> {
        let words = self.0.get(key);
        let words: [u64; SLOT_WORDS] = std::array::from_fn(|at| words[at].load(Relaxed));
        let [list @ .., check]: Slot = bytemuck::cast(words);
        (check == check_of(key)).then_some(Shortlist(list))
    }

    #[inline]
    pub fn store(&self, key: u64, shortlist: &Shortlist) {
        let mut slot: Slot = [check_of(key); _];
        slot[..=LONGEST].copy_from_slice(&shortlist.0);
        let words: [u64; SLOT_WORDS] = bytemuck::cast(slot);
        self.0.get(key).iter().zip(words).for_each(|(each, word)| each.store(word, Relaxed));
    }
}

/// Never zero, which an unused slot holds.
fn check_of(key: u64) -> u16 {
    (key as u16).max(1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use fivefold_rules::testing::seeded;

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn a_shortlist_is_the_head_of_the_sorted_moves(
            priors in prop::collection::vec(-900..300, 0..80),
            key: u64,
        ) {
            let moves: Vec<_> =
                (100..).zip(priors).map(|(index, prior)| RatedMove::new(Cell::from_index(index), prior)).collect();
            let cache = Shortlists::new(1000).unwrap();
            prop_assert!(cache.probe(key).is_none());
            cache.store(key, &Shortlist::of(&moves));
            let shortlist = cache.probe(key).unwrap();
            let listed: Vec<_> = shortlist.moves().collect();

            let mut sorted = moves.clone();
            sorted.sort_by_key(|&rated| std::cmp::Reverse(rated));
            let gap = |rated: &RatedMove| sorted[0].prior() - rated.prior();
            let (head, others) = sorted.split_at(listed.len());
            for rated in head {
                prop_assert!(listed.contains(&RatedMove::new(rated.cell(), -gap(rated) / GAP_STEP * GAP_STEP)));
            }
            prop_assert!(sorted.iter().all(|rated| shortlist.gap(rated.cell()) <= gap(rated)));
            prop_assert!(listed.iter().all(|rated| shortlist.gap(rated.cell()) == -rated.prior()));
            let total: f64 = listed.iter().map(|rated| (f64::from(rated.prior()) / f64::from(PRIOR_UNIT)).exp()).sum();
            let spread = total.max(1.0).ln() * f64::from(PRIOR_UNIT) - f64::from(TYPICAL_SPREAD);
            prop_assert!((f64::from(shortlist.spread()) - spread).abs() < 8.0, "{spread}");
            prop_assert!(others.iter().all(|rated| gap(rated) >= shortlist.gap_of_others()));
            // Its limit is at most one step short of what would fit.
            let unfit = sorted.get(LONGEST).map_or(WIDEST_GAP, gap).min(WIDEST_GAP);
            prop_assert!(shortlist.gap_of_others() > unfit - PRIOR_UNIT / 2);
        }
    }
}
