//! Maps by Zobrist key. The keys are random already, so they serve as their own hashes.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasherDefault, Hasher};

pub type KeyMap<V> = HashMap<u64, V, BuildHasherDefault<IdentityHasher>>;
pub type KeySet = HashSet<u64, BuildHasherDefault<IdentityHasher>>;

/// How many entries of type `T` a map may hold and stay within `bytes`, even while it doubles.
pub fn capacity_for<T>(bytes: usize) -> usize {
    // Each bucket has a control byte, and the old buckets live on until the new are filled.
    let buckets = (bytes / 3 * 2 / (size_of::<T>() + 1)).max(1 << 8);
    (1 << buckets.ilog2()) / 8 * 7
}

#[derive(Default)]
pub struct IdentityHasher(u64);

impl Hasher for IdentityHasher {
    fn write_u64(&mut self, key: u64) {
        self.0 = key;
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
