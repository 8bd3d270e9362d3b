//! What SGF's properties mean for five in a row.

use std::fmt::Write;

use crate::record::error::{Context, Result, bail, ensure};

use super::sgf_tree::{Node, Tree, escape, unescape};
use super::{Record, excerpt};
use crate::game::{Color, Point, Rule, Size};

pub fn main_line(tree: &Tree) -> Result<Record> {
    let mut record = header(&tree[0])?;
    let mut has_passed = false;
    for node in std::iter::successors(tree.first(), |node| node.children.first().map(|&child| &tree[child])) {
        let number = record.moves.len() + 1;
        add_setup(node, &mut record).with_context(|| format!("before move {number}"))?;
        match read_move(node, record.size).with_context(|| format!("move {number}"))? {
            None => {}
            // Passes may end a game.
            Some((_, None)) => has_passed = true,
            Some((color, Some(point))) => {
                ensure!(!has_passed, "move {number}: passing is not allowed");
                let first = *record.first.get_or_insert(color);
                ensure!((color == first) == (number % 2 == 1), "move {number}: {color} plays out of turn");
                record.push(Ok(point))?;
            }
        }
    }
    Ok(record)
}

pub fn header(root: &Node) -> Result<Record> {
    if let Some(game) = root.value("GM").filter(|&game| game != "4") {
        bail!("GM[{}] is another game; five in a row is GM[4]", excerpt(game).trim_matches('"'));
    }
    let rule = |text: &str| text.parse().ok().or_else(|| Rule::from_code(text.parse().ok()?));
    Ok(Record {
        rule: root.value("RU").and_then(rule),
        size: root.value("SZ").map(|text| text.replace(':', "x").parse()).transpose().context("SZ")?,
        names: ["PB", "PW"].map(|name| root.value(name).map(unescape).unwrap_or_default()),
        ..Record::default()
    })
}

pub fn add_setup(node: &Node, record: &mut Record) -> Result<()> {
    for (name, color) in [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)] {
        for value in node.values(name) {
            ensure!(record.moves.is_empty(), "stones are set up in the middle of the game");
            let (from, to) = value.split_once(':').unwrap_or((value, value));
            let (from, to) = (read_point(from)?, read_point(to)?);
            record.setup.retain(|(point, _)| {
                !((from.x..=to.x).contains(&point.x) && (from.y..=to.y).contains(&point.y))
            });
            let points = (from.y..=to.y).flat_map(|y| (from.x..=to.x).map(move |x| Point::new(x, y)));
            record.setup.extend(points.filter_map(|point| Some((point, color?))));
        }
    }
    if let Some(player) = node.value("PL").filter(|_| record.moves.is_empty()) {
        record.first = Some(if matches!(player, "W" | "w" | "2") { Color::White } else { Color::Black });
    }
    Ok(())
}

/// The node's move if it has one, without a point for a pass.
pub fn read_move(node: &Node, size: Option<Size>) -> Result<Option<(Color, Option<Point>)>> {
    let mut moves =
        Color::BOTH.into_iter().flat_map(|color| node.values(letter(color)).map(move |value| (color, value)));
    let Some((color, value)) = moves.next() else { return Ok(None) };
    ensure!(moves.next().is_none(), "one node holds two moves");
    let is_pass = value.is_empty()
        || (value.eq_ignore_ascii_case("tt")
            && size.is_some_and(|size| size.width().max(size.height()) < 20));
    Ok(Some((color, if is_pass { None } else { Some(read_point(value)?) })))
}

fn read_point(text: &str) -> Result<Point> {
    match text.to_ascii_lowercase().as_bytes() {
        &[x @ b'a'..=b'z', y @ b'a'..=b'z'] => Ok(Point::new(x - b'a', y - b'a')),
        _ => bail!("{} is not two letters", excerpt(text)),
    }
}

fn letter(color: Color) -> &'static str {
    ["B", "W"][color.index()]
}

fn value(point: Point) -> String {
    format!("[{}{}]", char::from(b'a' + point.x), char::from(b'a' + point.y))
}

/// A node with a move, or with a pass.
pub fn move_node(color: Color, point: Option<Point>) -> String {
    format!(";{}{}", letter(color), point.map_or_else(|| "[]".to_owned(), value))
}

/// The root node, with all of `record` but its moves.
pub fn root_node(record: &Record) -> String {
    let size = record.size.unwrap_or_default();
    let sides = if size.width() == size.height() {
        size.width().to_string()
    } else {
        size.to_string().replace('x', ":")
    };
    let mut text = format!(";FF[4]GM[4]CA[UTF-8]SZ[{sides}]RU[{}]", record.rule.unwrap_or_default().code());
    for color in Color::BOTH {
        let (name, letter) = (&record.names[color.index()], letter(color));
        let stones: String =
            record.setup.iter().filter(|stone| stone.1 == color).map(|stone| value(stone.0)).collect();
        if !name.is_empty() {
            let _ = write!(text, "P{letter}[{}]", escape(name));
        }
        if !stones.is_empty() {
            let _ = write!(text, "A{letter}{stones}");
        }
    }
    if let Some(first) = record.first.filter(|&first| first == Color::White || !record.setup.is_empty()) {
        let _ = write!(text, "PL[{}]", letter(first));
    }
    text
}

pub fn write(record: &Record) -> String {
    let colors = std::iter::successors(Some(record.first.unwrap_or(Color::Black)), |&color| Some(!color));
    let moves: String =
        colors.zip(&record.moves).map(|(color, &point)| move_node(color, Some(point))).collect();
    format!("({}{moves})\n", root_node(record))
}
