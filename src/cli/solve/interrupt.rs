//! Ctrl-C ends a search, whose answer so far is still printed. At any other time it ends the program.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::SIGINT;
use signal_hook::low_level::emulate_default_handler;

use crate::progress::catch_interrupt;

/// While its flag is set, Ctrl-C has its usual effect.
#[derive(Clone, Default)]
pub struct Interrupt(OnceLock<Arc<AtomicBool>>);

impl Interrupt {
    /// Catches the next Ctrl-C.
    pub fn catch(&self) -> io::Result<Arc<AtomicBool>> {
        let flag = match self.0.get() {
            Some(flag) => Arc::clone(flag),
            None => catch_interrupt()?,
        };
        flag.store(false, Relaxed);
        Ok(Arc::clone(self.0.get_or_init(|| flag)))
    }

    pub fn has_come(&self) -> bool {
        self.0.get().is_some_and(|flag| flag.load(Relaxed))
    }

    /// Catches no more, and tells whether one came.
    pub fn release(&self) -> bool {
        self.0.get().is_some_and(|flag| flag.swap(true, Relaxed))
    }

    /// Ends the program as Ctrl-C would have, so that a shell's loop ends too.
    pub fn pass_on() -> io::Result<()> {
        emulate_default_handler(SIGINT)
    }
}
