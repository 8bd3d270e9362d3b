//! One writer for each file. On a file system without locks every writer is let in, as no work could be done otherwise.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use crate::identity::{is_at, resolve};

/// Locks `file` for as long as it is open, unless another program has.
pub fn lock(file: &File) -> io::Result<()> {
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => Err(io::Error::other("another program is writing to it")),
        Ok(()) | Err(TryLockError::Error(_)) => Ok(()),
    }
}

/// The system's lock on a file beside one that saves replace. It ends with the process, however that ends.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// All the names of `target` share the lock.
    pub fn beside(target: &Path) -> io::Result<Self> {
        let mut path = resolve(target)?;
        path.as_mut_os_string().push(".lock");
        loop {
            let file = File::options().create(true).append(true).read(true).open(&path)?;
            lock(&file)?;
            // Its last holder may have removed it just after we opened it.
            if is_at(&file, &path) {
                return Ok(Self { path, _file: file });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Elsewhere the next writer could not tell that it had locked a removed file.
        if cfg!(unix) && fs::metadata(&self.path).is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(&self.path);
        }
    }
}
