//! The transposition table. Threads may share it without locks.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::hash_slots::HashSlots;
use super::score::{is_loss, is_proven, is_win, seen_from};
use super::shortlists::Shortlists;
use super::{Depth, PLY};
use crate::eval::{StaticEval, Uncertainty};
use crate::threat::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Only the evaluation is known.
    None,
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub best: Cell,
    pub score: i32,
    pub eval: StaticEval,
    pub depth: Depth,
    pub bound: Bound,
    /// The opponent has a point for a winning four or a four-three.
    pub is_pressed: bool,
}

const DEPTH_LIMIT: Depth = (1 << 12) - 1;
/// A value takes thirteen bits, and an uncertainty the three below it.
/// The value's lowest bit makes way for whether it is refined.
const VALUE_SHIFT: u32 = Uncertainty::BITS;
const AGE_SHIFT: u32 = 60;
const AGES: u8 = 1 << (u64::BITS - AGE_SHIFT);

impl Entry {
    /// Whether the true score is known to be at least, or at most, `score`, as `is_lower` asks.
    pub fn bounds(&self, is_lower: bool) -> bool {
        self.bound == Bound::Exact || self.bound == if is_lower { Bound::Lower } else { Bound::Upper }
    }

    /// Whether it proves a win or a loss, as `wins` asks.
    pub fn proves(&self, wins: bool) -> bool {
        self.bounds(wins) && if wins { is_win(self.score) } else { is_loss(self.score) }
    }

    /// The evaluation, unless a search has corrected it.
    pub fn guess(&self) -> i32 {
        let value = self.eval.value;
        if !is_proven(self.score) && self.bounds(self.score > value) { self.score } else { value }
    }

    fn pack(self, age: u8) -> u64 {
        let value = self.eval.value & !1 | i32::from(self.eval.is_refined);
        u64::from(self.score as u16)
            | self.eval.downside.to_bits() << 16
            | u64::from((value << VALUE_SHIFT) as u16) << 16
            | (self.best.index() as u64) << 32
            | (self.depth.clamp(0, DEPTH_LIMIT) as u64) << 42
            | (self.bound as u64) << 54
            | u64::from(self.is_pressed) << 56
            | self.eval.upside.to_bits() << 57
            | u64::from(age) << AGE_SHIFT
    }

    fn unpack(data: u64) -> Self {
        let value = i32::from((data >> 16) as i16) >> VALUE_SHIFT;
        Self {
            score: i32::from(data as i16),
            eval: StaticEval {
                value: value & !1,
                downside: Uncertainty::from_bits(data >> 16),
                upside: Uncertainty::from_bits(data >> 57),
                is_refined: value & 1 == 1,
            },
            best: Cell::from_index((data >> 32) as usize),
            depth: (data >> 42) as Depth & DEPTH_LIMIT,
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][(data >> 54) as usize & 3],
            is_pressed: data >> 56 & 1 == 1,
        }
    }
}

/// An entry gives way as if it were this much shallower for each search since its own.
const DEPTH_LOST_PER_SEARCH: Depth = 4 * PLY;
/// A bound replaces what is known of its position unless that is deeper by more than this.
const REPLACEMENT_MARGIN: Depth = 3 * PLY;

/// The Zobrist key xor the packed entry, then that entry. A slot half-written by another thread thus
/// matches nothing. The whole key is kept, since a false match could claim a false win.
type Slot = [AtomicU64; 2];

fn read([check, data]: &Slot, key: u64) -> Option<u64> {
    let data = data.load(Relaxed);
    (check.load(Relaxed) ^ data == key).then_some(data)
}

/// A bucket fills one cache line.
const BUCKET_SLOTS: usize = 4;

/// One part in this many of the memory holds shortlists.
const SHORTLIST_SHARE: usize = 3;

pub struct TranspositionTable {
    buckets: HashSlots<{ 2 * BUCKET_SLOTS }>,
    age: u8,
    pub(super) shortlists: Shortlists,
}

impl TranspositionTable {
    pub const MIN_BYTES: usize = 1 << 16;

    /// `None` if the system refuses the memory.
    pub fn new(bytes: usize) -> Option<Self> {
        let bytes = bytes.max(Self::MIN_BYTES);
        let shortlists = Shortlists::new(bytes / SHORTLIST_SHARE)?;
        let buckets = HashSlots::new(bytes - shortlists.bytes())?;
        Some(Self { buckets, age: 0, shortlists })
    }

    pub fn bytes(&self) -> usize {
        self.buckets.bytes() + self.shortlists.bytes()
    }

    /// Makes what is stored so far the first to be replaced.
    pub fn begin_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    #[inline]
    fn bucket(&self, key: u64) -> &[Slot] {
        self.buckets.get(key).as_chunks().0
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        self.buckets.prefetch(key);
    }

