//! A record, and the ways to edit it.

use std::iter::successors;
use std::str::FromStr;

use super::limits::MAX_TURNS;
use super::property::{self, COMMENT, LABEL, RESULT, SETUP, TO_MOVE};
use super::replay::{Fouls, replay};
use super::tree::Tree;
use super::{GameResult, Info, Node, NodeId, Reader, RecordError, Result, lines, malformed};
use fivefold_rules::{Color, Game, GameError, Move, Point, Rule, Size};

/// What a file holds of one game or library. Its moves are checked against the rules only when replayed.
///
/// Make one with a [`Reader`], from text with `parse`, or from a [`Game`]. The [module](super) has an example.
#[derive(Clone, Debug, Default)]
pub struct Record {
    pub(super) rule: Option<Rule>,
    pub(super) size: Size,
    pub(super) tree: Tree,
    pub(super) notes: Vec<String>,
    /// The encoding, if it was detected from little text. That matters only where the text is used.
    pub doubtful_encoding: Option<&'static str>,
    /// It was read from a `.lib` file, where some labels are results.
    pub is_library: bool,
}

impl Record {
    /// The rule, if it is stated, or if the format has only one, as a `.lib` file has renju.
    pub fn rule(&self) -> Option<Rule> {
        self.rule
    }

    /// The rule as the file spells it, which may be the name of an opening rule.
    pub fn rule_name(&self) -> Option<&str> {
        self.root().value(property::RULE).map(str::trim)
    }

    /// The size of the board.
    pub fn size(&self) -> Size {
        self.size
    }

    /// A line of the heading.
    pub fn info(&self, info: Info) -> Option<&str> {
        self.root().value(info.property()).map(str::trim)
    }

    /// Who won, if the file says.
    pub fn result(&self) -> Option<GameResult> {
        GameResult::parse(self.root().value(RESULT)?)
    }

    /// What the reader skipped or had to assume, in sentences to show to a person.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The first node.
    pub fn root(&self) -> Node<'_> {
        self.node(NodeId::ROOT)
    }

    /// The node that `id` names. The id of another record's node leads to a wrong node or a panic.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { record: self, id }
    }

    /// The root, its first child, and so on.
    pub fn main_line(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        self.root().line()
    }

    /// Every node, each before its children.
    pub fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        successors(Some(self.root()), |&node| {
            let upwards = || successors(Some(node), |node| node.parent());
            node.first_child().or_else(|| upwards().find_map(Node::next_sibling))
        })
    }

    /// The main line as a game, which is freestyle if no rule is stated.
    ///
    /// In renju, a double three or double four that White played on from stands.
    ///
    /// # Errors
    /// If a stone or a move is against the rules.
    pub fn game(&self) -> Result<Game> {
        replay(self.main_line(), self.rule.unwrap_or_default(), Fouls::Lose, &mut Vec::new())
    }

    /// Adds a move by the side whose turn it is after `parent`, unless it is there already.
    ///
    /// # Errors
    /// If the rules refuse the move, or the record is at its limit.
    pub fn add_move(&mut self, parent: NodeId, turn: Move) -> Result<NodeId> {
        let mut game = self.node(parent).game()?;
        let color = game.to_move();
        if let Some(child) = self.node(parent).children().find(|child| child.turn() == Some((color, turn))) {
            return Ok(child.id());
        }
        let number = game.history().len() + 1;
        game.play_move(turn).map_err(|cause| RecordError::IllegalMove { number, cause })?;
        self.tree.add_child(parent, Some((color, turn)))
    }

    /// Replaces a node's comment. Empty text removes it.
    ///
    /// # Errors
    /// If the record is at its limit.
    pub fn set_comment(&mut self, node: NodeId, text: &str) -> Result<()> {
        self.set_value(node, COMMENT, text)
    }

    /// Replaces the label on a point. Empty text removes it.
    ///
    /// # Errors
    /// If the point is off the board, or the record is at its limit.
    pub fn set_label(&mut self, node: NodeId, point: Point, text: &str) -> Result<()> {
        if !self.size.contains(point) {
            return Err(malformed!("{}", GameError::OffBoard(point, self.size)));
        }
        let is_there = |value: &str| property::parse_label(value).is_some_and(|label| label.0 == point);
        self.tree.remove_values(node, |name, value| name == LABEL && is_there(value));
        if text.is_empty() {
            return Ok(());
        }
        self.tree.add_value(node, LABEL, &property::label_value(point, &lines::with_newlines(text)))
    }

    /// Replaces a line of the heading. Empty text removes it.
    ///
    /// # Errors
    /// If the record is at its limit.
    pub fn set_info(&mut self, info: Info, text: &str) -> Result<()> {
        self.set_value(NodeId::ROOT, info.property(), text.trim())
    }

    /// Replaces or removes the recorded result.
    ///
    /// # Errors
    /// If the record is at its limit.
    pub fn set_result(&mut self, result: Option<GameResult>) -> Result<()> {
        self.set_value(NodeId::ROOT, RESULT, result.map_or("", GameResult::to_sgf))
    }
}

