//! A database and its file.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};

use super::Book;
use super::lock::Lock;
use crate::files::{self, Kind, Output, Outputs};

/// The most work that a kill may cost.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(180);

/// A file's length and time of change, or `None` if there is no file.
type Stamp = Option<(u64, Option<SystemTime>)>;

pub struct BookFile {
    path: PathBuf,
    book: Book,
    /// When it was read or saved.
    stamp: Stamp,
    writer: Option<(Output, Lock)>,
}

impl BookFile {
    /// Reads a database that exists. No lock is taken until it is to be written.
    pub fn open(path: &Path) -> Result<Self> {
        let (book, stamp) = read(path).with_context(|| path.display().to_string())?;
        Ok(Self { path: path.to_owned(), book, stamp, writer: None })
    }

    /// The same, but with no file it is empty.
    pub fn open_or_new(path: &Path) -> Result<Self> {
        match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Ok(Self { path: path.to_owned(), book: Book::default(), stamp: None, writer: None })
            }
            _ => Self::open(path),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn book(&self) -> &Book {
        &self.book
    }

    pub fn into_book(self) -> Book {
        self.book
    }

    /// Becomes the file's only writer, or says why not.
    pub fn book_mut(&mut self) -> Result<&mut Book> {
        if self.writer.is_none() {
            let output = Outputs::default().check(&self.path, Kind::Database)?;
            let lock = || Lock::take(&files::resolve(&self.path)?);
            let lock = lock().with_context(|| self.path.display().to_string())?;
            if stamp_of(&self.path) != self.stamp {
                *self = Self::open_or_new(&self.path)?;
            }
            self.writer = Some((output, lock));
        }
        Ok(&mut self.book)
    }

    /// Writes any changes, whole or not at all.
    pub fn save(&mut self) -> Result<()> {
        let Some((output, _)) = self.writer.as_ref().filter(|_| self.book.is_changed) else { return Ok(()) };
        // Rapfi takes no lock, and what it has saved meanwhile is worth as much as ours.
        if stamp_of(&self.path) != self.stamp {
            self.book.merge(Self::open_or_new(&self.path)?.book())?;
        }
        output.write_with(|out| Ok(self.book.write(out)?))?;
        self.book.is_changed = false;
        self.stamp = stamp_of(&self.path);
        Ok(())
    }

    /// Saves, and lets another program write.
    pub fn stop_writing(&mut self) -> Result<()> {
        self.save()?;
        self.writer = None;
        Ok(())
    }
}

fn read(path: &Path) -> Result<(Book, Stamp)> {
    // Opening a pipe would wait for its writer.
    ensure!(fs::metadata(path)?.is_file(), "a database must be a regular file");
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    Ok((Book::read(file, metadata.len())?, Some((metadata.len(), metadata.modified().ok()))))
}

fn stamp_of(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}
