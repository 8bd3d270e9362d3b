//! From bytes to text.

use std::io::{self, BufRead, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{BIG5, CoderResult, Decoder, EUC_KR, Encoding, GBK, SHIFT_JIS, UTF_8};

/// The detector is slow, and sure long before this many bytes.
const SAMPLE_BYTES: usize = 1 << 16;
/// A declaration stands in the first node or line.
const DECLARATION_BYTES: usize = 1 << 16;
/// From fewer bytes outside ASCII, such as two Chinese names, the detector is often wrong.
const SURE_BYTES: usize = 100;
/// Text with fewer good bytes outside ASCII for each bad one is not damaged, but in another encoding.
const GOOD_BYTES_PER_BAD: usize = 4;

/// Text of a file that is no record.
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

/// Whether the detector had little to go by when it gave `encoding`. Valid UTF-8 is no accident.
pub fn is_doubtful(encoding: &'static Encoding, bytes: &[u8]) -> bool {
    encoding != UTF_8 && stated(bytes).is_none() && beyond_ascii(bytes) <= SURE_BYTES
}

/// Tells the binary formats that have no signature from text of the same name.
pub fn is_text(bytes: &[u8]) -> bool {
    let is_control = |byte: &u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    Encoding::for_bom(bytes).is_some() || (str::from_utf8(bytes).is_ok() && !bytes.iter().any(is_control))
}

/// XML has no need of a detector: it is UTF-8 unless it says otherwise.
pub fn of_xml(bytes: &[u8]) -> &'static Encoding {
    let marked = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
    marked.or_else(|| declared(bytes, b"encoding=", b"?> ")).unwrap_or(UTF_8)
}

/// As much of a file's strings as the detector needs.
pub fn sample<'a>(strings: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    let strings = strings.filter(|text| !text.is_ascii()).map(from_first_accent);
    strings.flat_map(|text| text.iter().chain(b"\n")).take(SAMPLE_BYTES + 1).copied().collect()
}

/// The letters just before the first accent count as evidence too.
fn from_first_accent(bytes: &[u8]) -> &[u8] {
    &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(2)..]
}

/// The detector rules an encoding out at its first bad byte, so it is not shown those.
pub fn detect(bytes: &[u8]) -> &'static Encoding {
    let bytes = from_first_accent(bytes);
    let sample = &bytes[..bytes.len().min(SAMPLE_BYTES)];
    let guess = |sample: &[u8]| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(sample, bytes.len() <= SAMPLE_BYTES);
        detector.guess(None, Utf8Detection::Allow)
    };
    if str::from_utf8(sample).is_ok() {
        return UTF_8;
    }
    let whole = guess(sample);
    // Any bytes are valid in an encoding of one byte a letter, so less speaks for it.
    let needed = if whole.is_single_byte() { GOOD_BYTES_PER_BAD / 2 } else { GOOD_BYTES_PER_BAD };
    let fits_but_for_damage = |encoding: &&'static Encoding| {
        let text = encoding.decode_without_bom_handling(sample).0.replace('\u{FFFD}', "");
        let good = encoding.encode(&text).0;
        let bad_bytes = sample.len().saturating_sub(good.len());
        bad_bytes > 0 && beyond_ascii(&good) >= needed * bad_bytes && guess(&good) == *encoding
    };
    [UTF_8, GBK, SHIFT_JIS, EUC_KR, BIG5].into_iter().find(fits_but_for_damage).unwrap_or(whole)
}

fn beyond_ascii(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| !byte.is_ascii()).count()
}

fn declared(bytes: &[u8], key: &[u8], ends: &[u8]) -> Option<&'static Encoding> {
    let head = &bytes[..bytes.len().min(DECLARATION_BYTES)];
    // The key's last byte is no letter, and is quick to look for.
    let ends_key = |&end: &usize| end >= key.len() && head[end - key.len()..end].eq_ignore_ascii_case(key);
    let start = memchr::memchr_iter(*key.last()?, head).map(|at| at + 1).find(ends_key)?;
    let label = str::from_utf8(head[start..].split(|byte| ends.contains(byte)).next()?).ok()?;
    // A declaration that could be read as ASCII cannot be right about UTF-16.
    Encoding::for_label_no_replacement(label.trim_matches(['"', '\'']).as_bytes())
        .map(Encoding::output_encoding)
}

pub fn damage_note(encoding: &'static Encoding) -> String {
    let name = encoding.name();
    format!(
        "some text is not valid {name}, and shows as \u{FFFD}; if another encoding fits, give it (--encoding)"
    )
}

/// A stream as UTF-8, with U+FFFD for each bad byte.
pub struct Utf8Stream<R> {
    source: R,
    /// `None` after the end.
    decoder: Option<Decoder>,
}

impl<R> Utf8Stream<R> {
    pub fn new(source: R, encoding: &'static Encoding) -> Self {
        Self { source, decoder: Some(encoding.new_decoder_with_bom_removal()) }
    }
}

/// `out` must have room for any character.
impl<R: BufRead> Read for Utf8Stream<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = &mut self.decoder {
            let bytes = self.source.fill_buf()?;
            let is_last = bytes.is_empty();
            let (result, read, written, _) = decoder.decode_to_utf8(bytes, out, is_last);
            self.source.consume(read);
            if is_last && result == CoderResult::InputEmpty {
                self.decoder = None;
            }
            if written > 0 || result == CoderResult::OutputFull {
                return Ok(written);
            }
        }
        Ok(0)
    }
}
