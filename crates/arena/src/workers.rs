//! Independent pieces of work on several threads, with a progress bar.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

/// Drawn on standard error, and only at a terminal.
pub fn progress_bar(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix}{bar:24} {pos}/{len}, {eta} left {wide_msg}");
    ProgressBar::new(total as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
}

/// Runs a worker from `new_worker` on each of `jobs` threads over `items`, and hands the results to
/// `collect` as they come, until that breaks or anything fails.
pub fn run<I: Sync, T: Send, W: FnMut(&I) -> Result<T>>(
    items: &[I],
    jobs: usize,
    new_worker: impl Fn() -> W + Sync,
    mut collect: impl FnMut(T, &ProgressBar) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let next = &AtomicUsize::new(0);
    let is_over = &AtomicBool::new(false);
    let new_worker = &new_worker;
    let bar = progress_bar(items.len());
    let (sender, receiver) = mpsc::channel();
    let result = std::thread::scope(|scope| {
        for sender in std::iter::repeat_n(sender, jobs.min(items.len())) {
            scope.spawn(move || {
                let mut work = new_worker();
                while let Some(item) =
                    items.get(next.fetch_add(1, Relaxed)).filter(|_| !is_over.load(Relaxed))
                {
                    let _ = sender.send(work(item));
                }
            });
        }
        let mut flows = receiver.iter().map(|result| {
            bar.inc(1);
            collect(result?, &bar)
        });
        let last = flows.find(|flow| !matches!(flow, Ok(ControlFlow::Continue(()))));
        is_over.store(true, Relaxed);
        last.transpose().map(drop)
    });
    bar.finish_and_clear();
    result
}

/// The generator for one piece of a seeded run, the same however the run is split up.
pub fn rng_for(seed: u64, index: u64) -> fastrand::Rng {
    let stream = fastrand::Rng::with_seed(seed).u64(..);
    fastrand::Rng::with_seed(fastrand::Rng::with_seed(stream ^ index).u64(..))
}
