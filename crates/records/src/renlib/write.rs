//! From a record to a `.lib` file.

use std::borrow::Cow;

use encoding_rs::{Encoding, GB18030, GBK, UTF_8};

use super::entry::{self, CENTRE, Entries, Entry, PASS};
use super::entry::{HAS_SIBLING, IS_LEAF, IS_MARKED, IS_NO_MOVE, IS_START};
use super::read::code_page;
use super::{HEADER_BYTES, NEWEST_VERSION, SIGNATURE, START, TITLE_END, UNTITLED};
use crate::property::{COMMENT, HOTSPOT, NODE_NAME, RENLIB_ENCODING, RENLIB_FLAG};
use crate::{Node, NodeId, Record, RecordError, Result};
use fivefold_rules::{Color, Move, Point};

/// The version that `RenLib` itself writes when a library needs no root.
const ROOTLESS_VERSION: [u8; 2] = [3, 0];

/// The file, and what it does not hold as it was.
pub fn write(record: &Record) -> Result<(Vec<u8>, Vec<String>)> {
    let mut lost = Vec::new();
    let plain = if is_alternating(record) {
        Cow::Borrowed(record)
    } else {
        Cow::Owned(alternating(record, &mut lost)?)
    };
    // RenLib knows only its author's code page, so text that came from one goes back in it if it can.
    let original = record.root().value(RENLIB_ENCODING).and_then(|name| Encoding::for_label(name.as_bytes()));
    if let Some(encoding) = original.map(Encoding::output_encoding) {
        // GB18030 is GBK with room for every character.
        let writer = Writer::write(&plain, if encoding == GBK { GB18030 } else { encoding })?;
        if writer.is_exact && code_page(Entries::new(&writer.bytes[HEADER_BYTES..])) == encoding {
            return Ok((writer.bytes, lost));
        }
    }
    Ok((Writer::write(&plain, UTF_8)?.bytes, lost))
}

fn to_move_after(node: Node) -> Color {
    node.turn().map_or(Color::Black, |(color, _)| !color)
}

/// Whether every node but the root is a move, and the colours take turns from Black.
fn is_alternating(record: &Record) -> bool {
    record.nodes().all(|node| {
        let mover = node.turn().map(|(color, _)| color);
        mover == node.parent().map(to_move_after)
            && node.setup().next().is_none()
            && node.stated_mover().is_none_or(|color| color == to_move_after(node))
    })
}

/// The same positions by moves and passes alone. A node without a move is merged into the one before.
fn alternating(record: &Record, lost: &mut Vec<String>) -> Result<Record> {
    let mut plain = Record::default();
    let mut pending = vec![(record.root(), NodeId::ROOT)];
    while let Some((node, parent)) = pending.pop() {
        let mut last = parent;
        for (color, point) in setup_in_turns(node)? {
            last = add_in_turn(&mut plain, last, color, point.into())?;
        }
        if last != parent && lost.is_empty() {
            lost.push("set-up stones, which become moves and passes".to_owned());
        }
        if let Some((color, turn)) = node.turn() {
            last = add_in_turn(&mut plain, last, color, turn)?;
        } else if let Some(color) = node.stated_mover() {
            last = give_turn(&mut plain, last, color)?;
        }
        for (name, value) in node.properties() {
            match name {
                COMMENT => plain.add_comment(last, value)?,
                _ => plain.tree.add_value(last, name, value)?,
            }
        }
        pending.extend(node.next_sibling().map(|sibling| (sibling, parent)));
        pending.extend(node.first_child().map(|child| (child, last)));
    }
    Ok(plain)
}

/// Black's and White's stones by turns, as far as both last.
fn setup_in_turns(node: Node) -> Result<Vec<(Color, Point)>> {
    let mut counts = [0; 2];
    let mut stones = Vec::new();
    for (point, stone) in node.setup() {
        let message = || format!("a .lib file cannot take the stone at {point} off the board; use SGF");
        let color = stone.ok_or_else(|| RecordError::Unwritable(message()))?;
        counts[color.index()] += 1;
        stones.push((counts[color.index()], color, point));
    }
    stones.sort_by_key(|&(number, color, _)| (number, color.index()));
    Ok(stones.into_iter().map(|(_, color, point)| (color, point)).collect())
}

fn add_in_turn(plain: &mut Record, parent: NodeId, color: Color, turn: Move) -> Result<NodeId> {
    let parent = give_turn(plain, parent, color)?;
    plain.tree.add_child(parent, Some((color, turn)))
}

fn give_turn(plain: &mut Record, node: NodeId, color: Color) -> Result<NodeId> {
    let has_turn = to_move_after(plain.node(node)) == color;
    if has_turn { Ok(node) } else { plain.tree.add_child(node, Some((!color, Move::Pass))) }
}

/// What is still to be written below one node.
struct Branch<'a> {
    next_child: Option<Node<'a>>,
    /// Each goes with the child on its point, or else into an entry of its own after the children.
    labels: Vec<(Point, &'a str)>,
}

