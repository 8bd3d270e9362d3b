//! A table as a file: one LZ4 frame, or the same bytes uncompressed.

use std::io::{self, ErrorKind, Read, Write};

use lz4_flex::frame::{BlockMode, BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

use super::error::{BookError, Result};
use super::table::{MAX_BYTES, Table, too_large};

const LZ4_MAGIC: [u8; 4] = [0x04, 0x22, 0x4D, 0x18];
/// Real databases shrink to about a quarter, and LZ4 itself allows 255 to 1.
const MAX_EXPANSION: u64 = 32;
/// Any file may expand to this.
const FREE_BYTES: u64 = 16_000_000;

/// Rapfi reads both, and Yixin only the plain one, so a file keeps the form that it came in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Compressed,
    Plain,
}

fn most_expanded(compressed: u64) -> u64 {
    compressed.saturating_mul(MAX_EXPANSION).clamp(FREE_BYTES, MAX_BYTES)
}

/// `length` is that of the file. An empty one is an empty table.
pub fn read(mut source: impl Read, length: u64) -> Result<(Table, Form)> {
    if length > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    source.by_ref().take(LZ4_MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes.is_empty() {
        return Ok((Table::default(), Form::default()));
    }
    if bytes != LZ4_MAGIC {
        source.take(length).read_to_end(&mut bytes)?;
        return Ok((Table::parse(bytes)?, Form::Plain));
    }
    bytes.clear();
    let limit = most_expanded(length);
    let mut content = FrameDecoder::new(LZ4_MAGIC.chain(source)).take(limit);
    let overflow = content.read_to_end(&mut bytes).and_then(|_| content.get_mut().read(&mut [0]));
    match overflow {
        Ok(0) => Ok((Table::parse(bytes)?, Form::Compressed)),
        Ok(_) if limit == MAX_BYTES => Err(too_large()),
        Ok(_) => Err(BookError::TooLarge(format!("it expands to more than {MAX_EXPANSION} times its size"))),
        Err(error) if error.raw_os_error().is_some() || error.kind() == ErrorKind::OutOfMemory => {
            Err(error.into())
        }
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
            Err(BookError::Damaged("it is cut short".into()))
        }
        Err(error) => Err(BookError::Damaged(format!("its LZ4 frame is faulty ({error})"))),
    }
}

pub fn write(table: &Table, form: Form, out: &mut dyn Write) -> Result<()> {
    let length = write_content(table, &mut io::sink())?;
    if length > MAX_BYTES {
        return Err(too_large());
    }
    if form == Form::Compressed {
        let compressed = compress(table)?;
        // What shrinks better than that would be refused as a bomb.
        if length <= most_expanded(compressed.len() as u64) {
            return Ok(out.write_all(&compressed)?);
        }
    }
    Ok(write_content(table, out).map(drop)?)
}

fn compress(table: &Table) -> io::Result<Vec<u8>> {
    let frame =
        FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked).content_checksum(true);
    let mut encoder = FrameEncoder::with_frame_info(frame, Vec::new());
    write_content(table, &mut encoder)?;
    Ok(encoder.finish()?)
}

/// Returns the number of bytes.
fn write_content(table: &Table, out: &mut (impl Write + ?Sized)) -> io::Result<u64> {
    let count = (table.iter().count() as u32).to_le_bytes();
    out.write_all(&count)?;
    let mut length = count.len() as u64;
    for field in table.iter().flat_map(<[&[u8]; 2]>::from) {
        out.write_all(&(field.len() as u16).to_le_bytes())?;
        out.write_all(field)?;
        length += 2 + field.len() as u64;
    }
    Ok(length)
}
