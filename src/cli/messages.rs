//! Lines for standard error. Names in them come from files, so they are made safe for a terminal.

use std::io::{self, Write};

use crate::record::Record;
use crate::report::plain;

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

fn print(message: &str) {
    let _ = io::stderr().write_all((plain::line(message) + "\n").as_bytes());
}
