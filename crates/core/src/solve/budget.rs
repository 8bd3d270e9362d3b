//! When a solver must stop: at a node count, at a time, or once another thread has the answer.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, ScopedJoinHandle};
use std::time::Duration;

use crate::clock::Instant;

/// The clock is read once in this many nodes.
const POLL_NODES: u64 = 512;
const POLL_INTERVAL_WHILE_WAITING: Duration = Duration::from_micros(200);

pub struct Budget<'a> {
    nodes: u64,
    node_limit: u64,
    deadline: Instant,
    is_cancelled: Arc<AtomicBool>,
    /// Called only on the thread that made this. Once true, it must stay so.
    should_stop: &'a dyn Fn() -> bool,
    next_poll: u64,
    was_interrupted: bool,
}

impl<'a> Budget<'a> {
    pub fn new(node_limit: u64, deadline: Instant) -> Self {
        Self {
            nodes: 0,
            node_limit,
            deadline,
            is_cancelled: Arc::default(),
            should_stop: &|| false,
            next_poll: 0,
            was_interrupted: false,
        }
    }

    pub fn stopped_by(self, should_stop: &'a dyn Fn() -> bool) -> Self {
        Self { should_stop, ..self }
    }

    /// A new budget, of what is left of both this and `other`.
    pub fn within(&self, other: &Budget) -> Self {
        Self::new(self.nodes_left().min(other.nodes_left()), self.deadline.min(other.deadline))
            .stopped_by(self.should_stop)
    }

    /// Runs `work` for each worker on a thread of its own, with an equal part of what is left.
    /// Cancelling one part cancels all, but not this. Workers for which the system has no thread go without.
    pub fn in_parallel<W: Send, T: Send>(
        &mut self,
        workers: &mut [W],
        work: impl Fn(&mut W, &mut Budget) -> T + Sync,
    ) -> Vec<T> {
        let (share, deadline) = (self.nodes_left() / workers.len() as u64, self.deadline);
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let run = &|worker: &mut W, should_stop: &dyn Fn() -> bool| {
            let mut part = Budget::new(share, deadline).stopped_by(should_stop);
            part.is_cancelled = Arc::clone(&is_cancelled);
            (work(worker, &mut part), part.nodes)
        };
        let stop_all = || {
            is_cancelled.fetch_or((self.should_stop)(), Relaxed);
            is_cancelled.load(Relaxed)
        };
        let Some((first, others)) = workers.split_first_mut() else { return Vec::new() };
        let (results, nodes): (Vec<T>, Vec<u64>) = thread::scope(|scope| {
            let spawn =
                |worker| thread::Builder::new().spawn_scoped(scope, move || run(worker, &|| false)).ok();
            let helpers: Vec<_> = others.iter_mut().map_while(spawn).collect();
            let own = run(first, &stop_all);
            while !helpers.iter().all(ScopedJoinHandle::is_finished) && !stop_all() {
                thread::sleep(POLL_INTERVAL_WHILE_WAITING);
            }
            let joined =
                helpers.into_iter().map(|helper| helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
            std::iter::once(own).chain(joined).unzip()
        });
        self.spend(nodes.iter().sum());
        results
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
        self.is_cancelled.load(Relaxed) || Instant::now() >= self.deadline || (self.should_stop)()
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
