//! Searching game after game on all cores, until the last or Ctrl-C.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use signal_hook::consts::SIGINT;
use signal_hook::low_level::emulate_default_handler;

use crate::progress::catch_interrupt;
use fivefold_arena::workers;
use fivefold_engine::Engine;

#[derive(clap::Args)]
pub struct Jobs {
    /// Games to work on at once [default: as many as fill the processors]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

/// How a run ended.
#[must_use]
pub struct Ending {
    pub is_interrupted: bool,
}

impl Ending {
    /// Once all is saved, ends the program as Ctrl-C would have, so that a shell's loop ends too.
    pub fn pass_on(self) -> Result<()> {
        if self.is_interrupted {
            emulate_default_handler(SIGINT)?;
        }
        Ok(())
    }
}

impl Jobs {
    pub fn are_given(&self) -> bool {
        self.jobs.is_some()
    }

    /// Hands `collect` what `work` makes of each item, in their order, until it breaks. Each engine has `threads`.
    /// At Ctrl-C it still gets all that is finished, and nothing that was cut short.
    pub fn run<I: Sync, T: Send>(
        &self,
        items: &[I],
        (new_engine, threads): (&(impl Fn() -> Engine + Sync), usize),
        work: impl Fn(&mut Engine, &I, &dyn Fn() -> bool) -> T + Sync,
        mut collect: impl FnMut(&I, T) -> Result<ControlFlow<()>>,
    ) -> Result<Ending> {
        let processors = std::thread::available_parallelism().map_or(1, usize::from);
        let jobs = self.jobs.map_or((processors / threads).max(1), usize::from);
        let is_interrupted = catch_interrupt()?;
        let is_over = AtomicBool::new(false);
        let should_stop = &|| is_interrupted.load(Relaxed) || is_over.load(Relaxed);
        let work = &work;
        let new_worker = || {
            let mut engine = new_engine();
            move |&at: &usize| {
                Ok((at, Some(work(&mut engine, &items[at], should_stop)).filter(|_| !should_stop())))
            }
        };
        let mut finished = BTreeMap::new();
        let mut next = 0;
        // After Ctrl-C, the work of each thread comes back once more, and the first that was cut short ends the run.
        workers::run(&(0..items.len()).collect::<Vec<_>>(), jobs, new_worker, |(at, result), bar| {
            let Some(result) = result else { return Ok(ControlFlow::Break(())) };
            finished.insert(at, result);
            while let Some(result) = finished.remove(&next) {
                let flow = bar.suspend(|| collect(&items[next], result));
                next += 1;
                if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                    is_over.store(true, Relaxed);
                    return flow;
                }
            }
            Ok(ControlFlow::Continue(()))
        })?;
        for (at, result) in finished.into_iter().filter(|_| !is_over.load(Relaxed)) {
            if collect(&items[at], result)?.is_break() {
                break;
            }
        }
        Ok(Ending { is_interrupted: is_interrupted.load(Relaxed) })
    }
}
