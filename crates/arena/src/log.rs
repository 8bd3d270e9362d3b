//! All that passes between the host and its engines, with times.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Instant;

use anyhow::{Context, Result, bail};

use fivefold_report::plain;

#[derive(Clone, Copy)]
pub enum Direction {
    Input,
    Output,
    Error,
}

pub struct Log {
    began: Instant,
    file: Mutex<File>,
    /// The threads that write have nobody to tell.
    failure: OnceLock<io::Error>,
}

impl Log {
    /// Adds to the file, so that a resumed match keeps its earlier traffic.
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(path);
        let file = file.with_context(|| path.display().to_string())?;
        Ok(Self { began: Instant::now(), file: Mutex::new(file), failure: OnceLock::new() })
    }

    pub(super) fn add(&self, engine: &str, direction: Direction, text: &str) {
        let mark = match direction {
            Direction::Input => '>',
            Direction::Output => '<',
            Direction::Error => '!',
        };
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let seconds = self.began.elapsed().as_secs_f64();
        for line in text.lines() {
            let line = plain::line(&format!("{seconds:.4} {engine} {mark} {line}")) + "\n";
            if let Err(error) = file.write_all(line.as_bytes()) {
                self.failure.get_or_init(|| error);
            }
        }
    }

    /// Fails if a line was lost.
    pub fn check(&self) -> Result<()> {
        match self.failure.get() {
            Some(error) => bail!("the log: {error}"),
            None => Ok(()),
        }
    }
}