    /// Proven scores go in and come out counted from the root, which lies `ply` moves back.
    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let entry = Entry::unpack(self.bucket(key).iter().find_map(|slot| read(slot, key))?);
        Some(Entry { score: seen_from(entry.score, -(ply as i32)), ..entry })
    }

    /// Replaces the position's own entry, or else the one of least worth in its bucket.
    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        entry.score = seen_from(entry.score, ply as i32);
        let bucket = self.bucket(key);
        let own_slot = bucket.iter().find_map(|slot| Some((slot, read(slot, key)?)));
        let [check, data] = if let Some((slot, old)) = own_slot {
            if entry.bound != Bound::Exact && entry.depth + REPLACEMENT_MARGIN < self.worth(old) {
                return;
            }
            if entry.best == Cell::NONE {
                entry.best = Entry::unpack(old).best;
            }
            slot
        } else {
            bucket.iter().min_by_key(|[_, data]| self.worth(data.load(Relaxed))).unwrap_or(&bucket[0])
        };
        let packed = entry.pack(self.age);
        data.store(packed, Relaxed);
        check.store(key ^ packed, Relaxed);
    }

    /// How much a packed entry deserves to stay.
    fn worth(&self, data: u64) -> Depth {
        let searches_ago = Depth::from(self.age.wrapping_sub((data >> AGE_SHIFT) as u8) % AGES);
        let is_empty = data == 0;
        if is_empty { Depth::MIN } else { Entry::unpack(data).depth - searches_ago * DEPTH_LOST_PER_SEARCH }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::super::score::{loss_at, win_at};
    use super::*;
    use crate::memory::HUGE_PAGE_BYTES;
    use fivefold_rules::testing::seeded;

    /// Small keys all fall into the first bucket.
    fn small_table() -> TranspositionTable {
        TranspositionTable::new(0).unwrap()
    }

    fn entry(plies: Depth, bound: Bound) -> Entry {
        Entry {
            best: Cell::from_index(700),
            score: 5,
            eval: StaticEval::typical(-3000),
            depth: plies * PLY,
            bound,
            is_pressed: true,
        }
    }

    fn kept(table: &TranspositionTable) -> Vec<u64> {
        (1..10).filter(|&key| table.probe(key, 0).is_some()).collect()
    }

    #[test]
    fn proven_scores_are_recounted_from_each_root() {
        let table = small_table();
        let win = Entry { score: win_at(9), ..entry(2, Bound::Lower) };
        table.store(1 << 60, 4, win);
        assert_eq!(table.probe(1 << 60, 4), Some(win));
        assert_eq!(table.probe(1 << 60, 2).unwrap().score, win_at(7));
        assert_eq!(table.probe((1 << 60) + 1, 4), None);
        table.store(5, 3, Entry { score: loss_at(5), ..win });
        assert_eq!(table.probe(5, 0).unwrap().score, loss_at(2));
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = small_table();
        for (key, plies) in [(1, 9), (2, 3), (3, 8), (4, 7), (5, 1)] {
            table.store(key, 0, entry(plies, Bound::Lower));
        }
        assert_eq!(kept(&table), [1, 3, 4, 5]);
    }

    #[test]
    fn entries_of_earlier_searches_give_way_to_shallower_ones() {
        let mut table = small_table();
        table.store(1, 0, entry(8, Bound::Exact));
        table.store(2, 0, entry(20, Bound::Exact));
        table.begin_search();
        (3..=5).for_each(|key| table.store(key, 0, entry(5, Bound::Upper)));
        assert_eq!(kept(&table), [2, 3, 4, 5]);
    }

    #[test]
    fn only_an_exact_score_replaces_a_much_deeper_one() {
        for (plies, bound, depth_kept) in [(6, Bound::Lower, 10), (7, Bound::Lower, 7), (1, Bound::Exact, 1)]
        {
            let table = small_table();
            table.store(1, 0, entry(10, Bound::Upper));
            table.store(1, 0, Entry { best: Cell::NONE, ..entry(plies, bound) });
            let found = table.probe(1, 0).unwrap();
            assert_eq!(found.depth, depth_kept * PLY);
            assert_eq!(found.best, Cell::from_index(700), "an entry with no move keeps the old one");
        }
    }

    #[test]
    fn a_half_written_slot_matches_nothing() {
        let table = small_table();
        table.store(1, 0, entry(4, Bound::Exact));
        table.bucket(1)[0][1].store(entry(5, Bound::Exact).pack(0), Relaxed);
        assert_eq!(table.probe(1, 0), None);
    }

    #[test]
    fn any_size_holds_the_last_key_or_is_refused() {
        for bytes in [0, 100_001, HUGE_PAGE_BYTES, 3 * HUGE_PAGE_BYTES + 77] {
            let table = TranspositionTable::new(bytes).unwrap();
            table.store(u64::MAX, 0, entry(1, Bound::Exact));
            assert_eq!(table.probe(u64::MAX, 0), Some(entry(1, Bound::Exact)));
            #[cfg(target_pointer_width = "64")]
            assert!(table.bucket(u64::MAX).as_ptr().addr().is_multiple_of(size_of::<[Slot; BUCKET_SLOTS]>()));
        }
        assert!(TranspositionTable::new(usize::MAX / 2).is_none());
    }

    fn any_entry() -> impl Strategy<Value = Entry> {
        let bound = prop::sample::select(&[Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][..]);
        (1..Cell::COUNT, loss_at(0)..=win_at(0), (-1500..=1500, 0..8u64, 0..8u64), 0..=DEPTH_LIMIT, bound)
            .prop_map(|(best, score, (value, down, up), depth, bound)| Entry {
                best: Cell::from_index(best),
                score,
                eval: StaticEval {
                    value: 2 * value,
                    downside: Uncertainty::from_bits(down),
                    upside: Uncertainty::from_bits(up),
                    is_refined: best % 3 == 0,
                },
                depth,
                bound,
                is_pressed: best % 2 == 0,
            })
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_probe_gives_only_what_was_stored_under_its_key(
            stores in prop::collection::vec((1..10u64, any_entry()), 1..40),
        ) {
            let table = small_table();
            let mut stored = HashMap::<u64, Vec<Entry>>::new();
            for (key, entry) in stores {
                table.store(key, 0, entry);
                stored.entry(key).or_default().push(entry);
                prop_assert!(table.probe(key, 0).is_some());
                prop_assert_eq!(kept(&table).len(), stored.len().min(BUCKET_SLOTS));
                for key in kept(&table) {
                    prop_assert!(stored[&key].contains(&table.probe(key, 0).unwrap()));
                }
            }
        }
    }
}
