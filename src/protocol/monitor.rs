//! The protocol's part in a running search: it listens to the inbox and shows progress.

use std::io::{self, Write};
use std::time::Duration;

use super::inbox::{Inbox, Urge};
use super::voice::Voice;
use crate::clock::Instant;
use crate::engine::Analysis;
use crate::game::Point;
use crate::search::{Observer, SearchResult};

/// Iterations that follow faster than this would only flood the GUI.
const REPORT_INTERVAL: Duration = Duration::from_millis(100);
/// The bits of `INFO show_detail`.
const MARKS: i64 = 1;
const LABELS: i64 = 2;

pub struct Monitor<'a, W> {
    inbox: &'a Inbox,
    voice: &'a mut Voice<W>,
    is_endless: bool,
    detail: i64,
    started: Instant,
    reported: Instant,
    marked_lost: Vec<Point>,
    pub urge: Urge,
}

impl<'a, W: Write> Monitor<'a, W> {
    pub fn new(inbox: &'a Inbox, voice: &'a mut Voice<W>, is_endless: bool, detail: i64) -> Self {
        let now = Instant::now();
        Self {
            inbox,
            voice,
            is_endless,
            detail,
            started: now,
            reported: now,
            marked_lost: Vec::new(),
            urge: Urge::None,
        }
    }

    /// What `show_detail` asks for.
    pub fn show(&mut self, analysis: &Analysis) -> io::Result<()> {
        if self.detail & MARKS != 0 {
            let newly_lost: Vec<_> =
                analysis.refuted.iter().copied().filter(|point| !self.marked_lost.contains(point)).collect();
            self.voice.marks(analysis, &newly_lost)?;
            self.marked_lost.extend(newly_lost);
        }
        if self.detail & LABELS != 0 { self.voice.labels(analysis) } else { Ok(()) }
    }
}

impl<W: Write> Observer for Monitor<'_, W> {
    fn interrupts(&mut self) -> bool {
        if self.urge == Urge::None {
            self.urge = self.inbox.urge(self.is_endless);
        }
        self.urge != Urge::None
    }

    fn progress(&mut self, findings: &dyn Fn() -> SearchResult) {
        if self.detail != 0 && self.reported.elapsed() >= REPORT_INTERVAL {
            let analysis = Analysis::new(findings(), self.started.elapsed());
            if self.show(&analysis).and_then(|()| self.voice.report(&analysis)).is_err() {
                self.urge = Urge::Quit;
            }
            self.reported = Instant::now();
        }
    }
}
