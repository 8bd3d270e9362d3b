//! A record node by node and property by property, for a host that keeps the tree itself.

use std::collections::HashMap;

use super::property::{self, COMMENT, HOTSPOT, LABEL, MOVE_TIME, NODE_NAME, OFFERS};
use super::{Node, NodeId, Record, Result, malformed};
use fivefold_rules::{Color, Move, Point, Symmetry, split_moves};

/// SGF's properties whose value is a point, or two corners of a rectangle.
const AREAS: [&str; 9] = ["AB", "AW", "AE", "CR", "DD", "MA", "SL", "SQ", "TR"];
/// Ours whose value is a list of moves: the offers, a proof's pairs, and a puzzle's moves.
const LISTS: [&str; 5] = [OFFERS, "FX", "PA", "PU", "PY"];
/// Those whose value leads from one point to another.
const ARROWS: [&str; 2] = ["AR", "LN"];

impl<'a> Node<'a> {
    /// All but the move and the comment, under SGF's names.
    pub fn other_properties(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.properties().filter(|property| property.0 != COMMENT)
    }
}

impl Record {
    /// Whether a property of a root that has a move belongs to that move, and not to the game.
    pub fn is_of_a_move(name: &str) -> bool {
        [LABEL, MOVE_TIME, HOTSPOT, NODE_NAME].contains(&name)
    }

    /// Adds a node whatever the rules say. With no parent, the root takes the move.
    pub fn add_unchecked(&mut self, parent: Option<NodeId>, turn: Option<(Color, Move)>) -> Result<NodeId> {
        let Some(parent) = parent else {
            turn.into_iter().for_each(|turn| self.tree.set_turn(NodeId::ROOT, turn));
            return Ok(NodeId::ROOT);
        };
        self.tree.add_child(parent, turn)
    }

    /// Adds a value of any SGF property.
    pub fn add_property(&mut self, node: NodeId, name: &str, value: &str) -> Result<()> {
        if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Err(malformed!("a property's name must be letters"));
        }
        self.tree.add_value(node, name, value)
    }

    /// For a point that has no label yet.
    pub fn add_label(&mut self, node: NodeId, point: Point, text: &str) -> Result<()> {
        self.tree.add_value(node, LABEL, &property::label_value(point, text))
    }

    /// The whole record turned or mirrored, but for what comments say. A point off the board stays where it is.
    pub fn transformed(&self, symmetry: Symmetry) -> Result<Self> {
        let image = |point| symmetry.apply(point, self.size).unwrap_or(point);
        let mut turned = Self { rule: self.rule, size: symmetry.apply_to_size(self.size), ..Self::default() };
        let mut ids = HashMap::new();
        for node in self.nodes() {
            let turn =
                node.turn().map(|(color, turn)| (color, turn.point().map(image).map_or(turn, Move::Place)));
            let id = turned.add_unchecked(node.parent().map(|parent| ids[&parent.id()]), turn)?;
            ids.insert(node.id(), id);
            for (name, value) in node.properties() {
                turned.tree.add_value(
                    id,
                    name,
                    moved_value(name, value, &image).as_deref().unwrap_or(value),
                )?;
            }
        }
        Ok(turned)
    }
}

/// `None` if the value names no point.
fn moved_value(name: &str, value: &str, image: &impl Fn(Point) -> Point) -> Option<String> {
    let moved = |letters: &str| property::parse_point(letters.trim()).ok().map(image);
    let spelled = |point| String::from_iter(property::point_letters(point));
    if name == LABEL {
        return property::parse_label(value).map(|(point, text)| property::label_value(image(point), text));
    }
    if LISTS.contains(&name) {
        let word = |word: &str| word.parse().map_or(word.to_owned(), |point| image(point).to_string());
        return Some(value.split([' ', ',']).flat_map(split_moves).map(word).collect::<Vec<_>>().join(" "));
    }
    let Some((from, to)) = value.split_once(':') else {
        return moved(value).filter(|_| AREAS.contains(&name)).map(spelled);
    };
    let from = moved(from)?;
    let to = moved(to)?;
    let ends = if AREAS.contains(&name) {
        [Point::new(from.x.min(to.x), from.y.min(to.y)), Point::new(from.x.max(to.x), from.y.max(to.y))]
    } else {
        ARROWS.contains(&name).then_some([from, to])?
    };
    Some(ends.map(spelled).join(":"))
}

#[test]
fn every_point_of_a_record_turns() {
    let text = "(;SZ[9:5]AB[aa]FO[2 a1,b1]PB[aa];W[ba]LB[aa:aa]TR[aa:bb]AR[aa:bb]C[a1](;B[])(;B[zz]))";
    let turned = text.parse::<Record>().unwrap().transformed(Symmetry::Rotate90).unwrap();
    let mut written = Vec::new();
    turned.write(super::Format::Sgf, &mut written).unwrap();
    let expected =
        "SZ[5:9]AB[ai]FO[2 a9 a8]PB[aa];W[ah]AR[ai:bh]C[a1]LB[ai:aa]TR[ah:bi]\n(;B[])\n(;B[zz]))\n";
    assert_eq!(String::from_utf8(written).unwrap().split_once("UTF-8]").unwrap().1, expected);
}
