//! From a `.lib` file to a record.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

use super::entry::{self, CENTRE, Entries, Entry, PASS};
use super::entry::{HAS_OLD_COMMENT, HAS_SIBLING, IS_LEAF, IS_MARKED, IS_NO_MOVE, IS_START};
use super::{HEADER_BYTES, NEWEST_VERSION, SIGNATURE, START, TITLE_END, UNTITLED};
use crate::limits::{MAX_NESTING, MAX_NODES, ensure_value_fits};
use crate::property::{self, HOTSPOT, LABEL, NODE_NAME, RENLIB_ENCODING, RENLIB_FLAG};
use crate::{NodeId, Reader, Record, RecordError, Result, encoding, lines, malformed};
use fivefold_rules::{Color, Move, Point, Rule};

/// The oldest libraries have no header, and start at h8.
pub fn is_library(head: &[u8], reader: &Reader) -> bool {
    let may_be_old = reader.has_extension("lib") && head.first() == Some(&CENTRE);
    head.starts_with(SIGNATURE) || (may_be_old && !encoding::is_text(head))
}

pub fn read(bytes: &[u8], reader: &Reader) -> Result<Record> {
    let mut entries = Entries::new(skip_header(bytes)?);
    // Counting costs little, and refuses a huge file before anything is built.
    for (count, entry) in entries.clone().enumerate() {
        if count > MAX_NODES {
            return Err(RecordError::past_limit(MAX_NODES, "nodes"));
        }
        ensure_value_fits(entry.comment.len().max(entry.label.len()))?;
    }
    let sample = text_sample(entries.clone());
    let encoding = reader.encoding.unwrap_or_else(|| encoding::detect(&sample));
    let is_doubtful = reader.encoding.is_none() && encoding::is_doubtful(encoding, &sample);
    let record = Record {
        rule: Some(Rule::Renju),
        is_library: true,
        doubtful_encoding: is_doubtful.then(|| encoding.name()),
        ..Record::default()
    };
    let mut builder = Builder { record, encoding, is_damaged: false };
    let is_open = builder.add_all(&mut entries)?;
    let mut record = builder.record;
    if encoding != UTF_8 {
        record.set_value(NodeId::ROOT, RENLIB_ENCODING, encoding.name())?;
    }
    if builder.is_damaged {
        record.notes.push(encoding::damage_note(encoding));
    }
    if entries.is_cut || is_open {
        record.notes.push("the library ends early, and may have been cut short".to_owned());
    }
    Ok(record)
}

fn skip_header(bytes: &[u8]) -> Result<&[u8]> {
    if !bytes.starts_with(SIGNATURE) {
        return Ok(bytes);
    }
    let (header, body) =
        bytes.split_at_checked(HEADER_BYTES).ok_or_else(|| malformed!("the header is cut short"))?;
    let [major, minor] = [header[SIGNATURE.len()], header[SIGNATURE.len() + 1]];
    if [major, minor] > NEWEST_VERSION {
        return Err(malformed!("version {major}.{minor} of RenLib's format is not known to this release"));
    }
    Ok(body)
}

/// Text is in the author's code page, which the file does not name.
pub fn code_page(entries: Entries) -> &'static Encoding {
    encoding::detect(&text_sample(entries))
}

fn text_sample(entries: Entries) -> Vec<u8> {
    let new_comment = |entry: &Entry<'_>| if entry.has(HAS_OLD_COMMENT) { 0 } else { entry.comment.len() };
    encoding::sample(entries.flat_map(|entry| [&entry.comment[..new_comment(&entry)], entry.label]))
}

/// A node that is being given children.
#[derive(Clone, Copy)]
struct Parent {
    id: NodeId,
    to_move: Color,
    /// A bit for each point that may have a child or a label already. Most entries need no search for one.
    used: [u128; 2],
}

impl Parent {
    fn use_point(&mut self, point: u8) -> bool {
        let word = &mut self.used[usize::from(point / 128)];
        let bit = 1 << (point % 128);
        let was_used = *word & bit != 0;
        *word |= bit;
        was_used
    }
}

struct Builder {
    record: Record,
    encoding: &'static Encoding,
    is_damaged: bool,
}

