//! Showing an analysis as it deepens, and stopping it at Ctrl-C.

use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use ratatui::crossterm::cursor::MoveToPreviousLine;
use ratatui::crossterm::queue;
use ratatui::crossterm::terminal::{self, Clear, ClearType};
use signal_hook::consts::SIGINT;
use signal_hook::flag;

use fivefold_engine::{Analysis, Observer};

/// From now on the first Ctrl-C sets the flag, and only a second ends the process.
pub fn catch_interrupt() -> io::Result<Arc<AtomicBool>> {
    let is_interrupted = Arc::default();
    flag::register_conditional_default(SIGINT, Arc::clone(&is_interrupted))?;
    flag::register(SIGINT, Arc::clone(&is_interrupted))?;
    Ok(is_interrupted)
}

/// Shows each depth, and stops the search if that fails.
pub struct Progress<F> {
    pub show: F,
    pub is_interrupted: Arc<AtomicBool>,
    pub shown: Result<()>,
}

impl<F: FnMut(&Analysis) -> Result<()>> Observer for Progress<F> {
    fn should_stop(&mut self) -> bool {
        self.shown.is_err() || self.is_interrupted.load(Relaxed)
    }

    fn on_progress(&mut self, analysis: &Analysis) {
        if self.shown.is_ok() {
            self.shown = (self.show)(analysis);
        }
    }
}

/// Lines at the bottom of the terminal, which replace each other.
#[derive(Default)]
pub struct LiveText {
    rows: u16,
}

impl LiveText {
    pub fn replace(&mut self, text: &str) -> io::Result<()> {
        if self.rows == 0 && text.is_empty() {
            return Ok(());
        }
        let (width, height) =
            terminal::size().ok().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or((80, 24));
        let mut bytes = Vec::new();
        if self.rows > 0 {
            queue!(bytes, MoveToPreviousLine(self.rows), Clear(ClearType::FromCursorDown))?;
        }
        self.rows = 0;
        // What wraps or scrolls away could not be replaced.
        for line in text.lines().take(usize::from(height - 1)) {
            let cut = line
                .get(..usize::from(width - 1))
                .map(|start| start.rsplit_once(' ').map_or(start, |cut| cut.0));
            writeln!(bytes, "{}", cut.unwrap_or(line))?;
            self.rows += 1;
        }
        io::stdout().write_all(&bytes)?;
        io::stdout().flush()
    }
}
