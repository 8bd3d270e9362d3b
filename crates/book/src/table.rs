//! Keys and values as bytes. Those of a file stay in its buffer, so each costs only four bytes more.

use std::collections::BTreeMap;

use super::error::{BookError, Result};
use super::position::{Key, compare};
use fivefold_core::memory::{HUGE_PAGE_BYTES, advise_huge_pages};

/// Of a file's content, which offsets of 32 bits must span.
pub const MAX_BYTES: u64 = 4_000_000_000;
const COUNT_BYTES: usize = 4;
/// A change takes several times the room of a packed record, so many are packed too.
const MOST_LOOSE: usize = 250_000;
/// The room of a change in the map, beyond its bytes.
const LOOSE_BYTES: usize = 128;

#[derive(Default)]
pub struct Table {
    bytes: Vec<u8>,
    /// Where each record starts, in the order of the keys.
    starts: Vec<u32>,
    /// `None` for a deleted record.
    changes: BTreeMap<Key, Option<Vec<u8>>>,
    /// The room that they take.
    changed_bytes: usize,
}

impl Table {
    /// From the content of a file: a count, then each record's key and value, each after its length.
    pub fn parse(bytes: Vec<u8>) -> Result<Self> {
        let damaged = |why: String| Err(BookError::Damaged(why));
        let Some(&count) = bytes.first_chunk::<COUNT_BYTES>() else {
            return damaged("it is cut short".into());
        };
        let count = u32::from_le_bytes(count);
        let mut starts = Vec::new();
        // No record that has a key is shorter than its two lengths.
        starts.try_reserve_exact((count as usize).min(bytes.len() / 4)).map_err(std::io::Error::from)?;
        let mut at = COUNT_BYTES;
        for number in 1..=count {
            let Some((key, _, end)) = record_at(&bytes, at) else {
                return damaged(format!("it ends in record {number} of {count}"));
            };
            if !key.is_empty() {
                starts.push(at as u32);
            }
            at = end;
        }
        if at < bytes.len() {
            return damaged(format!("{} bytes follow its {count} records", bytes.len() - at));
        }
        let order = |a: &u32, b: &u32| compare(record(&bytes, *a).0, record(&bytes, *b).0).then(a.cmp(b));
        starts.sort_unstable_by(order);
        Ok(Self { bytes, starts, ..Self::default() })
    }

    /// The content of a file that holds `records`.
    pub fn pack(records: impl Iterator<Item = (impl AsRef<[u8]>, impl AsRef<[u8]>)>) -> Result<Vec<u8>> {
        let mut bytes = vec![0; COUNT_BYTES];
        let mut count = 0u32;
        for (key, value) in records {
            for field in [key.as_ref(), value.as_ref()] {
                bytes.try_reserve(2 + field.len()).map_err(std::io::Error::from)?;
                bytes.extend((field.len() as u16).to_le_bytes());
                bytes.extend(field);
            }
            if bytes.len() as u64 > MAX_BYTES {
                return Err(too_large());
            }
            count += 1;
        }
        bytes[..COUNT_BYTES].copy_from_slice(&count.to_le_bytes());
        Ok(bytes)
    }

    /// Of a key that a file holds twice, the first value counts.
    pub fn get(&self, key: &Key) -> Option<&[u8]> {
        if let Some(changed) = self.changes.get(key) {
            return changed.as_deref();
        }
        let at = self.starts.partition_point(|&start| compare(record(&self.bytes, start).0, &key.0).is_lt());
        let (found, value) = record(&self.bytes, *self.starts.get(at)?);
        (found == key.0).then_some(value)
    }

    /// `None` deletes.
    pub fn set(&mut self, key: Key, value: Option<Vec<u8>>) -> Result<()> {
        let room = |value: &Option<Vec<u8>>| LOOSE_BYTES + value.as_ref().map_or(0, Vec::len);
        self.changed_bytes += room(&value);
        self.changed_bytes -= self.changes.insert(key, value).as_ref().map_or(0, room);
        if self.changes.len() > MOST_LOOSE.max(self.starts.len() / 8) {
            *self = Self::parse(Self::pack(self.iter())?)?;
        }
        Ok(())
    }

    pub fn memory(&self) -> u64 {
        Self::memory_for(self.bytes.len() as u64, self.starts.len() as u64) + self.changed_bytes as u64
    }

    /// What a file's content of that length and count takes once it is parsed.
    pub fn memory_for(length: u64, count: u64) -> u64 {
        length + count * size_of::<u32>() as u64
    }

    /// Every key and value, in order.
    pub fn iter(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let mut packed = self.starts.iter().map(|&start| record(&self.bytes, start)).peekable();
        let mut changes = self.changes.iter().peekable();
        std::iter::from_fn(move || {
            loop {
                let mut comes_first =
                    |key: &Key| packed.peek().is_none_or(|next| compare(&key.0, next.0).is_le());
                let Some((key, value)) = changes.next_if(|change| comes_first(change.0)) else {
                    return packed.next();
                };
                while packed.next_if(|next| next.0 == key.0).is_some() {}
                if let Some(value) = value {
                    return Some((&key.0[..], &value[..]));
                }
            }
        })
    }
}

/// For a buffer that is reserved and not yet filled. Each step of a search for a key reads another part of it.
pub fn advise_huge_pages_within(buffer: &mut Vec<u8>) {
    let room = buffer.spare_capacity_mut();
    if let Some(aligned) = room.get(room.as_ptr().align_offset(HUGE_PAGE_BYTES)..) {
        advise_huge_pages(aligned);
    }
}

pub fn too_large() -> BookError {
    BookError::TooLarge(format!("the limit is {} GB before compression", MAX_BYTES / 1_000_000_000))
}

/// The key, the value, and where the next record starts. An empty key has no value.
fn record_at(bytes: &[u8], at: usize) -> Option<(&[u8], &[u8], usize)> {
    let field = |at: usize| {
        let (length, rest) = bytes.get(at..)?.split_first_chunk()?;
        rest.get(..usize::from(u16::from_le_bytes(*length)))
    };
    let key = field(at)?;
    let after_key = at + 2 + key.len();
    if key.is_empty() {
        return Some((key, key, after_key));
    }
    let value = field(after_key)?;
    Some((key, value, after_key + 2 + value.len()))
}

fn record(bytes: &[u8], start: u32) -> (&[u8], &[u8]) {
    record_at(bytes, start as usize).map_or((&[], &[]), |(key, value, _)| (key, value))
}
