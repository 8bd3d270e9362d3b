//! The encoding of a database's text. Text that is there is never converted, since its encoding may be a guess.

use encoding_rs::{Encoding, UTF_8};

use super::entry::FIXED_BYTES;
use super::error::Result;
use super::position::{HEAD_BYTES, Key};
use super::table::Table;
use fivefold_records::{detect_encoding, encoding_sample, is_doubtful};

/// Of the record that declares the encoding, without which text is in its author's code page.
pub const KEY: [u8; HEAD_BYTES] = [0; HEAD_BYTES];
const DECLARATION: &[u8] = b"charset=\"UTF-8\"";
/// Starts a line that is in UTF-8, whatever the rest of the file is in.
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

#[derive(Clone, Copy)]
pub struct Charset {
    encoding: &'static Encoding,
    /// It is detected from little text.
    is_doubtful: bool,
    /// Some text is not valid in it.
    is_damaged: bool,
}

impl Charset {
    pub fn of(table: &Table, given: Option<&'static Encoding>) -> Self {
        let is_declared = is_declared(table);
        let lines = || {
            let texts = table.iter().map(|record| text_of(record.1)).filter(|text| !text.is_ascii());
            let is_marked =
                |line: &[u8]| line.windows(BYTE_ORDER_MARK.len()).any(|bytes| bytes == BYTE_ORDER_MARK);
            texts.flat_map(|text| text.split(u8::is_ascii_control)).filter(move |line| !is_marked(line))
        };
        let is_valid =
            |encoding: &'static Encoding| lines().all(|line| !encoding.decode_without_bom_handling(line).1);
        if (is_declared || given.is_none()) && is_valid(UTF_8) {
            return Self { encoding: UTF_8, is_doubtful: false, is_damaged: false };
        }
        let stated = given.map(Encoding::output_encoding).or(is_declared.then_some(UTF_8));
        let sample = encoding_sample(lines());
        let encoding = stated.unwrap_or_else(|| detect_encoding(&sample));
        Self {
            encoding,
            is_doubtful: stated.is_none() && is_doubtful(encoding, &sample),
            is_damaged: !is_valid(encoding),
        }
    }

    pub fn encoding(self) -> &'static Encoding {
        self.encoding
    }

    pub fn is_utf8(self) -> bool {
        self.encoding == UTF_8
    }

    pub fn doubt(self) -> Option<String> {
        let name = self.encoding.name();
        let why = match self {
            Self { is_damaged: true, .. } => format!("some text is not valid {name}, and shows as \u{FFFD}"),
            Self { is_doubtful: true, .. } => {
                format!("it names no encoding, and a few letters suggest {name}")
            }
            _ => return None,
        };
        Some(format!(
            "{why}; if the text looks wrong, give --encoding to `fivefold book show` or `book merge`"
        ))
    }

    /// Adds the record that says UTF-8, if that is certain.
    pub fn declare_in(self, table: &mut Table) -> Result<()> {
        if !self.is_utf8() || self.is_damaged || is_declared(table) {
            return Ok(());
        }
        table.set(Key(KEY.to_vec()), Some([&[0; FIXED_BYTES], DECLARATION].concat()))
    }

    pub fn decode(self, bytes: &[u8]) -> String {
        let decode_line = |line| match <[u8]>::strip_prefix(line, BYTE_ORDER_MARK) {
            Some(rest) => String::from_utf8_lossy(rest),
            None => self.encoding.decode_without_bom_handling(line).0,
        };
        bytes.split_inclusive(u8::is_ascii_control).map(decode_line).collect()
    }

    /// Other programs read a file in its code page, so that is used where it is sure and has the letters.
    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(text.len());
        for line in text.split_inclusive(|c: char| c.is_ascii_control()) {
            let encoded = self.encoding.encode(line).0;
            if line.is_ascii() || (!self.is_doubtful && self.decode(&encoded) == line) {
                bytes.extend_from_slice(&encoded);
            } else {
                bytes.extend(BYTE_ORDER_MARK.iter().chain(line.as_bytes()));
            }
        }
        bytes
    }
}

fn is_declared(table: &Table) -> bool {
    table.get(&Key(KEY.to_vec())).is_some_and(|value| text_of(value).starts_with(DECLARATION))
}

fn text_of(value: &[u8]) -> &[u8] {
    value.get(FIXED_BYTES..).unwrap_or_default()
}
