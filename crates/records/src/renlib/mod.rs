//! `RenLib`'s `.lib`: a tree on the 15x15 board, depth first, in which the colours alternate.
//!
//! An entry is a point, a byte of flags, two more bytes of flags if announced, then a comment and a label if
//! announced. An entry's label is drawn while its parent is shown, so a record has it in the parent.

mod entry;
mod read;
mod write;

pub(super) use read::{is_library, read};
pub(super) use write::write;

const SIGNATURE: &[u8] = b"\xFFRenLib\xFF";
const HEADER_BYTES: usize = 20;
const NEWEST_VERSION: [u8; 2] = [3, 4];

/// Parts a comment's one-line title from its body. In a record, the title is the comment's first line.
const TITLE_END: char = '\u{8}';

// The values of `property::RENLIB_FLAG`.

/// The comment is all body.
const UNTITLED: &str = "untitled";
/// The library opens at this position.
const START: &str = "start";
