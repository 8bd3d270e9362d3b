//! Which database is open, and whether the host's memory limit has room for it.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use fivefold_book::{BookFile, SAVE_INTERVAL, SharedBook};
use fivefold_report::plain;

const MEGABYTE: u64 = 1 << 20;
/// What the engine needs to play well: the program, its networks and a small table.
const ENGINE_BYTES: u64 = 52 * MEGABYTE;
/// The lowest limit that the engine promises to keep.
const LEAST_LIMIT: u64 = 70_000_000;

#[derive(Default)]
pub struct Store {
    book: Option<SharedBook>,
    unloaded: Option<Unloaded>,
    /// From the host. The GUI sets none, and its databases may be of any size.
    limit: Option<u64>,
    /// What the host is to be told at the next use.
    messages: Vec<String>,
}

/// A database that is chosen, but not in memory.
struct Unloaded {
    path: PathBuf,
    bytes: u64,
    loading: Option<Receiver<Result<BookFile>>>,
    /// The host has been told that it does not fit.
    is_reported: bool,
}

impl Store {
    /// With a database that exists. The host sends its limit later, so one that may not fit is not read yet.
    pub fn with_file(path: &Path) -> Result<Self> {
        std::fs::metadata(path).with_context(|| path.display().to_string())?;
        let mut store = Self { limit: Some(LEAST_LIMIT), ..Self::default() };
        store.open(path)?;
        Ok(Self { limit: None, ..store })
    }

    pub fn book(&self) -> Option<&SharedBook> {
        self.book.as_ref()
    }

    pub fn take_book(&mut self) -> Option<SharedBook> {
        self.book.take()
    }

    pub fn take_messages(&mut self) -> Vec<String> {
        std::mem::take(&mut self.messages)
    }

    /// Closes any other first: edits that are meant for a damaged file must not go to the last one.
    pub fn open(&mut self, path: &Path) -> Result<()> {
        self.book = None;
        self.unloaded = None;
        let bytes = self.memory_to_open(path)?;
        if self.has_room_for(bytes) {
            self.adopt(BookFile::open_or_new(path, None)?);
        } else {
            self.set_aside(path, bytes);
        }
        Ok(())
    }

    pub fn set_limit(&mut self, limit: Option<u64>) {
        self.limit = limit;
    }

    /// It matters only under a limit, and costs a reading of the file.
    pub fn memory_to_open(&self, path: &Path) -> Result<u64> {
        if self.limit.is_some() { BookFile::memory_to_open(path) } else { Ok(0) }
    }

    pub fn has_room_for(&self, bytes: u64) -> bool {
        bytes <= MEGABYTE || self.limit.is_none_or(|limit| bytes + ENGINE_BYTES <= limit)
    }

    /// What the engine may use if the database takes that much, or nothing because it does not fit.
    pub fn left_for_engine(&self, bytes: u64) -> Option<u64> {
        // In whole megabytes, or each edit would cost the engine its table.
        let taken = if self.has_room_for(bytes) { bytes.next_multiple_of(MEGABYTE) } else { 0 };
        Some(self.limit?.saturating_sub(taken))
    }

    /// The memory that the database takes, or would.
    pub fn bytes(&self) -> u64 {
        let loaded = self.book.as_ref().map(|book| book.lock().file.book().memory());
        loaded.or(self.unloaded.as_ref().map(|unloaded| unloaded.bytes)).unwrap_or(0)
    }

    /// Saves the database and frees its memory, if it no longer fits. What cannot be saved stays.
    pub fn unload_if_too_large(&mut self) {
        let bytes = self.bytes();
        if self.has_room_for(bytes) {
            return;
        }
        self.unloaded.iter_mut().for_each(|unloaded| unloaded.loading = None);
        let Some(book) = &self.book else { return };
        let mut state = book.lock();
        state.failure = state.file.stop_writing().err().map(|error| format!("{error:#}"));
        if state.failure.is_none() {
            let path = state.file.path().to_owned();
            drop(state);
            self.book = None;
            self.set_aside(&path, BookFile::memory_to_open(&path).unwrap_or(bytes));
        }
    }

    /// Reads the database if it fits. After `patience` the reading goes on in the background.
    pub fn load(&mut self, patience: Duration) {
        let Some(mut unloaded) = self.unloaded.take() else { return };
        if !self.has_room_for(unloaded.bytes) {
            if !std::mem::replace(&mut unloaded.is_reported, true) {
                let name = plain::line(&unloaded.path.display().to_string());
                let needed = (unloaded.bytes + ENGINE_BYTES).div_ceil(1_000_000);
                self.messages.push(format!("{name} is not used: with it, max_memory must be {needed} MB"));
            }
            self.unloaded = Some(unloaded);
            return;
        }
        let loading = unloaded.loading.get_or_insert_with(|| read_in_background(unloaded.path.clone()));
        let loaded = match loading.recv_timeout(patience) {
            Ok(loaded) => loaded,
            Err(RecvTimeoutError::Disconnected) => Err(anyhow!("no thread could read it")),
            Err(RecvTimeoutError::Timeout) => {
                self.messages.push("the database is still being read, so this move is without it".to_owned());
                self.unloaded = Some(unloaded);
                return;
            }
        };
        match loaded {
            Ok(file) => self.adopt(file),
            Err(error) => self
                .messages
                .push(format!("the database is not used: {}", plain::line(&format!("{error:#}")))),
        }
    }

    fn adopt(&mut self, file: BookFile) {
        let name = plain::line(&file.path().display().to_string());
        self.messages.extend(file.book().doubt().map(|doubt| format!("{name}: {doubt}")));
        self.book = Some(SharedBook::new(file, SAVE_INTERVAL));
    }

    fn set_aside(&mut self, path: &Path, bytes: u64) {
        self.unloaded = Some(Unloaded { path: path.to_owned(), bytes, loading: None, is_reported: false });
    }
}

fn read_in_background(path: PathBuf) -> Receiver<Result<BookFile>> {
    let (sender, receiver) = mpsc::channel();
    // If the thread does not start, the sender is dropped, which the receiver sees.
    let _ = std::thread::Builder::new()
        .name("load".into())
        .spawn(move || drop(sender.send(BookFile::open_or_new(&path, None))));
    receiver
}
