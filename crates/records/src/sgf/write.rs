//! From a record to SGF, without recursion.

use std::io::Write;

use super::syntax::push_escaped;
use crate::info::parse_rule;
use crate::property::{self, MAX_SIDE, RULE};
use crate::{Node, Record, RecordError, Result};
use fivefold_rules::{Color, GameError, Move};

/// Text is handed on in pieces of about this size.
const CHUNK_BYTES: usize = 1 << 16;

pub fn write(record: &Record, out: &mut dyn Write) -> Result<()> {
    let mut points = record.nodes().filter_map(|node| node.turn()?.1.point());
    if let Some(point) = points.find(|point| point.x.max(point.y) >= MAX_SIDE) {
        return Err(RecordError::Unwritable(GameError::OffBoard(point, record.size).to_string()));
    }
    let mut text = format!("({}", root_node(record));
    let mut node = record.root();
    while let Some(next) = step(node, &mut text) {
        node = next;
        text.push(';');
        push_turn(&mut text, node.turn());
        push_properties(&mut text, node.properties());
        if text.len() > CHUNK_BYTES {
            out.write_all(text.as_bytes())?;
            text.clear();
        }
    }
    text.push_str(")\n");
    Ok(out.write_all(text.as_bytes())?)
}

/// The node to write after `node`. The variations between the two are closed and opened in `text`.
fn step<'a>(mut node: Node<'a>, text: &mut String) -> Option<Node<'a>> {
    if let Some(child) = node.first_child() {
        if child.next_sibling().is_some() {
            text.push_str("\n(");
        }
        return Some(child);
    }
    loop {
        if let Some(sibling) = node.next_sibling() {
            text.push_str(")\n(");
            return Some(sibling);
        }
        let parent = node.parent()?;
        if parent.first_child()?.id() != node.id() {
            text.push(')');
        }
        node = parent;
    }
}

pub fn root_node(record: &Record) -> String {
    let size = record.size;
    let is_square = size.width() == size.height();
    let sides = if is_square { size.width().to_string() } else { size.to_string().replace('x', ":") };
    let mut text = format!(";FF[4]GM[4]CA[UTF-8]SZ[{sides}]");
    let root = record.root();
    // A name such as Soosyrv-8 says more than the rule's number, unless it has been overruled.
    let name = root.value(RULE).filter(|name| parse_rule(name).is_ok_and(|rule| rule == record.rule));
    let rule = name.map(str::to_owned).or(record.rule.map(|rule| rule.code().to_string()));
    push_properties(&mut text, rule.iter().map(|rule| (RULE, rule.as_str())));
    push_properties(&mut text, root.properties().filter(|property| property.0 != RULE));
    push_turn(&mut text, root.turn());
    text
}

pub fn move_node(color: Color, turn: Move) -> String {
    let mut text = ";".to_owned();
    push_turn(&mut text, Some((color, turn)));
    text
}

fn push_turn(text: &mut String, turn: Option<(Color, Move)>) {
    if let Some((color, turn)) = turn {
        text.extend([property::color_letter(color), "["]);
        text.extend(turn.point().into_iter().flat_map(property::point_letters));
        text.push(']');
    }
}

fn push_properties<'a>(text: &mut String, properties: impl Iterator<Item = (&'a str, &'a str)>) {
    // A name may stand only once in a node, with all of its values.
    let mut properties: Vec<_> = properties.collect();
    properties.sort_by_key(|property| property.0);
    for values in properties.chunk_by(|a, b| a.0 == b.0) {
        text.push_str(values[0].0);
        for (_, value) in values {
            text.push('[');
            push_escaped(text, value);
            text.push(']');
        }
    }
}
