//! From a database to a tree.

use std::collections::HashSet;

use super::error::Result;
use super::links::Links;
use super::marks::{self, Dialect};
use super::model::best_first;
use super::position::Position;
use super::{Book, BookMove, Entry};
use fivefold_records::{Format, Node, NodeId, Record};
use fivefold_rules::{Game, Move};

/// A node that is still to be filled.
struct Step {
    node: NodeId,
    /// How many turns lie between the start and its parent.
    depth: usize,
    turn: Move,
    entry: Entry,
}

struct Exporter<'a> {
    book: &'a Book,
    links: Links,
    dialect: Dialect,
    record: Record,
    stack: Vec<Step>,
}

impl Book {
    /// The moves of `game`, then all that is known from there on, best moves first.
    /// A position that several lines reach is continued only in one.
    ///
    /// From an empty board, it also gives the number of entries of that rule and size to which no line leads.
    pub fn export(&self, game: &Game, format: Format) -> Result<(Record, usize)> {
        let start = Position::of(game)?;
        let record = Record::from(game);
        let node = record.main_line().last().map_or(record.root().id(), Node::id);
        let dialect = if format == Format::Lib { Dialect::Library } else { Dialect::Plain };
        let links = Links::new(&self.table, &start);
        let mut exporter = Exporter { book: self, links, dialect, record, stack: Vec::new() };
        let entry = self.get(&start.key()?);
        let is_whole = start.stone_count() == 0;
        let mut unreached = exporter.links.count() - usize::from(entry.is_some());
        exporter.fill(node, game, &start, &entry.unwrap_or_default(), 0)?;

        let mut game = game.clone();
        let mut line = vec![start];
        let mut visited = HashSet::new();
        while let Some(Step { node, depth, turn, entry }) = exporter.stack.pop() {
            for _ in line.drain(depth + 1..) {
                game.undo_move();
            }
            let position = line[depth].after(turn);
            if visited.insert(position.key()?) && game.play_move(turn).is_ok() {
                game.pardon_foul();
                unreached -= 1;
                exporter.fill(node, &game, &position, &entry, depth + 1)?;
                line.push(position);
            }
        }
        Ok((exporter.record, if is_whole { unreached } else { 0 }))
    }
}

impl Exporter<'_> {
    /// Gives `node` its comment, labels and children.
    fn fill(
        &mut self,
        node: NodeId,
        game: &Game,
        position: &Position,
        entry: &Entry,
        depth: usize,
    ) -> Result<()> {
        if !entry.text.is_empty() {
            self.record.set_comment(node, &self.book.comment(entry))?;
        }
        let mut moves = self.book.moves_among(self.links.moves(position), position, entry);
        // A line may go on after a foul. But where another move leads to the same stones, that one was played.
        let is_entered = |known: &BookMove| {
            let after = position.after(known.point.into());
            !known.text.is_empty() || !self.links.has_other_parent(&self.book.table, &after, known.point)
        };
        let fouls: Vec<_> =
            moves.extract_if(.., |known| game.foul(known.point).is_some()).filter(is_entered).collect();
        let mut moves = best_first(moves, position);
        moves.extend(best_first(fouls, position));
        moves.retain(|_| game.outcome().is_none());
        for known in &moves {
            let label = marks::label(known, &moves, position.stone_count(), self.dialect);
            if !label.is_empty() {
                self.record.add_label(node, known.point, &label)?;
            }
        }
        // After a second pass the key is that of a game with none, which need not have come this way.
        let may_pass = position.surplus() == 0 && game.outcome().is_none();
        let pass = may_pass.then(|| self.book.get(&position.after(Move::Pass).key().ok()?)).flatten();
        let turns =
            moves.into_iter().map(|known| (known.point.into(), known.entry)).chain([(Move::Pass, pass)]);
        let siblings = self.stack.len();
        for (turn, entry) in turns.filter_map(|(turn, entry)| Some((turn, entry?))) {
            let node = self.record.add_unchecked(Some(node), Some((game.to_move(), turn)))?;
            self.stack.push(Step { node, depth, turn, entry });
        }
        self.stack[siblings..].reverse();
        Ok(())
    }
}