impl<'a> Branch<'a> {
    fn below(node: Node<'a>) -> Self {
        let labels = node.labels().filter(|label| !label.1.is_empty()).collect();
        Self { next_child: node.first_child(), labels }
    }

    fn is_done(&self) -> bool {
        self.next_child.is_none() && self.labels.is_empty()
    }

    fn take_label(&mut self, point: Point) -> &'a str {
        let at = self.labels.iter().position(|label| label.0 == point);
        at.map_or("", |at| self.labels.remove(at).1)
    }
}

struct Writer {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    /// Whether the encoding had every character.
    is_exact: bool,
}

impl Writer {
    fn write(record: &Record, encoding: &'static Encoding) -> Result<Self> {
        let mut writer = Self { bytes: Vec::new(), encoding, is_exact: true };
        let root = record.root();
        let has_root = needs_root(record);
        writer.bytes.extend(SIGNATURE);
        writer.bytes.extend(if has_root { NEWEST_VERSION } else { ROOTLESS_VERSION });
        writer.bytes.resize(HEADER_BYTES, 0xFF);
        let mut branches = vec![Branch::below(root)];
        if has_root {
            let flags = flag_if(branches[0].is_done(), IS_LEAF);
            writer.push_node(root, PASS, flags, root.value(NODE_NAME).unwrap_or_default());
        }
        while let Some(mut branch) = branches.pop() {
            let below = writer.push_next(&mut branch)?;
            branches.extend([Some(branch), below].into_iter().flatten().filter(|branch| !branch.is_done()));
        }
        Ok(writer)
    }

    /// Writes the next entry of `branch`, and returns what is below that.
    fn push_next<'a>(&mut self, branch: &mut Branch<'a>) -> Result<Option<Branch<'a>>> {
        let Some(node) = branch.next_child else {
            let labels = std::mem::take(&mut branch.labels);
            for (at, &(point, label)) in labels.iter().enumerate() {
                let flags = IS_NO_MOVE | IS_LEAF | flag_if(at + 1 < labels.len(), HAS_SIBLING);
                self.push(encode(point)?, flags, "", label);
            }
            return Ok(None);
        };
        branch.next_child = node.next_sibling();
        let (byte, label) = match node.turn().and_then(|(_, turn)| turn.point()) {
            Some(point) => (encode(point)?, branch.take_label(point)),
            None => (PASS, node.value(NODE_NAME).unwrap_or_default()),
        };
        let below = Branch::below(node);
        self.push_node(
            node,
            byte,
            flag_if(!branch.is_done(), HAS_SIBLING) | flag_if(below.is_done(), IS_LEAF),
            label,
        );
        Ok(Some(below))
    }

    fn push_node(&mut self, node: Node, point: u8, flags: u8, label: &str) {
        let has_flag = |flag| node.values(RENLIB_FLAG).any(|value| value == flag);
        let flags =
            flags | flag_if(node.value(HOTSPOT).is_some(), IS_MARKED) | flag_if(has_flag(START), IS_START);
        let comment = node.comment().map_or(String::new(), |comment| {
            let parts = if has_flag(UNTITLED) { Some(("", comment)) } else { comment.split_once('\n') };
            match parts {
                // An empty title would not come back as an empty line.
                Some(("", _)) => format!("{TITLE_END}{}", comment.replace('\n', "\r\n")),
                Some((title, body)) => format!("{title}{TITLE_END}{}", body.replace('\n', "\r\n")),
                None => comment.to_owned(),
            }
        });
        self.push(point, flags, &comment, label);
    }

    fn push(&mut self, point: u8, flags: u8, comment: &str, label: &str) {
        let [comment, label] = [comment, label].map(|text| {
            let (bytes, _, has_gaps) = self.encoding.encode(text);
            self.is_exact &= !has_gaps;
            // A zero byte would end the string.
            if bytes.contains(&0) { bytes.iter().map(|&byte| byte.max(1)).collect() } else { bytes }
        });
        Entry { point, flags, comment: &comment, label: &label }.write(&mut self.bytes);
    }
}

/// Without a root, `RenLib` would take a pass for one.
fn needs_root(record: &Record) -> bool {
    let root = record.root();
    let first_moves = root.children().map(|child| child.turn().map(|(_, turn)| turn));
    let is_root_bare =
        [COMMENT, NODE_NAME, HOTSPOT, RENLIB_FLAG].iter().all(|name| root.value(name).is_none());
    !(first_moves.eq([entry::decode_move(CENTRE)]) && is_root_bare && root.labels().next().is_none())
        || record.nodes().any(|node| node.turn().is_some_and(|(_, turn)| turn == Move::Pass))
}

fn encode(point: Point) -> Result<u8> {
    let message = || format!("a .lib file has a 15x15 board, and {point} is off it; use SGF");
    entry::encode_point(point).ok_or_else(|| RecordError::Unwritable(message()))
}

fn flag_if(condition: bool, flag: u8) -> u8 {
    if condition { flag } else { 0 }
}
