//! The one way to watch the engine's work, and to stop it.

use std::cell::{Cell, RefCell};

use crate::{Analysis, Defences, ReviewedMove};

/// Follows a search, a solver or a review, and may stop it. A closure that returns whether to stop is one too.
///
/// Its methods run on the caller's thread. [`Engine::analyze_with`](crate::Engine::analyze_with) has an example.
pub trait Observer {
    /// Asked about every millisecond. Once it is true, the work returns its best so far.
    fn should_stop(&mut self) -> bool {
        false
    }

    /// Called after each depth with the analysis so far.
    fn on_progress(&mut self, _analysis: &Analysis) {}

    /// Called by a review for each move. Which one lost the game is known only at the end.
    fn on_move_reviewed(&mut self, _reviewed: &ReviewedMove) {}

    /// Called by the solver when it has found a win, and begins to build the proof.
    fn on_win_found(&mut self) {}

    /// Called with the list of defences so far, in which the `waiting` moves are undecided.
    fn on_defences(&mut self, _so_far: &Defences, _waiting: usize) {}
}

impl<F: FnMut() -> bool> Observer for F {
    fn should_stop(&mut self) -> bool {
        self()
    }
}

/// Lets several closures use one observer, and remembers that it has said to stop.
pub(crate) struct SharedObserver<'a> {
    observer: RefCell<&'a mut dyn Observer>,
    is_stopped: Cell<bool>,
}

impl<'a> SharedObserver<'a> {
    pub fn new(observer: &'a mut dyn Observer) -> Self {
        Self { observer: RefCell::new(observer), is_stopped: Cell::new(false) }
    }

    pub fn should_stop(&self) -> bool {
        self.is_stopped.set(self.is_stopped.get() || self.observer.borrow_mut().should_stop());
        self.is_stopped.get()
    }

    pub fn tell(&self, news: impl FnOnce(&mut dyn Observer)) {
        news(*self.observer.borrow_mut());
    }
}
