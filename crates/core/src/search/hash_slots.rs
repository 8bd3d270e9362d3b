//! The memory of a hash table that threads share.

use std::sync::atomic::AtomicU64;

use crate::memory::{HUGE_PAGE_BYTES, advise_huge_pages, prefetch};

const CACHE_LINE_BYTES: usize = 64;
const WORD_BYTES: usize = size_of::<AtomicU64>();

/// Slots of `WORDS` words, none across two cache lines, and on huge pages where the system has them.
pub(super) struct HashSlots<const WORDS: usize> {
    /// Allocated as zeros, so that a large table's pages cost neither time nor memory until they are used.
    /// Asking the allocator for alignment would make it write those zeros, so the slots start at `first`.
    words: Box<[AtomicU64]>,
    first: usize,
    count: usize,
}

impl<const WORDS: usize> HashSlots<WORDS> {
    /// `None` if the system refuses the memory.
    pub fn new(bytes: usize) -> Option<Self> {
        const { assert!(CACHE_LINE_BYTES.is_multiple_of(WORDS * WORD_BYTES)) };
        let count = bytes / WORD_BYTES / WORDS;
        let has_huge_pages = cfg!(target_os = "linux") && bytes >= HUGE_PAGE_BYTES;
        let alignment = if has_huge_pages { HUGE_PAGE_BYTES } else { CACHE_LINE_BYTES };
        let words =
            bytemuck::try_zeroed_slice_box::<AtomicU64>(count * WORDS + alignment / WORD_BYTES).ok()?;
        let first = words.as_ptr().addr().wrapping_neg() % alignment / WORD_BYTES;
        if has_huge_pages {
            advise_huge_pages(&words[first..][..count * WORDS]);
        }
        Some(Self { words, first, count })
    }

    pub fn bytes(&self) -> usize {
        self.count * WORDS * WORD_BYTES
    }

    /// The key's high bits choose its slot.
    #[inline]
    fn start(&self, key: u64) -> usize {
        self.first + WORDS * ((u128::from(key) * self.count as u128) >> 64) as usize
    }

    #[inline]
    pub fn get(&self, key: u64) -> &[AtomicU64] {
        &self.words[self.start(key)..][..WORDS]
    }

    #[inline]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.words.as_ptr().wrapping_add(self.start(key)));
    }
}
