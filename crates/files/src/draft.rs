//! The file that is written first, and then renamed.
//!
//! Its name follows from the output's, and its writer holds a lock on it. So the next writer can tell one that a
//! kill has left, and removes it.

use std::ffi::OsString;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::Path;

use tempfile::{Builder, NamedTempFile};

use super::identity::is_at;

/// A hidden file in the same folder, with the owner and mode of the file that it will replace.
pub fn beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    let original = fs::metadata(path).ok();
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if original.is_some() {
        // Nobody may open the draft of a private file before its mode is set.
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let name =
        OsString::from_iter([".".as_ref(), path.file_name().unwrap_or_default(), ".fivefold-draft".as_ref()]);
    let draft =
        Builder::new().prefix(&name).rand_bytes(0).make_in(folder, |path| create_locked(path, &options));
    // Another process is writing the same output, or the name is too long.
    let draft = draft.or_else(|_| Builder::new().make_in(folder, |path| options.open(path)))?;
    if let Some(original) = original {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only the superuser may give a file away, so these may fail.
            let _ = fchown(draft.as_file(), None, Some(original.gid()));
            let _ = fchown(draft.as_file(), Some(original.uid()), None);
        }
        draft.as_file().set_permissions(original.permissions())?;
    }
    Ok(draft)
}

fn create_locked(path: &Path, options: &OpenOptions) -> io::Result<File> {
    if fs::symlink_metadata(path).is_ok_and(|metadata| metadata.is_file()) {
        let left = File::options().write(true).open(path)?;
        left.try_lock()?;
        if is_at(&left, path) {
            fs::remove_file(path)?;
        }
    }
    let file = options.open(path)?;
    // Before the lock, another writer may have taken it for one that was left. With no locks at all, none can.
    super::lock(&file)?;
    if is_at(&file, path) { Ok(file) } else { Err(io::ErrorKind::WouldBlock.into()) }
}
