//! Keeps each subtree of a proof once. Most answers win against many defences, and in many orders of moves.

use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::Proof;
use fivefold_rules::Point;

/// For each subtree beside its own fields: the counts of its `Arc`, two allocations, and a slot in a set that grows.
const OVERHEAD: usize = 80;

/// Keeps equal subtrees once.
pub struct Subtrees {
    known: HashSet<Subtree>,
    bytes: usize,
    max_bytes: usize,
}

/// Its answers are shared already, so their addresses tell them apart.
struct Subtree(Arc<Proof>);

impl Subtrees {
    /// It is full at about `max_bytes`.
    pub fn new(max_bytes: usize) -> Self {
        Self { known: HashSet::new(), bytes: 0, max_bytes }
    }

    /// The one copy of `proof`, whose answers must have come from here.
    pub fn share(&mut self, mut proof: Proof) -> Arc<Proof> {
        proof.replies.shrink_to_fit();
        let subtree = Subtree(Arc::new(proof));
        if let Some(known) = self.known.get(&subtree) {
            return known.0.clone();
        }
        let shared = subtree.0.clone();
        self.bytes += subtree.bytes();
        self.known.insert(subtree);
        shared
    }

    /// The same for a small tree from elsewhere.
    pub fn share_whole(&mut self, proof: &Proof) -> Arc<Proof> {
        let replies =
            proof.replies.iter().map(|(reply, answer)| (*reply, self.share_whole(answer))).collect();
        let default = proof.default.as_ref().map(|answer| self.share_whole(answer));
        self.share(Proof::new(proof.attack, replies, default))
    }

    /// Whether the subtrees that are still in use leave too little room. The others may be dropped.
    pub fn is_full(&mut self) -> bool {
        if self.bytes <= self.max_bytes {
            return false;
        }
        loop {
            let count = self.known.len();
            self.known.retain(|subtree| Arc::strong_count(&subtree.0) > 1);
            if self.known.len() == count {
                break;
            }
        }
        self.bytes = self.known.iter().map(Subtree::bytes).sum();
        // With less room than this, all the time would go to making more.
        self.bytes > self.max_bytes / 4 * 3
    }
}

impl Subtree {
    fn bytes(&self) -> usize {
        size_of::<Proof>() + size_of_val(&self.0.replies[..]) + OVERHEAD
    }

    fn branches(&self) -> impl Iterator<Item = (Option<Point>, *const Proof)> {
        let listed = self.0.replies.iter().map(|(reply, answer)| (Some(*reply), Arc::as_ptr(answer)));
        listed.chain(self.0.default.iter().map(|answer| (None, Arc::as_ptr(answer))))
    }
}

impl PartialEq for Subtree {
    fn eq(&self, other: &Self) -> bool {
        self.0.attack == other.0.attack && self.branches().eq(other.branches())
    }
}

impl Eq for Subtree {}

impl Hash for Subtree {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.attack.hash(state);
        self.branches().for_each(|branch| branch.hash(state));
    }
}
