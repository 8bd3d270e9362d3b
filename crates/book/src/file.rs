//! A database and its file.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::entry::MAX_TEXT_BYTES;
use super::{Book, format};
use fivefold_files::{Kind, Lock, Output, Outputs};
use fivefold_records::Format;
use fivefold_rules::Game;

/// The most work that a kill may cost.
pub const SAVE_INTERVAL: Duration = Duration::from_secs(180);

/// A file's length and time of change, or `None` if there is no file.
type Stamp = Option<(u64, Option<SystemTime>)>;

/// A [`Book`] that is kept on disk, with one writer at a time.
pub struct BookFile {
    path: PathBuf,
    book: Book,
    /// Of the text, if the user gave it.
    encoding: Option<&'static Encoding>,
    /// When it was read or saved.
    stamp: Stamp,
    writer: Option<(Output, Lock)>,
}

impl BookFile {
    /// Reads a database that exists. No lock is taken until it is to be written.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_as(path, None)
    }

    /// The same, with the encoding of its text.
    pub fn open_as(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        let read = || {
            let file = open_regular(path)?;
            let metadata = file.metadata()?;
            let stamp = Some((metadata.len(), metadata.modified().ok()));
            anyhow::Ok(Self {
                path: path.to_owned(),
                book: Book::read(file, encoding)?,
                encoding,
                stamp,
                writer: None,
            })
        };
        read().with_context(|| path.display().to_string())
    }

    /// With no file it is empty.
    pub fn open_or_new(path: &Path, encoding: Option<&'static Encoding>) -> Result<Self> {
        if is_missing(path) {
            return Ok(Self {
                path: path.to_owned(),
                book: Book::default(),
                encoding,
                stamp: None,
                writer: None,
            });
        }
        Self::open_as(path, encoding)
    }

    /// The memory that [`BookFile::open_or_new`] would keep, found with next to none.
    pub fn memory_to_open(path: &Path) -> Result<u64> {
        if is_missing(path) {
            return Ok(0);
        }
        let measure = || anyhow::Ok(format::memory_to_read(open_regular(path)?)?);
        measure().with_context(|| path.display().to_string())
    }

    /// As it was given.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// For reading; see [`BookFile::book_mut`].
    pub fn book(&self) -> &Book {
        &self.book
    }

    /// Lets go of the file, without saving.
    pub fn into_book(self) -> Book {
        self.book
    }

    /// Becomes the file's only writer, or says why not.
    pub fn book_mut(&mut self) -> Result<&mut Book> {
        if self.writer.is_none() {
            let output = Outputs::default().check(&self.path, Kind::Database)?;
            let lock = Lock::beside(&self.path).with_context(|| self.path.display().to_string())?;
            if stamp_of(&self.path) != self.stamp {
                *self = Self::open_or_new(&self.path, self.encoding)?;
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
            let theirs = Self::open_or_new(&self.path, self.encoding)?.book;
            // Its code page is a guess, so it is our text that is converted.
            if self.book.charset.is_utf8() && !theirs.charset.is_utf8() {
                let mut ours = theirs.emptied();
                ours.merge(&self.book)?;
                self.book = ours;
            }
            self.book.merge(&theirs)?;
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

impl Book {
    /// Merges `other` in, and returns what its owner should know of that.
    pub fn merge_file(&mut self, other: &BookFile) -> Result<Vec<String>> {
        let overfull = self.merge(&other.book).with_context(|| other.path.display().to_string())?;
        let cut = (overfull > 0)
            .then(|| format!("the text of {overfull} positions is cut: one holds {MAX_TEXT_BYTES} bytes"));
        Ok(other.book.doubt().into_iter().chain(cut).collect())
    }

    /// Writes what follows `game`. Returns the number of moves, and what is left out.
    pub fn export_to(&self, output: &Output, game: &Game, format: Format) -> Result<(usize, Vec<String>)> {
        let (record, unreached) = self.export(game, format)?;
        let lost = output.write_with(|out| Ok(record.write(format, out)?))?;
        let remarks = [
            (!lost.is_empty()).then(|| format!("{} cannot hold {}", format.noun(), lost.join(", "))),
            (unreached > 0)
                .then(|| format!("{unreached} positions are left out: no line of known moves leads to them")),
        ];
        Ok((record.nodes().count() - 1, remarks.into_iter().flatten().collect()))
    }
}

fn open_regular(path: &Path) -> Result<File> {
    // Opening a pipe would wait for its writer.
    ensure!(fs::metadata(path)?.is_file(), "a database must be a regular file");
    Ok(File::open(path)?)
}

fn is_missing(path: &Path) -> bool {
    fs::metadata(path).is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

fn stamp_of(path: &Path) -> Stamp {
    fs::metadata(path).ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}
