//! A view of one node of a record.

use std::fmt;
use std::iter::successors;

use super::property::{self, COMMENT, LABEL, SETUP, TO_MOVE};
use super::replay::{Fouls, replay};
use super::{NodeId, Record, Result};
use fivefold_rules::{Color, Game, Move, Point};

/// A place in a [`Record`]: a move or set-up stones, and what is said about the position after them.
///
/// ```
/// use fivefold::record::Record;
///
/// let record: Record = "(;GM[4];B[hh]LB[ii:A](;W[ii])(;W[hi]C[Direct]))".parse()?;
/// let node = record.root().children().next().expect("a first move");
/// assert_eq!(node.labels().collect::<Vec<_>>(), [("i9".parse()?, "A")]);
///
/// let second = node.children().nth(1).expect("two replies");
/// assert_eq!(second.comment(), Some("Direct"));
/// assert_eq!(second.game()?.moves(), fivefold::parse_moves("h8 h9")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) record: &'a Record,
    pub(super) id: NodeId,
}

impl<'a> Node<'a> {
    /// Names this node while the record is edited.
    pub fn id(self) -> NodeId {
        self.id
    }

    /// Who moves here, and how. Most roots have no move, nor has a node that only sets up stones or comments.
    pub fn turn(self) -> Option<(Color, Move)> {
        self.record.tree.turn(self.id)
    }

    /// The node before, unless this is the root.
    pub fn parent(self) -> Option<Self> {
        self.at(self.record.tree.parent(self.id))
    }

    /// The ways to go on; the first is the main line.
    pub fn children(self) -> impl Iterator<Item = Self> {
        successors(self.first_child(), |child| child.next_sibling())
    }

    /// Its lines end in `\n`.
    pub fn comment(self) -> Option<&'a str> {
        self.value(COMMENT)
    }

    /// Text to draw on points of the board.
    pub fn labels(self) -> impl Iterator<Item = (Point, &'a str)> {
        self.values(LABEL).filter_map(property::parse_label)
    }

    /// The stones that are put on the board before any move here; `None` clears a point.
    pub fn setup(self) -> impl Iterator<Item = (Point, Option<Color>)> {
        SETUP.into_iter().flat_map(move |(name, stone)| {
            self.values(name).filter_map(move |value| Some((property::parse_point(value).ok()?, stone)))
        })
    }

    /// Whether it sets up stones, or says who is to move.
    pub fn sets_up(self) -> bool {
        self.properties().any(|(name, _)| name == TO_MOVE || SETUP.iter().any(|setup| setup.0 == name))
    }

    /// The game from the root to this node.
    ///
    /// # Errors
    /// As [`Record::game`].
    pub fn game(self) -> Result<Game> {
        self.replayed(Fouls::Lose)
    }

    /// The position here, with `fouls` deciding whether play goes on after one.
    pub fn replayed(self, fouls: Fouls) -> Result<Game> {
        let mut line: Vec<_> = successors(Some(self), |node| node.parent()).collect();
        line.reverse();
        replay(line.into_iter(), self.record.rule.unwrap_or_default(), fouls, &mut Vec::new())
    }

    pub(super) fn first_child(self) -> Option<Self> {
        self.at(self.record.tree.first_child(self.id))
    }

    pub(super) fn next_sibling(self) -> Option<Self> {
        self.at(self.record.tree.next_sibling(self.id))
    }

    /// This node, its first child, and so on.
    pub(super) fn line(self) -> impl Iterator<Item = Self> + Clone {
        successors(Some(self), |node| node.first_child())
    }

    /// The side that the node says is to move.
    pub fn stated_mover(self) -> Option<Color> {
        let is_white = |value: &str| value == "2" || value.starts_with(['W', 'w']);
        self.value(TO_MOVE).map(|value| if is_white(value.trim()) { Color::White } else { Color::Black })
    }

    pub(super) fn properties(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.record.tree.properties(self.id)
    }

    pub(super) fn values(self, name: &'static str) -> impl Iterator<Item = &'a str> {
        self.properties().filter(move |property| property.0 == name).map(|property| property.1)
    }

    /// The first value of an SGF property.
    pub fn value(self, name: &'static str) -> Option<&'a str> {
        self.values(name).next()
    }

    fn at(self, id: Option<NodeId>) -> Option<Self> {
        id.map(|id| Self { id, ..self })
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let properties: Vec<_> = self.properties().collect();
        f.debug_struct("Node").field("turn", &self.turn()).field("properties", &properties).finish()
    }
}
