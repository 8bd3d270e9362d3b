//! Long work, without the GIL and with Ctrl-C.
//!
//! It runs on a thread of its own. So it never waits for the GIL, and has its stack whatever Python's threads get.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use fivefold_engine::Observer;

const STACK_BYTES: usize = 16 << 20;
const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);

pub fn builder() -> thread::Builder {
    thread::Builder::new().name("fivefold".into()).stack_size(STACK_BYTES)
}

/// If a signal's handler raises an exception, the work is told to stop, and that exception is the result.
pub fn run<T: Send>(py: Python, work: impl FnOnce(&mut dyn Observer) -> T + Send) -> PyResult<T> {
    let is_stopped = &AtomicBool::new(false);
    py.detach(|| {
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            let worker = builder()
                .spawn_scoped(scope, move || drop(sender.send(work(&mut || is_stopped.load(Relaxed)))))?;
            let result = receive(&receiver);
            is_stopped.store(true, Relaxed);
            // A panic has dropped the sender, and printed its cause.
            let _ = worker.join();
            result?.ok_or_else(|| PyRuntimeError::new_err("a fault in Fivefold; please report it"))
        })
    })
}

/// Waits without the GIL, and lets Python handle its signals meanwhile. `None` once the sender has gone.
#[expect(clippy::redundant_closure_for_method_calls, reason = "the method has one lifetime")]
pub fn receive<T>(receiver: &Receiver<T>) -> PyResult<Option<T>> {
    loop {
        match receiver.recv_timeout(SIGNAL_INTERVAL) {
            Err(RecvTimeoutError::Timeout) => {
                Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))?
            }
            received => return Ok(received.ok()),
        }
    }
}
