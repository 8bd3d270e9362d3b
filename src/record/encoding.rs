//! From bytes to text.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

/// The detector is slow, and sure long before this many bytes.
const SAMPLE_BYTES: usize = 1 << 18;
/// A declaration stands in the first node or line.
const DECLARATION_BYTES: usize = 1 << 16;
/// From fewer bytes outside ASCII, such as two Chinese names, the detector is often wrong.
const SURE_BYTES: usize = 100;

/// Text of a file that is no record.
#[cfg(feature = "cli")]
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    of(bytes).decode(bytes).0
}

/// That of a byte-order mark, else the one that SGF's `CA` declares, else the detector's.
pub fn of(bytes: &[u8]) -> &'static Encoding {
    stated(bytes).unwrap_or_else(|| detect(bytes))
}

fn stated(bytes: &[u8]) -> Option<&'static Encoding> {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    marked.or_else(|| declared(bytes, b"CA[", b"]"))
}

/// Whether [`of`] had little to go by when it gave `encoding`. Valid UTF-8 is no accident.
pub fn is_doubtful(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    encoding != encoding_rs::UTF_8
        && stated(bytes).is_none()
        && bytes.iter().filter(|byte| !byte.is_ascii()).nth(SURE_BYTES).is_none()
}

/// Tells the binary formats that have no signature from text of the same name.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    Encoding::for_bom(bytes).is_some() || (str::from_utf8(bytes).is_ok() && !bytes.iter().any(is_control))
}

/// XML has no need of a detector: it is UTF-8 unless it says otherwise.
pub fn of_xml(bytes: &[u8]) -> &'static Encoding {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    marked.or_else(|| declared(bytes, b"encoding=", b"?> ")).unwrap_or(encoding_rs::UTF_8)
}

pub fn detect(bytes: &[u8]) -> &'static Encoding {
    let plain = Encoding::ascii_valid_up_to(bytes);
    // The letters just before the first accent count as evidence too.
    let sample = &bytes[plain.saturating_sub(2)..];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&sample[..sample.len().min(SAMPLE_BYTES)], sample.len() <= SAMPLE_BYTES);
    detector.guess(None, Utf8Detection::Allow)
}

fn declared(bytes: &[u8], key: &[u8], ends: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(DECLARATION_BYTES)];
    let start = head.windows(key.len()).position(|window| window.eq_ignore_ascii_case(key))? + key.len();
    let label = str::from_utf8(head[start..].split(|byte| ends.contains(byte)).next()?).ok()?;
    // A declaration that could be read as ASCII cannot be right about UTF-16.
    Encoding::for_label_no_replacement(label.trim_matches(['"', '\'']).as_bytes())
        .map(Encoding::output_encoding)
}

pub fn damage_note(encoding: &'static Encoding) -> String {
    format!("some text is not valid {}, and shows as \u{FFFD}; another encoding may fit", encoding.name())
}
