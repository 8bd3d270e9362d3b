//! Reading and writing whole files, with errors that name them.

mod draft;
mod folder;
mod identity;
mod kind;
mod lock;
mod output;
mod termination;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, ensure};

pub use folder::{find_records, has_record_extension};
pub use kind::Kind;
pub use lock::{Lock, lock};
pub use output::{Output, Outputs};
pub use termination::{Hook, before_termination, wait_if_terminating};

/// Far above any weight, opening or result file.
const MAX_BYTES: u64 = 256 << 20;

pub fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    read_bytes(path, MAX_BYTES).and_then(|bytes| parse(&bytes)).with_context(|| path.display().to_string())
}

/// Its errors do not name the file.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_up_to(File::open(path)?, limit)
}

pub fn read_up_to(mut source: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 12);
    source.by_ref().take(limit).read_to_end(&mut bytes)?;
    // One byte more in the buffer would double it.
    let is_whole = (bytes.len() as u64) < limit || source.read(&mut [0])? == 0;
    ensure!(is_whole, "larger than the limit of {} MB", limit >> 20);
    Ok(bytes)
}

/// Parses each line that is neither blank nor a `#` comment.
pub fn read_lines<T>(path: &Path, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    read(path, |bytes| {
        let text = fivefold_records::decode(bytes);
        let parse = |(line, number)| parse(line).with_context(|| format!("line {number}"));
        content_lines(&text).map(parse).collect()
    })
}

/// Each line that is neither blank nor a `#` comment, with its number.
pub fn content_lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.lines().flat_map(|line| line.split('\r')).map(str::trim).zip(1..);
    lines.filter(|(line, _)| !line.is_empty() && !line.starts_with('#'))
}
