//! An open database, which other threads save: at intervals, and when the process is told to end.

use std::io::Write;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::BookFile;
use fivefold_files::{self as files, Hook};

pub struct State {
    pub file: BookFile,
    /// Why the thread's last save failed, until the host is told.
    pub failure: Option<String>,
}

/// A [`BookFile`] that is saved at intervals, and before the process ends.
pub struct SharedBook {
    state: Arc<Mutex<State>>,
    /// Its end is the thread's.
    _alive: Sender<()>,
    _at_termination: Option<Hook>,
}

impl SharedBook {
    /// Saves every `interval`.
    pub fn new(file: BookFile, interval: Duration) -> Self {
        let state = Arc::new(Mutex::new(State { file, failure: None }));
        let (alive, ended) = mpsc::channel();
        let weak = Arc::downgrade(&state);
        let save_in_turn = move || {
            while ended.recv_timeout(interval) == Err(RecvTimeoutError::Timeout)
                && let Some(state) = weak.upgrade()
            {
                let mut state = lock(&state);
                state.failure = state.file.save().err().map(|error| format!("{error:#}"));
            }
        };
        if let Err(error) = std::thread::Builder::new().name("save".into()).spawn(save_in_turn) {
            lock(&state).failure = Some(format!("it will be saved only on request and at the end: {error}"));
        }
        let weak = Arc::downgrade(&state);
        let hook =
            files::before_termination(move || weak.upgrade().iter().for_each(|state| save_for_good(state)));
        let hook =
            hook.map_err(|error| lock(&state).failure = Some(format!("a signal will not save it: {error}")));
        Self { state, _alive: alive, _at_termination: hook.ok() }
    }

    /// No save runs while this is held.
    pub fn lock(&self) -> MutexGuard<'_, State> {
        // A busy thread could otherwise take the lock again and again before the last save has it.
        files::wait_if_terminating();
        lock(&self.state)
    }
}

/// The host may be gone, and then there is nobody to tell of a failure.
impl Drop for SharedBook {
    fn drop(&mut self) {
        if let Err(error) = self.lock().file.stop_writing() {
            log::error!("{error:#}");
        }
    }
}

fn save_for_good(state: &Mutex<State>) {
    if let Err(error) = lock(state).file.stop_writing() {
        let _ = writeln!(
            std::io::stderr(),
            "error: the database is not saved: {}",
            format!("{error:#}").escape_debug()
        );
    }
}

fn lock(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}
