//! When a solver must stop: at a node count, at a time, or once another thread has the answer.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::clock::Instant;

/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 512;

/// Says whether the caller has given up.
pub type Stop = Callback<dyn Fn() -> bool + Send + Sync + UnwindSafe + RefUnwindSafe>;

/// A function among options. Two are equal only if they are the same one.
pub struct Callback<F: ?Sized>(pub Arc<F>);

impl<F: ?Sized> Clone for Callback<F> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0))
    }
}

impl<F: ?Sized> PartialEq for Callback<F> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<F: ?Sized> Eq for Callback<F> {}

impl<F: ?Sized> fmt::Debug for Callback<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Callback")
    }
}

#[derive(Clone)]
pub struct Budget {
    nodes: u64,
    node_limit: u64,
    deadline: Instant,
    is_cancelled: Arc<AtomicBool>,
    stop: Option<Stop>,
    next_poll: u64,
    was_interrupted: bool,
}

impl Budget {
    pub fn new(node_limit: u64, deadline: Instant) -> Self {
        let is_cancelled = Arc::default();
        Self {
            nodes: 0,
            node_limit,
            deadline,
            is_cancelled,
            stop: None,
            next_poll: 0,
            was_interrupted: false,
        }
    }

    pub fn stopped_by(self, stop: Option<&Stop>) -> Self {
        Self { stop: stop.cloned(), ..self }
    }

    /// Equal parts of what is left, one for each thread. Cancelling one cancels all, but not this.
    pub fn split(&self, count: usize) -> Vec<Self> {
        vec![Self::new(self.nodes_left() / count as u64, self.deadline).stopped_by(self.stop.as_ref()); count]
    }

    /// A new budget, of what is left of both this and `other`.
    pub fn within(&self, other: &Self) -> Self {
        Self::new(self.nodes_left().min(other.nodes_left()), self.deadline.min(other.deadline))
            .stopped_by(self.stop.as_ref())
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Ends the work at once, for want of something other than nodes or time.
    pub fn exhaust(&mut self) {
        self.cancel();
        self.was_interrupted = true;
    }

    /// Positions entered so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn nodes_left(&self) -> u64 {
        self.node_limit.saturating_sub(self.nodes)
    }

    pub fn spend(&mut self, nodes: u64) {
        self.nodes += nodes;
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_cancelled.load(Relaxed)
            || Instant::now() >= self.deadline
            || self.stop.as_ref().is_some_and(|stop| stop.0())
    }

    pub fn is_spent(&mut self) -> bool {
        if self.nodes >= self.next_poll {
            self.next_poll = self.nodes + POLL_NODES;
            self.was_interrupted = self.is_interrupted();
        }
        self.was_interrupted || self.nodes >= self.node_limit
    }

    /// Runs `work` on no more than `nodes` of this budget.
    pub fn slice<T>(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let node_limit = self.node_limit;
        self.node_limit = node_limit.min(self.nodes.saturating_add(nodes));
        let result = work(self);
        self.node_limit = node_limit;
        result
    }
}