impl Builder {
    /// True if the entries promised more variations than they held.
    fn add_all(&mut self, entries: &mut Entries) -> Result<bool> {
        let mut entries = entries.zip(1..).peekable();
        if let Some((root, _)) = entries.next_if(|(entry, _)| entry.point == PASS) {
            self.annotate(NodeId::ROOT, &root)?;
        }
        let mut parent = Parent { id: NodeId::ROOT, to_move: Color::Black, used: [0; 2] };
        let mut waiting = Vec::new();
        while let Some((entry, number)) = entries.next() {
            let turn = entry::decode_move(entry.point);
            let turn =
                turn.ok_or_else(|| malformed!("node {number}: the byte {} is no point", entry.point))?;
            let is_leaf = entry.has(IS_LEAF) || entries.peek().is_none();
            let next = self.add(&mut parent, &entry, turn, is_leaf)?;
            if entry.has(HAS_SIBLING) {
                waiting.push(parent);
            }
            if waiting.len() > MAX_NESTING {
                return Err(RecordError::past_limit(MAX_NESTING, "variations inside each other"));
            }
            // Like RenLib, go on from the same node when no variation is waiting.
            parent = if entry.has(IS_LEAF) { waiting.pop().unwrap_or(next) } else { next };
        }
        Ok(!waiting.is_empty())
    }

    /// Returns where the entry's children belong. Equal siblings are merged, as `RenLib` does.
    fn add(&mut self, parent: &mut Parent, entry: &Entry, turn: Move, is_leaf: bool) -> Result<Parent> {
        let was_used = parent.use_point(entry.point);
        if let Some(point) = turn.point() {
            self.add_label(parent.id, point, entry.label, was_used)?;
        }
        if entry.has(IS_NO_MOVE) && is_leaf && entry.comment.is_empty() {
            return Ok(*parent);
        }
        let turn = Some((parent.to_move, turn));
        let twin = || self.record.node(parent.id).children().find(|child| child.turn() == turn);
        let (id, used) = match was_used.then(twin).flatten() {
            Some(twin) => (twin.id(), [u128::MAX; 2]),
            None => (self.record.tree.add_child(parent.id, turn)?, [0; 2]),
        };
        self.annotate(id, entry)?;
        Ok(Parent { id, to_move: !parent.to_move, used })
    }

    fn add_label(&mut self, node: NodeId, point: Point, label: &[u8], was_used: bool) -> Result<()> {
        if label.is_empty() {
            return Ok(());
        }
        let text = self.decode(label);
        let text = lines::with_newlines(&text);
        let earlier = || self.record.node(node).labels().find(|label| label.0 == point);
        match was_used.then(earlier).flatten() {
            None => self.record.tree.add_value(node, LABEL, &property::label_value(point, &text)),
            Some((_, earlier)) if earlier == text => Ok(()),
            Some((_, earlier)) => self.record.set_label(node, point, &format!("{earlier} {text}")),
        }
    }

    fn annotate(&mut self, node: NodeId, entry: &Entry) -> Result<()> {
        if !entry.comment.is_empty() {
            let is_old = entry.has(HAS_OLD_COMMENT);
            let text = if is_old {
                entry::decode_old_comment(entry.comment).into()
            } else {
                self.decode(entry.comment)
            };
            let body = text.strip_prefix(TITLE_END);
            self.record.add_comment(node, &body.unwrap_or(&text).replace(TITLE_END, "\n"))?;
            if body.is_some_and(|body| !body.is_empty()) {
                self.add_flag(node, UNTITLED)?;
            }
        }
        if entry.point == PASS && !entry.label.is_empty() {
            let text = self.decode(entry.label);
            self.record.set_value(node, NODE_NAME, &text)?;
        }
        if entry.has(IS_MARKED) {
            self.record.set_value(node, HOTSPOT, "1")?;
        }
        if entry.has(IS_START) {
            self.add_flag(node, START)?;
        }
        Ok(())
    }

    fn add_flag(&mut self, node: NodeId, flag: &str) -> Result<()> {
        let is_set = self.record.node(node).values(RENLIB_FLAG).any(|value| value == flag);
        if is_set { Ok(()) } else { self.record.tree.add_value(node, RENLIB_FLAG, flag) }
    }

    fn decode<'a>(&mut self, bytes: &'a [u8]) -> Cow<'a, str> {
        let (text, is_damaged) = self.encoding.decode_without_bom_handling(bytes);
        self.is_damaged |= is_damaged;
        text
    }
}
