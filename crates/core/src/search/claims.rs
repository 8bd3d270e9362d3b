//! Which positions some thread is searching right now, so that the others can start elsewhere.
//!
//! A claim only changes the order of work. One that is lost or stale costs time, never a wrong result.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

const SLOTS: usize = 1 << 11;
const FREE: u64 = 0;

pub struct Claims(Box<[AtomicU64]>);

impl Default for Claims {
    fn default() -> Self {
        Self((0..SLOTS).map(|_| AtomicU64::new(FREE)).collect())
    }
}

impl Claims {
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % SLOTS]
    }

    pub fn is_taken(&self, key: u64) -> bool {
        self.slot(key).load(Relaxed) == key
    }

    /// `None` if this position, or another that shares its slot, is taken.
    pub fn take(&self, key: u64) -> Option<Claim<'_>> {
        let slot = self.slot(key);
        slot.compare_exchange(FREE, key, Relaxed, Relaxed).ok().map(|_| Claim(slot))
    }
}

/// Holds a position until it is dropped.
pub struct Claim<'a>(&'a AtomicU64);

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.0.store(FREE, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_claim_lasts_until_its_owner_drops_it() {
        let claims = Claims::default();
        let key = 77;
        let neighbour = key + SLOTS as u64;
        let claim = claims.take(key).unwrap();
        assert!(claims.take(key).is_none() && claims.take(neighbour).is_none());
        assert!(claims.is_taken(key) && !claims.is_taken(neighbour));
        drop(claim);
        assert!(!claims.is_taken(key));
        assert!(claims.take(neighbour).is_some());
    }
}
