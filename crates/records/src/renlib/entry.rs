//! The bytes of one entry.

use fivefold_rules::{Move, Point};

pub const HAS_SIBLING: u8 = 0x80;
pub const IS_LEAF: u8 = 0x40;
pub const HAS_OLD_COMMENT: u8 = 0x20;
pub const IS_MARKED: u8 = 0x10;
pub const HAS_COMMENT: u8 = 0x08;
pub const IS_START: u8 = 0x04;
/// The entry is there only for its label.
pub const IS_NO_MOVE: u8 = 0x02;
pub const HAS_EXTENSION: u8 = 0x01;
/// In the extension.
pub const HAS_LABEL: u16 = 0x0001;

pub const PASS: u8 = 0;
pub const CENTRE: u8 = 0x78;
const SIDE: u8 = 15;

/// 16 x row + column, with rows from 0 at the top and columns from 1.
pub fn decode_move(byte: u8) -> Option<Move> {
    match (byte % 16, byte / 16) {
        (0, 0) => Some(Move::Pass),
        (column @ 1.., row @ ..SIDE) => Some(Point::new(column - 1, SIDE - 1 - row).into()),
        _ => None,
    }
}

pub fn encode_point(point: Point) -> Option<u8> {
    (point.x < SIDE && point.y < SIDE).then(|| 16 * (SIDE - 1 - point.y) + point.x + 1)
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub point: u8,
    pub flags: u8,
    pub comment: &'a [u8],
    pub label: &'a [u8],
}

impl Entry<'_> {
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag != 0
    }

    /// Sets the flags that announce its strings.
    pub fn write(&self, out: &mut Vec<u8>) {
        let announce = |text: &[u8], flag| if text.is_empty() { 0 } else { flag };
        let flags = self.flags | announce(self.comment, HAS_COMMENT) | announce(self.label, HAS_EXTENSION);
        out.extend([self.point, flags]);
        if !self.label.is_empty() {
            out.extend(HAS_LABEL.to_be_bytes());
        }
        for text in [self.comment, self.label].into_iter().filter(|text| !text.is_empty()) {
            out.extend(text);
            out.extend(&[0, 0][text.len() % 2..]);
        }
    }
}

/// The entries after the header. Real files may end in one stray byte, which is left alone.
#[derive(Clone)]
pub struct Entries<'a> {
    bytes: &'a [u8],
    /// Whether the file ended inside an entry.
    pub is_cut: bool,
}

impl<'a> Entries<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, is_cut: false }
    }

    fn take_pair(&mut self) -> Option<[u8; 2]> {
        let (pair, rest) = self.bytes.split_first_chunk()?;
        self.bytes = rest;
        Some(*pair)
    }

    /// Takes pairs of bytes up to the one that holds the last byte, and gives the bytes up to and with that.
    fn take_through(&mut self, is_last: impl Fn(u8) -> bool) -> &'a [u8] {
        let last = self.bytes.iter().position(|&byte| is_last(byte));
        self.is_cut |= last.is_none();
        let (text, rest) = self.bytes.split_at(last.map_or(self.bytes.len(), |last| last + 1));
        self.bytes = rest.get(text.len() % 2..).unwrap_or_default();
        text
    }

    fn take_string(&mut self) -> &'a [u8] {
        let text = self.take_through(|byte| byte == 0);
        text.strip_suffix(&[0]).unwrap_or(text)
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Entry<'a>;

    fn next(&mut self) -> Option<Entry<'a>> {
        let [point, flags] = self.take_pair()?;
        let mut entry = Entry { point, flags, comment: &[], label: &[] };
        let extension = if entry.has(HAS_EXTENSION) { self.take_pair() } else { Some([0, 0]) };
        self.is_cut |= extension.is_none();
        if entry.has(HAS_OLD_COMMENT) {
            entry.comment = self.take_through(|byte| !byte.is_ascii());
        } else if entry.has(HAS_COMMENT) {
            entry.comment = self.take_string();
        }
        if extension.is_some_and(|bits| u16::from_be_bytes(bits) & HAS_LABEL != 0) {
            entry.label = self.take_string();
        }
        Some(entry)
    }
}

/// An old comment is in seven-bit Swedish ASCII, with the top bit set on its last letter.
pub fn decode_old_comment(bytes: &[u8]) -> String {
    let letters = bytes.iter().map(|byte| match byte & 0x7F {
        b'[' => 'Ä',
        b'\\' => 'Ö',
        b']' => 'Å',
        b'{' => 'ä',
        b'|' => 'ö',
        b'}' => 'å',
        other => char::from(other),
    });
    letters.filter(|&letter| letter != '\0').collect()
}