/// What the readers build with.
impl Record {
    pub(super) fn set_value(&mut self, node: NodeId, name: &str, value: &str) -> Result<()> {
        self.tree.remove_values(node, |other, _| other == name);
        if value.is_empty() { Ok(()) } else { self.tree.add_value(node, name, &lines::with_newlines(value)) }
    }

    /// Puts `text` below any comment that is there, unless it is the same.
    pub(super) fn add_comment(&mut self, node: NodeId, text: &str) -> Result<()> {
        let text = &*lines::with_newlines(text);
        match self.node(node).comment() {
            _ if text.is_empty() => Ok(()),
            None => self.tree.add_value(node, COMMENT, text),
            Some(comment) if comment == text => Ok(()),
            Some(comment) => self.set_comment(node, &format!("{comment}\n{text}")),
        }
    }

    /// One line of play, Black first. An error among the moves is given its move's number.
    pub(super) fn from_moves(moves: impl IntoIterator<Item = Result<Move>>) -> Result<Self> {
        let mut record = Self::default();
        let mut last = NodeId::ROOT;
        for (index, turn) in moves.into_iter().enumerate() {
            let number = index + 1;
            if number > MAX_TURNS {
                return Err(malformed!("move {number}: more moves than any board has room for"));
            }
            let turn = turn.map_err(|error| error.at(format_args!("move {number}")))?;
            last = record.tree.add_child(last, Some((Color::BOTH[index % 2], turn)))?;
        }
        Ok(record)
    }

    pub(super) fn has_moves(&self) -> bool {
        self.main_line().any(|node| node.turn().is_some())
    }

    /// A position with no moves. The stones must lie on the board.
    pub fn composed(
        rule: Option<Rule>,
        size: Size,
        stones: impl IntoIterator<Item = (Point, Color)>,
        to_move: Option<Color>,
    ) -> Result<Self> {
        let mut record = Self { rule, size, ..Self::default() };
        let stones: Vec<_> = stones.into_iter().collect();
        Game::from_stones(Rule::default(), size, stones.iter().copied(), Color::Black)
            .map_err(|cause| malformed!("the stones set up: {cause}"))?;
        for (point, color) in stones {
            let letters = String::from_iter(property::point_letters(point));
            record.tree.add_value(NodeId::ROOT, SETUP[color.index()].0, &letters)?;
        }
        record.set_value(NodeId::ROOT, TO_MOVE, to_move.map_or("", property::color_letter))?;
        Ok(record)
    }

    /// For a record that states no rule, or one that was overruled.
    pub fn state_rule(&mut self, rule: Rule) {
        self.rule = Some(rule);
    }

    /// Ends the main line after that many moves. The result then no longer applies.
    pub fn truncate(&mut self, plies: usize) -> Result<()> {
        let Some(first_cut) = self.main_line().filter(|node| node.turn().is_some()).nth(plies) else {
            return Ok(());
        };
        if let Some(last) = first_cut.parent() {
            self.tree.remove_children(last.id());
        } else {
            *self = Self { rule: self.rule, ..Self::from(&self.root().game()?.start()) };
        }
        self.set_result(None)
    }
}

impl From<&Game> for Record {
    fn from(game: &Game) -> Self {
        let build = || {
            let start = game.start();
            let is_composed = start.to_move() == Color::White || start.stones().next().is_some();
            let to_move = is_composed.then(|| start.to_move());
            let mut record = Self::composed(Some(game.rule()), game.size(), start.stones(), to_move)?;
            let colors = successors(Some(start.to_move()), |&color| Some(!color));
            let mut last = NodeId::ROOT;
            for turn in colors.zip(game.history().iter().copied()) {
                last = record.tree.add_child(last, Some(turn))?;
            }
            Ok::<_, RecordError>(record)
        };
        build().expect("a game is legal, and far within the limits")
    }
}

/// Reads text of any format that holds exactly one game.
impl FromStr for Record {
    type Err = RecordError;

    fn from_str(text: &str) -> Result<Self> {
        Reader::new().read_text(text).only()
    }
}
