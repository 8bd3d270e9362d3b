//! A search as the body of a response. It runs for as long as someone reads it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Deserialize;

use super::Native;
use super::engines::StopFlag;
use crate::Listener;
use crate::message::{self, Request};
use crate::searches;

/// Only a write shows that the tab has closed, so a quiet search sends a blank line this often.
const HEARTBEAT: Duration = Duration::from_millis(100);

struct Reporter {
    lines: Sender<Vec<u8>>,
    is_stopped: StopFlag,
}

impl Listener for Reporter {
    fn report(&self, line: &[u8]) {
        let _ = self.lines.send(line.to_vec());
    }

    fn should_stop(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}

pub struct Lines {
    lines: Receiver<Vec<u8>>,
    is_stopped: StopFlag,
}

impl Iterator for Lines {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        match self.lines.recv_timeout(HEARTBEAT) {
            Ok(line) => Some(line),
            Err(RecvTimeoutError::Timeout) => Some(b"\n".to_vec()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }
}

impl Drop for Lines {
    fn drop(&mut self) {
        self.is_stopped.store(true, Relaxed);
    }
}

/// Stops the last search of the same searcher, and starts this one when that has ended.
pub fn start(message: Vec<u8>, native: &Arc<Native>) -> Lines {
    #[derive(Deserialize)]
    struct Origin {
        searcher: String,
    }
    let (sender, lines) = mpsc::channel();
    let reserved =
        Request::new(&message).keys().and_then(|Origin { searcher }| native.engines.reserve(&searcher));
    let (engine, is_stopped) = match reserved {
        Ok(reserved) => reserved,
        Err(error) => {
            let _ = sender.send(message::or_error(Err(error)));
            return Lines { lines, is_stopped: StopFlag::default() };
        }
    };
    // The head of the response leaves with its first line, and the page waits for the head.
    let _ = sender.send(b"\n".to_vec());
    let reporter = Reporter { lines: sender, is_stopped: is_stopped.clone() };
    let native = Arc::clone(native);
    thread::spawn(move || {
        let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
        searches::run(&message, &mut engine, &native.extras, &reporter);
    });
    Lines { lines, is_stopped }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::Extras;
    use crate::server::Engines;
    use crate::tests::located;
    use fivefold_engine::Engine;

    fn native() -> Arc<Native> {
        Arc::new(Native { engines: Engines::new(Engine::new), extras: Extras::default() })
    }

    /// None of these would end within the life of a test.
    fn endless() -> [Value; 3] {
        let year = 365 * 24 * 3600 * 1000_u64;
        let solve =
            json!({"do": "solve", "goal": "wins", "fours_only": false, "shortest": false, "ms": year});
        [json!({"do": "analyze"}), json!({"do": "review"}), solve]
            .map(|request| located("h8 a1 o15 i9", request))
    }

    #[test]
    fn a_search_stops_when_its_reader_leaves() {
        let native = native();
        let (first, is_stopped) = native.engines.reserve("another").unwrap();
        is_stopped.store(true, Relaxed);
        for request in endless() {
            let mut lines = start(request.to_string().into(), &native);
            let started: Vec<_> = lines.by_ref().take(3).collect();
            assert!(started.len() == 3 && !started.concat().starts_with(b"\n{\"error"));
            drop(lines);
            // Another searcher gets the engine, once the search has let go of it.
            let (engine, is_stopped) = native.engines.reserve("another").unwrap();
            assert!(Arc::ptr_eq(&engine, &first));
            drop(engine.lock());
            is_stopped.store(true, Relaxed);
        }
    }

    #[test]
    fn a_search_stops_the_one_before() {
        let native = native();
        let [request, ..] = endless().map(|request| request.to_string().into_bytes());
        let mut first = start(request.clone(), &native);
        // Else the second might reach the engine first, and keep it.
        assert!(first.any(|line| line.starts_with(b"{\"progress\"")));
        let _second = start(request, &native);
        assert!(first.last().unwrap().starts_with(b"{\"result\""));
    }
}
