//! From bytes to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, GBK, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Takes the first encoding that fits: that of a byte-order mark, UTF-16, UTF-8, the one that an SGF file
/// declares, GBK, and else Windows-1252. It must be right for SGF, since a GBK character can end in `]`.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let unmarked_utf16 = match bytes {
        [1..=255, 0, ..] => Some(UTF_16LE),
        [0, 1..=255, ..] => Some(UTF_16BE),
        _ => None,
    };
    if let Some(encoding) = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(unmarked_utf16) {
        return encoding.decode(bytes).0;
    }
    let strictly =
        |encoding: &'static Encoding| encoding.decode_without_bom_handling_and_without_replacement(bytes);
    strictly(UTF_8)
        .or_else(|| strictly(declared(bytes)?))
        .or_else(|| strictly(GBK).filter(|text| !hides_a_bracket(bytes, text)))
        .unwrap_or_else(|| WINDOWS_1252.decode_without_bom_handling(bytes).0)
}

fn declared(bytes: &[u8]) -> Option<&'static Encoding> {
    let start = bytes.windows(3).position(|window| window.eq_ignore_ascii_case(b"CA["))? + 3;
    Encoding::for_label(bytes[start..].split(|&byte| byte == b']').next()?).map(Encoding::output_encoding)
}

/// Whether reading as GBK took the `]` after a Western accented letter, as in `PB[René]`, for part of it.
fn hides_a_bracket(bytes: &[u8], text: &str) -> bool {
    let surplus = |bytes: &[u8]| {
        bytes.iter().map(|&byte| i64::from(byte == b'[') - i64::from(byte == b']')).sum::<i64>().abs()
    };
    surplus(text.as_bytes()) > surplus(bytes)
}
