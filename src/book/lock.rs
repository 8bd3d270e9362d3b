//! One writer for each database.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::files::is_at;

/// The system's lock on a file beside the database, which a save replaces. It ends with the process, however that ends.
pub struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `database` must be free of links, so that all its names share the lock.
    pub fn take(database: &Path) -> Result<Self> {
        let mut path = database.to_owned();
        path.as_mut_os_string().push(".lock");
        loop {
            let file = File::options().create(true).append(true).read(true).open(&path)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => bail!("another program is writing to it"),
                Err(TryLockError::Error(error)) => bail!(error),
                Ok(()) if is_at(&file, &path) => return Ok(Self { path, _file: file }),
                // Its last holder removed it just after we opened it.
                Ok(()) => {}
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
