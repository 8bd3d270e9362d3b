//! From SGF to a record, without recursion.

use std::iter::successors;

use super::syntax::{is_start, take_name, take_plain_property, take_value, trim_start};
use crate::error::excerpt;
use crate::info::{parse_rule, rule_in_title};
use crate::limits::{MAX_NESTING, MAX_VALUES_IN_A_NODE};
use crate::property::{self, COMMENT, GAME_NAME, OFFERS, RESULT, RULE};
use crate::{NodeId, Reader, Record, RecordError, Result, lines, malformed};
use fivefold_rules::{Color, Move, Point, Size};

/// `tt`, which old files give for a pass on boards that have no such point.
const OLD_PASS: Point = Point::new(19, 19);

/// Takes the next game of a collection off `text`. After a fault in the syntax there is no telling where one starts.
pub fn read_next(text: &mut &str, reader: &Reader) -> Option<Result<Record>> {
    if text.is_empty() {
        return None;
    }
    let mut parser = Parser { text: std::mem::take(text), ..Parser::default() };
    if let Err(error) = parser.read_tree() {
        return Some(Err(error));
    }
    let after = parser.text;
    let next = after.match_indices('(').map(|(at, _)| at).find(|&at| is_start(&after[at..]));
    let skipped;
    (skipped, *text) = after.split_at(next.unwrap_or(after.len()));
    // It may be a signature, or the moves that a stray `)` has cut off.
    if let Some(line) = lines::content(skipped).next() {
        parser.record.notes.push(format!("the text {} after the game's last ')' is skipped", excerpt(line)));
    }
    Some(parser.finish(reader))
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    record: Record,
    game: Option<String>,
    size: Option<String>,
    old_passes: Vec<(NodeId, Color)>,
    values_in_node: usize,
    /// The first value that makes no sense. The tree is still read to its end, where the next one starts.
    fault: Option<RecordError>,
}

