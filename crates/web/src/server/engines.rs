//! An engine for each search that runs, so that no tab ends another's.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Result, ensure};

use fivefold_engine::Engine;

/// A browser opens six connections to a server, and calls need one.
pub const MAX_SEARCHES: usize = 5;

pub type StopFlag = Arc<AtomicBool>;

struct Slot {
    /// Who used it last, and has a use for its table.
    searcher: String,
    is_stopped: StopFlag,
    engine: Arc<Mutex<Engine>>,
}

pub struct Engines {
    factory: Box<dyn Fn() -> Engine + Send + Sync>,
    slots: Mutex<Vec<Slot>>,
}

impl Engines {
    pub fn new(factory: impl Fn() -> Engine + Send + Sync + 'static) -> Self {
        Self { factory: Box::new(factory), slots: Mutex::default() }
    }

    /// Stops the search that `searcher` has running. The engine is its own until the flag is set.
    pub fn reserve(&self, searcher: &str) -> Result<(Arc<Mutex<Engine>>, StopFlag)> {
        let mut slots = self.slots.lock().unwrap_or_else(PoisonError::into_inner);
        let own = slots.iter().position(|slot| slot.searcher == searcher);
        let reusable = own.or_else(|| slots.iter().position(|slot| slot.is_stopped.load(Relaxed)));
        let engine = if let Some(at) = reusable {
            let slot = slots.remove(at);
            slot.is_stopped.store(true, Relaxed);
            slot.engine
        } else {
            ensure!(
                slots.len() < MAX_SEARCHES,
                "{MAX_SEARCHES} searches are running; pause one in another tab"
            );
            Arc::new(Mutex::new((self.factory)()))
        };
        let is_stopped = StopFlag::default();
        slots.push(Slot {
            searcher: searcher.to_owned(),
            is_stopped: is_stopped.clone(),
            engine: engine.clone(),
        });
        Ok((engine, is_stopped))
    }
}

#[test]
fn only_its_own_searcher_stops_a_search_and_idle_engines_are_reused() {
    let engines = Engines::new(Engine::new);
    let running: Vec<_> = (0..MAX_SEARCHES).map(|tab| engines.reserve(&tab.to_string()).unwrap()).collect();
    assert!(engines.reserve("another").is_err_and(|error| error.to_string().contains("pause one")));

    assert!(Arc::ptr_eq(&engines.reserve("1").unwrap().0, &running[1].0));
    let stopped: Vec<_> = running.iter().map(|(_, is_stopped)| is_stopped.load(Relaxed)).collect();
    assert_eq!(stopped, [false, true, false, false, false]);

    running[3].1.store(true, Relaxed);
    assert!(Arc::ptr_eq(&engines.reserve("another").unwrap().0, &running[3].0));
}
