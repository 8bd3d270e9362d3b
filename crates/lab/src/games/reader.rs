//! Reads self-play games as a stream, and finds the next whole game after a damaged stretch.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use rayon::prelude::*;

use super::{HEADER_LEN, MAGIC, PackedRecord, Record};

/// More than the longest record that a header can describe.
const LOOKAHEAD: usize = 2 << 20;
/// A longer stretch without a game is refused, so that an endless source cannot hang the reader.
const MAX_DAMAGE: u64 = 64 << 20;

pub struct Reader<R> {
    source: R,
    buffer: Vec<u8>,
    /// The place in `buffer` of the first byte not yet used.
    next: usize,
    /// The place of that byte in the source.
    offset: u64,
    is_exhausted: bool,
    /// What each stretch that was skipped held.
    pub warnings: Vec<String>,
    /// Where the last game begins, if the source ends in the middle of it.
    pub cut_at: Option<u64>,
}

impl<R: Read> Reader<R> {
    pub fn new(source: R) -> Self {
        Self {
            source,
            buffer: Vec::new(),
            next: 0,
            offset: 0,
            is_exhausted: false,
            warnings: Vec::new(),
            cut_at: None,
        }
    }

    /// The next whole game. It is an error if the source holds something else and no game at all.
    pub fn next_game(&mut self) -> Result<Option<PackedRecord>> {
        let start = self.offset;
        let mut first_cause = None;
        loop {
            let bytes = self.look_ahead()?;
            if bytes.is_empty() {
                return self.skipped(start, first_cause, true).map(|()| None);
            }
            let to_next_magic = || bytes[1..].windows(MAGIC.len()).position(|window| window == MAGIC);
            let (cause, len) = match parse(bytes) {
                Ok(Some(game)) => {
                    self.skipped(start, first_cause, false)?;
                    self.advance(game.0.len());
                    return Ok(Some(game));
                }
                // A damaged length must not pass for a cut, or resuming would drop the games after it.
                Ok(None) if to_next_magic().is_some() => (anyhow!("wrong length"), to_next_magic()),
                Ok(None) if first_cause.is_none() => {
                    self.cut_at = Some(start);
                    return Ok(None);
                }
                Ok(None) => (anyhow!("cut short"), None),
                Err(cause) => (cause, to_next_magic()),
            };
            // The buffer may end inside the next record's first letters.
            let searched = bytes.len().saturating_sub(MAGIC.len()).max(1);
            self.advance(len.map_or(searched, |len| len + 1));
            let cause = first_cause.get_or_insert(cause);
            if self.offset - start > MAX_DAMAGE {
                bail!("{cause}; no game in the {} MB from byte {start}", MAX_DAMAGE >> 20);
            }
        }
    }

    /// Notes the stretch from `start` to here, if it was skipped for a `cause`.
    fn skipped(&mut self, start: u64, cause: Option<anyhow::Error>, is_at_end: bool) -> Result<()> {
        match cause {
            Some(cause) if start == 0 && is_at_end => return Err(cause),
            Some(cause) => self.warnings.push(format!("skipped bytes {start} to {}: {cause}", self.offset)),
            None => {}
        }
        Ok(())
    }

    fn look_ahead(&mut self) -> Result<&[u8]> {
        if self.buffer.len() - self.next < LOOKAHEAD && !self.is_exhausted {
            self.buffer.drain(..self.next);
            self.next = 0;
            let wanted = 2 * LOOKAHEAD;
            self.is_exhausted =
                self.source.by_ref().take(wanted as u64).read_to_end(&mut self.buffer)? < wanted;
        }
        Ok(&self.buffer[self.next..])
    }

    fn advance(&mut self, len: usize) {
        self.next += len;
        self.offset += len as u64;
    }
}

/// The record at the start of `bytes`, or `None` if they end before it does.
fn parse(bytes: &[u8]) -> Result<Option<PackedRecord>> {
    if !bytes.iter().zip(MAGIC).all(|(byte, letter)| byte == letter) {
        bail!("not Fivefold self-play data");
    }
    let Some(header) = bytes.first_chunk::<HEADER_LEN>() else { return Ok(None) };
    bytes.get(..Record::len(header)?).map(PackedRecord::new).transpose()
}

/// Every whole game in the files. `warn` is told of the rest.
pub fn read_files(paths: &[PathBuf], mut warn: impl FnMut(&str)) -> Result<Vec<PackedRecord>> {
    let files: Vec<_> = paths.par_iter().map(|path| read_file(path)).collect();
    let mut games = Vec::new();
    for (path, file) in paths.iter().zip(files) {
        let (mut more, warnings) = file.with_context(|| path.display().to_string())?;
        games.append(&mut more);
        warnings.iter().for_each(|warning| warn(&format!("{}: {warning}", path.display())));
    }
    Ok(games)
}

/// The games, and the warnings.
fn read_file(path: &Path) -> Result<(Vec<PackedRecord>, Vec<String>)> {
    let mut games = Vec::new();
    let mut reader = Reader::new(File::open(path)?);
    while let Some(game) = reader.next_game()? {
        games.push(game);
    }
    reader.warnings.extend(reader.cut_at.map(|at| format!("skipped the last game, at byte {at}: cut short")));
    Ok((games, reader.warnings))
}
