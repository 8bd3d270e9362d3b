//! The envelope of a weight file: four letters, a version and a count as `u16`, the contents, and the
//! CRC-32 of all that; little-endian.

/// Why a weight file was refused.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("not a Fivefold {0} file")]
    OtherKind(&'static str),
    #[error("cut short")]
    CutShort,
    #[error("{kind} format {version} is not known to this release")]
    UnknownVersion { kind: &'static str, version: u16 },
    #[error("damaged or cut short: wrong checksum")]
    WrongChecksum,
    #[error("damaged: {0} sets of weights")]
    WrongCount(u16),
    #[error("wrong length")]
    WrongLength,
    #[error("the network's shape is {found:?}, and this release knows only {known:?}")]
    UnknownShape { found: [i16; 6], known: [i16; 6] },
    #[error("its pattern weights: {0}")]
    Patterns(Box<FileError>),
}

pub struct Envelope {
    pub magic: &'static [u8; 4],
    /// The one that is written. Every earlier one opens too.
    pub version: u16,
    /// What to call such a file in an error.
    pub kind: &'static str,
}

pub struct Opened<'a> {
    pub version: u16,
    /// Whether the colours share weights (1) or not (2).
    pub count: usize,
    pub contents: &'a [u8],
}

impl Envelope {
    pub fn seal(&self, count: usize, contents: &[u8]) -> Vec<u8> {
        let mut bytes =
            [&self.magic[..], &self.version.to_le_bytes(), &(count as u16).to_le_bytes(), contents].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Opened<'a>, FileError> {
        if !bytes.starts_with(self.magic) {
            return Err(FileError::OtherKind(self.kind));
        }
        let (body, checksum) = bytes.split_last_chunk().ok_or(FileError::CutShort)?;
        let (header, contents) = body.split_first_chunk::<8>().ok_or(FileError::CutShort)?;
        let [version, count] = [4, 6].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        if !(1..=self.version).contains(&version) {
            return Err(FileError::UnknownVersion { kind: self.kind, version });
        }
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(FileError::WrongChecksum);
        }
        if !matches!(count, 1 | 2) {
            return Err(FileError::WrongCount(count));
        }
        Ok(Opened { version, count: count.into(), contents })
    }
}

pub fn write_i16s(numbers: &[i16]) -> impl Iterator<Item = u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes())
}

pub fn read_i16s<'a>(bytes: &[u8], numbers: impl IntoIterator<Item = &'a mut i16>) {
    numbers
        .into_iter()
        .zip(bytes.as_chunks().0)
        .for_each(|(number, &pair)| *number = i16::from_le_bytes(pair));
}
