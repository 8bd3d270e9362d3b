//! Lines for standard error.

use fivefold_program::print_message as print;
use fivefold_records::Record;

/// Something was skipped or assumed.
pub fn note(input: &str, text: &str) {
    print(&format!("note: {input}: {text}"));
}

/// For a command that passes on a record's names or comments.
pub fn note_doubtful_encoding(input: &str, record: &Record) {
    if let Some(encoding) = record.doubtful_encoding {
        note(input, &format!("a few letters suggest {encoding}; if the text looks wrong, give --encoding"));
    }
}

/// The output is less than was asked for.
pub fn warn(input: &str, text: &str) {
    print(&format!("warning: {input}: {text}"));
}

pub fn error(text: &str) {
    print(&format!("error: {text}"));
}
