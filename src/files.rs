//! Reading and writing whole files, with errors that name them.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

/// Far above any weight, opening or result file.
const MAX_BYTES: u64 = 256 << 20;

pub fn read<T>(path: &Path, parse: impl FnOnce(&[u8]) -> Result<T>) -> Result<T> {
    read_bytes(path, MAX_BYTES).and_then(|bytes| parse(&bytes)).with_context(|| path.display().to_string())
}

/// Its errors do not name the file.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_up_to(File::open(path)?, limit)
}

pub fn read_up_to(source: impl Read, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 12);
    source.take(limit + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= limit, "larger than the limit of {} MB", limit >> 20);
    Ok(bytes)
}

/// Parses each line that is neither blank nor a `#` comment.
pub fn read_lines<T>(path: &Path, parse: impl Fn(&str) -> Result<T>) -> Result<Vec<T>> {
    read(path, |bytes| {
        let text = crate::record::decode(bytes).replace("\r\n", "\n");
        let lines = text
            .split(['\n', '\r'])
            .map(str::trim)
            .zip(1..)
            .filter(|(line, _)| !line.is_empty() && !line.starts_with('#'));
        lines.map(|(line, number)| parse(line).with_context(|| format!("line {number}"))).collect()
    })
}

/// Replaces the file in one step, so that it is never seen half-written.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // A device or a pipe cannot be replaced, and a link should keep pointing at its file.
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(fs::write(path, bytes)?);
        }
        let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path).map_err(|failure| failure.error)?;
        anyhow::Ok(())
    };
    write().with_context(|| path.display().to_string())
}

/// Refuses an output that would replace one of the inputs.
pub fn ensure_distinct(output: &Path, inputs: &[impl AsRef<Path>]) -> Result<()> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    let is_input = inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target));
    ensure!(!is_input, "{} is an input, and would be overwritten", output.display());
    Ok(())
}