impl Parser<'_> {
    fn read_tree(&mut self) -> Result<()> {
        let mut current = None;
        let mut branch_points = Vec::new();
        let mut has_root = false;
        let mut is_in_node = false;
        loop {
            self.text = trim_start(self.text);
            let first = self.text.bytes().next();
            match first.ok_or_else(|| malformed!("the SGF is cut short: a ')' is missing"))? {
                b'(' if branch_points.len() > MAX_NESTING => {
                    return Err(RecordError::past_limit(MAX_NESTING, "variations inside each other"));
                }
                b'(' => branch_points.push(current),
                b')' => current = branch_points.pop().flatten(),
                b';' => {
                    current = Some(match current {
                        Some(parent) => self.record.tree.add_child(parent, None)?,
                        None if has_root => return Err(malformed!("the SGF has variations before its root")),
                        None => NodeId::ROOT,
                    });
                    has_root = true;
                    self.values_in_node = 0;
                }
                _ => {
                    let node = current.filter(|_| is_in_node);
                    self.read_property(
                        node.ok_or_else(|| malformed!("the SGF has no ';' before {}", excerpt(self.text)))?,
                    )?;
                    continue;
                }
            }
            is_in_node = first == Some(b';');
            self.text = &self.text[1..];
            if branch_points.is_empty() {
                return if has_root { Ok(()) } else { Err(malformed!("the SGF has no node")) };
            }
        }
    }

    fn read_property(&mut self, node: NodeId) -> Result<()> {
        if let Some((name, value)) = take_plain_property(&mut self.text) {
            return self.read_value(node, name, value);
        }
        let name = take_name(&mut self.text)?;
        while let Some(value) = take_value(&mut self.text, &name)? {
            self.read_value(node, &name, &value)?;
        }
        Ok(())
    }

    fn read_value(&mut self, node: NodeId, name: &str, value: &str) -> Result<()> {
        self.count_value()?;
        match self.add(node, name, value) {
            Err(fault @ RecordError::Malformed(_)) if self.fault.is_none() => {
                self.fault = Some(fault.at(format_args!("move {}", self.move_number(node))));
            }
            Err(RecordError::Malformed(_)) => {}
            other => other?,
        }
        Ok(())
    }

    fn count_value(&mut self) -> Result<()> {
        self.values_in_node += 1;
        if self.values_in_node > MAX_VALUES_IN_A_NODE {
            return Err(RecordError::past_limit(MAX_VALUES_IN_A_NODE, "values in one node"));
        }
        Ok(())
    }

    fn add(&mut self, node: NodeId, name: &str, value: &str) -> Result<()> {
        let is_root = node == NodeId::ROOT;
        match name {
            "B" => return self.add_move(node, Color::Black, value),
            "W" => return self.add_move(node, Color::White, value),
            "AB" | "AW" | "AE" => return self.add_stones(node, name, value.trim()),
            COMMENT => return self.record.add_comment(node, value),
            "GM" if is_root => self.game = Some(value.trim().to_owned()),
            "SZ" if is_root => self.size = Some(value.trim().replace(':', "x")),
            // These describe the file, and are written afresh.
            "FF" | "CA" | "AP" => {}
            _ if is_root && value.trim().is_empty() && name != "FP" => {}
            // A club site's name for the offers, which strict readers refuse for its digit.
            "5A" => self.record.tree.add_value(node, OFFERS, value)?,
            _ => self.record.tree.add_value(node, name, value)?,
        }
        Ok(())
    }

    fn add_move(&mut self, node: NodeId, color: Color, value: &str) -> Result<()> {
        if self.record.tree.turn(node).is_some() {
            return Err(malformed!("one node holds two moves"));
        }
        let value = if value.bytes().all(|byte| byte.is_ascii_graphic()) { value } else { value.trim() };
        let is_pass = value.is_empty() || value.eq_ignore_ascii_case("pass");
        let turn = if is_pass { Move::Pass } else { property::parse_point(value)?.into() };
        if turn == Move::Place(OLD_PASS) {
            self.old_passes.push((node, color));
        }
        self.record.tree.set_turn(node, (color, turn));
        Ok(())
    }

    /// A value is a point, or two corners of a rectangle.
    fn add_stones(&mut self, node: NodeId, name: &str, value: &str) -> Result<()> {
        if value.is_empty() {
            return Ok(());
        }
        let (from, to) = value.split_once(':').unwrap_or((value, value));
        let from = property::parse_point(from)?;
        let to = property::parse_point(to)?;
        for y in from.y.min(to.y)..=from.y.max(to.y) {
            for x in from.x.min(to.x)..=from.x.max(to.x) {
                self.count_value()?;
                let letters = [b'a' + x, b'a' + y];
                self.record.tree.add_value(node, name, &String::from_utf8_lossy(&letters))?;
            }
        }
        Ok(())
    }

    fn move_number(&self, node: NodeId) -> usize {
        let earlier = successors(self.record.node(node).parent(), |node| node.parent());
        1 + earlier.filter(|node| node.turn().is_some()).count()
    }

    fn finish(self, reader: &Reader) -> Result<Record> {
        let mut record = self.record;
        // Go editors write 1, and ZJRenju writes 5.
        let game = self.game.as_deref().unwrap_or_default();
        if !matches!(game, "" | "1" | "4" | "5") {
            return Err(malformed!(
                "GM[{}] is another game; five in a row is GM[4]",
                excerpt(game).trim_matches('"')
            ));
        }
        if let Some(fault) = self.fault {
            return Err(fault);
        }
        record.size = match self.size.filter(|size| !size.is_empty()) {
            Some(size) => size.parse().map_err(|cause| malformed!("SZ: {cause}"))?,
            None => reader.unstated_size(),
        };
        if game == "1" && record.size != Size::default() {
            record
                .notes
                .push(format!("GM[1] on {} may be a game of Go; it is read as five in a row", record.size));
        }
        if !record.size.contains(OLD_PASS) {
            for (node, color) in self.old_passes {
                record.tree.set_turn(node, (color, Move::Pass));
            }
        }
        let stated = record.root().value(RESULT).filter(|_| record.result().is_none());
        if let Some(text) = stated.filter(|text| !matches!(text.trim(), "?" | "*" | "Void")) {
            record.notes.push(format!("the result {} is not understood", excerpt(text)));
        }
        if reader.rule.is_none() {
            let stated = parse_rule(record.root().value(RULE).unwrap_or_default())?;
            record.rule = stated.or_else(|| rule_in_title(record.root().value(GAME_NAME)?));
        }
        Ok(record)
    }
}
