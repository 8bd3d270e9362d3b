//! The envelope of a weight file: four letters, a version and a count as `u16`, the contents, and the
//! CRC-32 of all that; little-endian.

use anyhow::{Context, Result, ensure};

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
        bytes.extend(crate::crc32::checksum(&bytes).to_le_bytes());
        bytes
    }

    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Opened<'a>> {
        ensure!(bytes.starts_with(self.magic), "not a Fivefold {} file", self.kind);
        let (body, checksum) = bytes.split_last_chunk().context("cut short")?;
        let (header, contents) = body.split_first_chunk::<8>().context("cut short")?;
        let [version, count] = [4, 6].map(|at| u16::from_le_bytes([header[at], header[at + 1]]));
        ensure!(
            (1..=self.version).contains(&version),
            "{} format {version} is not known to this release",
            self.kind
        );
        ensure!(
            crate::crc32::checksum(body) == u32::from_le_bytes(*checksum),
            "damaged or cut short: wrong checksum"
        );
        ensure!(matches!(count, 1 | 2), "damaged: {count} sets of weights");
        Ok(Opened { version, count: count.into(), contents })
    }
}

pub fn write_i16s(numbers: &[i16]) -> impl Iterator<Item = u8> {
    numbers.iter().flat_map(|number| number.to_le_bytes())
}

pub fn read_i16s(bytes: &[u8], numbers: &mut [i16]) {
    numbers
        .iter_mut()
        .zip(bytes.as_chunks().0)
        .for_each(|(number, &pair)| *number = i16::from_le_bytes(pair));
}
