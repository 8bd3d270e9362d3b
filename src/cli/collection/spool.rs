//! Whole records, of which a collection holds only the main lines. They wait as SGF in a temporary file.

use std::fs::File;
use std::io::{BufWriter, Read, Seek, SeekFrom, Write};

use anyhow::{Context, Result};

const FAILURE: &str = "a temporary file for the games";

pub struct Spool {
    file: BufWriter<File>,
    /// Where each record starts, and where the last ends.
    bounds: Vec<u64>,
}

impl Spool {
    pub fn new() -> Result<Self> {
        Ok(Self {
            file: BufWriter::with_capacity(1 << 16, tempfile::tempfile().context(FAILURE)?),
            bounds: vec![0],
        })
    }

    /// None may follow the first [`Spool::get`].
    pub fn push(&mut self, sgf: &[u8]) -> Result<()> {
        self.bounds.push(self.bounds[self.bounds.len() - 1] + sgf.len() as u64);
        self.file.write_all(sgf).context(FAILURE)
    }

    pub fn get(&mut self, index: usize) -> Result<String> {
        let (start, end) = (self.bounds[index], self.bounds[index + 1]);
        let mut sgf = String::with_capacity((end - start) as usize);
        self.file.seek(SeekFrom::Start(start)).context(FAILURE)?;
        self.file.get_ref().take(end - start).read_to_string(&mut sgf).context(FAILURE)?;
        Ok(sgf)
    }
}
