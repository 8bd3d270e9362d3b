//! The transposition table. Threads may share it without locks.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use memmap2::MmapMut;

use super::Depth;
use super::score::seen_from;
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
    pub eval: i32,
    pub depth: Depth,
    pub bound: Bound,
}

const DEPTH_LIMIT: Depth = (1 << 12) - 1;

impl Entry {
    /// Whether the true score is known to be at least, or at most, `score`, as `is_lower` asks.
    pub fn bounds(&self, is_lower: bool) -> bool {
        self.bound == Bound::Exact || self.bound == if is_lower { Bound::Lower } else { Bound::Upper }
    }

    fn pack(self, age: u8) -> u64 {
        u64::from(self.score as u16)
            | u64::from(self.eval as u16) << 16
            | (self.best.index() as u64) << 32
            | (self.depth.clamp(0, DEPTH_LIMIT) as u64) << 42
            | (self.bound as u64) << 54
            | u64::from(age) << 56
    }

    fn unpack(data: u64) -> Self {
        Self {
            score: i32::from(data as i16),
            eval: i32::from((data >> 16) as i16),
            best: Cell::from_index((data >> 32) as usize),
            depth: (data >> 42) as Depth & DEPTH_LIMIT,
            bound: [Bound::None, Bound::Upper, Bound::Lower, Bound::Exact][(data >> 54) as usize & 3],
        }
    }
}

/// The whole key is kept, since a false match could claim a false win. It is stored mixed with the data,
/// so that a slot half-written by another thread matches nothing.
struct Slot {
    check: AtomicU64,
    data: AtomicU64,
}

impl Slot {
    fn read(&self, key: u64) -> Option<u64> {
        let data = self.data.load(Relaxed);
        (self.check.load(Relaxed) ^ data == key).then_some(data)
    }
}

/// One cache line.
type Bucket = [Slot; 4];

pub struct TranspositionTable {
    /// Mapped, so that pages cost neither time nor memory until they are used.
    memory: MmapMut,
    age: u8,
}

impl TranspositionTable {
    pub const MIN_BYTES: usize = 1 << 16;

    pub fn new(bytes: usize) -> io::Result<Self> {
        let memory = MmapMut::map_anon(bytes.max(Self::MIN_BYTES))?;
        #[cfg(target_os = "linux")]
        if let Err(error) = memory.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {error}");
        }
        Ok(Self { memory, age: 0 })
    }

    pub fn bytes(&self) -> usize {
        self.memory.len()
    }

    /// Makes what is stored so far the first to be replaced.
    pub fn begin_search(&mut self) {
        self.age = self.age.wrapping_add(1);
    }

    #[inline]
    fn bucket(&self, key: u64) -> &Bucket {
        let count = self.memory.len() / size_of::<Bucket>();
        let index = ((u128::from(key) * count as u128) >> 64) as usize;
        #[allow(clippy::cast_ptr_alignment)]
        // SAFETY: `index < count`, so the bucket lies inside the mapping, which is page-aligned, writable
        // and lives as long as `self`. Any bits are valid atomics, and only atomics ever access it.
        unsafe {
            &*self.memory.as_ptr().cast::<Bucket>().add(index)
        }
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        let bucket = std::ptr::from_ref(self.bucket(key));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 has SSE, and a prefetch has no effect that a program can see.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(bucket.cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = bucket;
    }

    /// Proven scores go in and come out counted from the root, which lies `ply` moves back.
    #[inline]
    pub fn probe(&self, key: u64, ply: usize) -> Option<Entry> {
        let entry = Entry::unpack(self.bucket(key).iter().find_map(|slot| slot.read(key))?);
        Some(Entry { score: seen_from(entry.score, -(ply as i32)), ..entry })
    }

    pub fn store(&self, key: u64, ply: usize, mut entry: Entry) {
        entry.score = seen_from(entry.score, ply as i32);
        let bucket = self.bucket(key);
        let worth = |data: u64| {
            let staleness = Depth::from(self.age.wrapping_sub((data >> 56) as u8));
            if data == 0 { Depth::MIN } else { Entry::unpack(data).depth - staleness * 4 * super::PLY }
        };
        let slot = if let Some((slot, data)) = bucket.iter().find_map(|slot| Some((slot, slot.read(key)?))) {
            if entry.bound != Bound::Exact && entry.depth + 3 * super::PLY < worth(data) {
                return;
            }
            if entry.best == Cell::NONE {
                entry.best = Entry::unpack(data).best;
            }
            slot
        } else {
            bucket.iter().min_by_key(|slot| worth(slot.data.load(Relaxed))).unwrap_or(&bucket[0])
        };
        let data = entry.pack(self.age);
        slot.data.store(data, Relaxed);
        slot.check.store(key ^ data, Relaxed);
    }
}
