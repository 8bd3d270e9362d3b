//! A table as a file: LZ4 frames, or the same bytes uncompressed.

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};

use lz4_flex::frame::{self, BlockMode, BlockSize, FrameDecoder, FrameEncoder, FrameInfo};

use super::error::{BookError, Result};
use super::table::{MAX_BYTES, Table, advise_huge_pages_within, too_large};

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

/// An empty file is an empty table.
pub fn read(mut source: impl Read + Seek) -> Result<(Table, Form)> {
    // Measured first, so that the buffer is made once and no larger than it must be.
    let (length, form) = copy_content(&mut source, &mut io::sink())?;
    if length == 0 {
        return Ok((Table::default(), Form::default()));
    }
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(length as usize).map_err(io::Error::from)?;
    advise_huge_pages_within(&mut bytes);
    copy_content(&mut source, &mut bytes)?;
    Ok((Table::parse(bytes)?, form))
}

/// The memory that [`read`] would keep, found with next to none.
pub fn memory_to_read(mut source: impl Read + Seek) -> Result<u64> {
    /// Keeps the first bytes, which count the records.
    struct Count(Vec<u8>);

    impl Write for Count {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.extend(bytes.iter().take(size_of::<u32>() - self.0.len()));
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut count = Count(Vec::new());
    let (length, _) = copy_content(&mut source, &mut count)?;
    let count = u64::from(count.0.try_into().map_or(0, u32::from_le_bytes));
    Ok(Table::memory_for(length, count.min(length / 2)))
}

/// Returns the number of bytes.
fn copy_content(source: &mut (impl Read + Seek), out: &mut impl Write) -> Result<(u64, Form)> {
    let length = source.seek(SeekFrom::End(0))?;
    if length > MAX_BYTES {
        return Err(too_large());
    }
    source.rewind()?;
    let mut source = BufReader::with_capacity(1 << 16, source.take(length));
    if !source.fill_buf()?.starts_with(&LZ4_MAGIC) {
        return Ok((io::copy(&mut source, out)?, Form::Plain));
    }
    let limit = most_expanded(length);
    match decompress(source, limit + 1, out) {
        Ok(expanded) if expanded <= limit => Ok((expanded, Form::Compressed)),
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

/// Every frame, up to `most` bytes. The decoder stops at the end of each.
fn decompress(source: impl BufRead, most: u64, out: &mut impl Write) -> io::Result<u64> {
    let mut frames = FrameDecoder::new(source);
    let mut length = 0;
    while length < most && !frames.get_mut().fill_buf()?.is_empty() {
        match io::copy(&mut frames.by_ref().take(most - length), out) {
            Ok(count) => length += count,
            Err(error) => {
                let cause = error.get_ref().and_then(|cause| cause.downcast_ref());
                let Some(&frame::Error::SkippableFrame(skipped)) = cause else { return Err(error) };
                io::copy(&mut frames.get_mut().take(skipped.into()), &mut io::sink())?;
            }
        }
    }
    Ok(length)
}

pub fn write(table: &Table, form: Form, out: &mut dyn Write) -> Result<()> {
    let length = write_content(table, &mut io::sink())?;
    if length > MAX_BYTES {
        return Err(too_large());
    }
    if form == Form::Compressed && !is_like_a_bomb(table, length) {
        return Ok(compress(table, out)?);
    }
    Ok(write_content(table, out).map(drop)?)
}

/// Whether it shrinks so well that it would be refused. Most outgrow that size early, which ends the trial.
fn is_like_a_bomb(table: &Table, length: u64) -> bool {
    let largest_refused = (length - 1) / MAX_EXPANSION;
    length > FREE_BYTES && compress(table, &mut vec![0; largest_refused as usize].as_mut_slice()).is_ok()
}

fn compress(table: &Table, out: &mut dyn Write) -> io::Result<()> {
    let frame =
        FrameInfo::new().block_size(BlockSize::Max64KB).block_mode(BlockMode::Linked).content_checksum(true);
    let mut encoder = FrameEncoder::with_frame_info(frame, out);
    write_content(table, &mut encoder)?;
    Ok(encoder.finish().map(drop)?)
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
