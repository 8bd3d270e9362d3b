//! The records in a folder.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use fivefold_records::EXTENSIONS;

/// Move lists go by these, and so do many files that are no records.
const COMMON_EXTENSIONS: [&str; 3] = ["txt", "json", "xml"];

pub fn has_record_extension(path: &Path) -> bool {
    has_extension(path, &EXTENSIONS)
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// Each file at any depth that may be a record, in the order of their names, and each folder that cannot be read.
///
/// Hidden names are skipped, and so are links to folders, which could lead in a circle.
pub fn find_records(folder: &Path) -> Vec<Result<PathBuf>> {
    let entries = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = match entries.with_context(|| folder.display().to_string()) {
        Ok(entries) => entries,
        Err(error) => return vec![Err(error)],
    };
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    let mut found = Vec::new();
    for entry in entries {
        let path = entry.path();
        let kind = entry.file_type();
        // Only a link needs a question of its own to the system.
        let is_file = || kind.as_ref().is_ok_and(fs::FileType::is_file) || path.is_file();
        if kind.as_ref().is_ok_and(fs::FileType::is_dir) {
            found.extend(find_records(&path));
        } else if (has_record_extension(&path) || has_extension(&path, &COMMON_EXTENSIONS)) && is_file() {
            found.push(Ok(path));
        }
    }
    found
}
