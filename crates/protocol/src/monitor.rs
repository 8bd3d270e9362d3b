//! The protocol's part in a running search: it watches the queue and shows progress.

use std::io::{self, Write};
use std::time::Duration;

use super::output::Output;
use super::queue::{CommandQueue, Interrupt};
use fivefold_core::clock::Instant;
use fivefold_engine::{Analysis, Observer};
use fivefold_rules::Point;

/// Iterations that follow faster than this would only flood the GUI.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The bits of `INFO show_detail`.
const MARKS: i64 = 1;
const LABELS: i64 = 2;

pub struct Monitor<'a, W> {
    queue: &'a CommandQueue,
    output: &'a mut Output<W>,
    is_endless: bool,
    detail: i64,
    reported: Instant,
    marked_lost: Vec<Point>,
    pub interrupt: Interrupt,
}

impl<'a, W: Write> Monitor<'a, W> {
    pub fn new(queue: &'a CommandQueue, output: &'a mut Output<W>, is_endless: bool, detail: i64) -> Self {
        Self {
            queue,
            output,
            is_endless,
            detail,
            reported: Instant::now(),
            marked_lost: Vec::new(),
            interrupt: Interrupt::None,
        }
    }

    /// What `show_detail` asks for.
    pub fn show(&mut self, analysis: &Analysis) -> io::Result<()> {
        if self.detail & MARKS != 0 {
            let newly_lost: Vec<_> =
                analysis.refuted.iter().copied().filter(|point| !self.marked_lost.contains(point)).collect();
            self.output.marks(analysis, &newly_lost)?;
            self.marked_lost.extend(newly_lost);
        }
        if self.detail & LABELS != 0 { self.output.labels(analysis) } else { Ok(()) }
    }
}

impl<W: Write> Observer for Monitor<'_, W> {
    fn should_stop(&mut self) -> bool {
        if self.interrupt == Interrupt::None {
            self.interrupt = self.queue.interrupt(self.is_endless);
        }
        self.interrupt != Interrupt::None
    }

    fn on_progress(&mut self, analysis: &Analysis) {
        if self.detail != 0 && self.reported.elapsed() >= REPORT_INTERVAL {
            if self.show(analysis).and_then(|()| self.output.report(analysis)).is_err() {
                self.interrupt = Interrupt::Quit;
            }
            self.reported = Instant::now();
        }
    }
}
