//! Whether two paths name one file.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// The same for every name of a file, whether or not it exists yet.
#[derive(Debug, PartialEq, Eq)]
pub enum Identity {
    #[cfg(unix)]
    Inode {
        device: u64,
        number: u64,
    },
    Path(PathBuf),
}

impl Identity {
    pub fn of(path: &Path) -> io::Result<Self> {
        #[cfg(unix)]
        if let Ok(metadata) = fs::metadata(path) {
            use std::os::unix::fs::MetadataExt;
            return Ok(Self::Inode { device: metadata.dev(), number: metadata.ino() });
        }
        fs::canonicalize(path).or_else(|_| resolve(path)).map(Self::Path)
    }
}

/// Where `path` leads. Unlike [`fs::canonicalize`], it follows a link to a file that does not exist yet.
/// It stops at the name of an open descriptor, such as `/dev/fd/3`.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let ends_in_separator = path.to_string_lossy().ends_with(std::path::is_separator);
        let name = path.file_name().filter(|_| !ends_in_separator);
        let name = name.ok_or_else(|| io::Error::other("this is not the name of a file"))?;
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let folder = fs::canonicalize(folder.unwrap_or(Path::new(".")))?;
        let resolved = folder.join(name);
        match fs::read_link(&resolved) {
            Ok(target) if !is_descriptor(&resolved) => path = folder.join(target),
            _ => return Ok(resolved),
        }
    }
    Err(io::Error::other("too many links"))
}

/// Whether a resolved path stands for a file that the shell has already opened.
pub fn is_descriptor(path: &Path) -> bool {
    let is_in_table = path.parent().is_some_and(|folder| folder.ends_with("fd"));
    is_in_table && (path.starts_with("/proc") || path.starts_with("/dev"))
}

/// Whether an open file still has that name.
#[cfg(unix)]
pub fn is_at(file: &fs::File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    file.metadata().is_ok_and(|held| fs::metadata(path).is_ok_and(|named| held.ino() == named.ino()))
}

#[cfg(not(unix))]
pub fn is_at(_: &fs::File, _: &Path) -> bool {
    true
}
