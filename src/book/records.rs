//! From game records and libraries to a database, and back.
//!
//! A tree has no field for a result, so it is a label on the move, as Rapfi spells it: `W15` or `L15` if the
//! mover wins or loses with the game's 15th move, `W*` or `L*` if that is not known, and `v35` for a score.

use std::collections::HashSet;

use super::entry::{SURE, a_ply_later};
use super::error::Result;
use super::position::Position;
use super::{Book, BookMove, Entry};
use crate::engine::Score;
use crate::game::{Game, Rule};
use crate::record::{Node, Record};

impl Book {
    /// Adds the positions of `record` that have at most `most_stones`, with their comments and labels.
    /// Returns how many variations were cut off at a move against the rules.
    pub fn import(&mut self, record: &Record, rule: Rule, most_stones: usize) -> Result<usize> {
        let mut cut_off = 0;
        let mut stack = vec![(record.root(), Game::new(rule, record.size()))];
        while let Some((node, before)) = stack.pop() {
            let Some(game) = advance(node, before) else {
                cut_off += 1;
                continue;
            };
            if game.stones().count() > most_stones {
                continue;
            }
            self.import_node(node, &game)?;
            stack.extend(node.children().map(|child| (child, game.clone())));
        }
        Ok(cut_off)
    }

    fn import_node(&mut self, node: Node, game: &Game) -> Result<()> {
        let position = Position::of(game)?;
        // A side that has passed twice leaves a position with no key, though a later one may have one again.
        let Ok(key) = position.key() else { return Ok(()) };
        self.update(key.clone(), |_| {})?;
        if let Some(comment) = node.comment() {
            self.add_comment(key.clone(), comment)?;
        }
        for (point, label) in node.labels().filter(|label| game.board().is_empty(label.0)) {
            match parse_result(label, game.stones().count()).zip(position.key_after(point)) {
                Some((worth, after)) => {
                    self.update(after, |entry| entry.learn_from(&Entry::scored(a_ply_later(worth), 0)))?;
                }
                None => self.label(key.clone(), &position.places_of(point), label, false)?,
            }
        }
        Ok(())
    }

    /// The moves of `game`, then all that is known from there on, best moves first.
    /// A position that several lines reach is continued only in one.
    pub fn export(&self, game: &Game) -> Result<Record> {
        let mut record = Record::from(game);
        let start = record.main_line().last().map_or(record.root().id(), Node::id);
        let mut visited = HashSet::new();
        let mut stack = vec![(start, game.clone())];
        while let Some((node, game)) = stack.pop() {
            if !visited.insert(Position::of(&game)?.key()?) {
                continue;
            }
            if let Some(entry) = self.entry(&game) {
                record.set_comment(node, &self.comment(&entry))?;
            }
            let siblings = stack.len();
            for known in self.distinct_moves(&game) {
                let result = || format_result(&known, game.stones().count());
                let label = if known.text.is_empty() { result() } else { known.text.clone() };
                record.set_label(node, known.point, &label)?;
                let mut after = game.clone();
                if known.entry.is_some() && after.play(known.point).is_ok() {
                    stack.push((record.add_move(node, known.point.into())?, after));
                }
            }
            stack[siblings..].reverse();
        }
        Ok(record)
    }
}

/// The game after `node`, if the rules allow it.
fn advance(node: Node, mut game: Game) -> Option<Game> {
    if node.setup().next().is_some() || (node.parent().is_none() && node.turn().is_none()) {
        let set_up = node.game().ok()?;
        return Game::from_stones(game.rule(), game.size(), set_up.stones(), set_up.to_move()).ok();
    }
    if let Some((color, turn)) = node.turn() {
        // Players go on after a foul that nobody saw.
        game.pardon_foul();
        (color == game.to_move()).then(|| game.play_move(turn).ok())??;
    }
    Some(game)
}

/// The worth for the mover, in a position of that many stones. A bare letter is only a name, as in A to L.
fn parse_result(label: &str, stones: usize) -> Option<i32> {
    let (letter, rest) = label.split_at_checked(1)?;
    let plies = rest.parse::<usize>().ok().and_then(|last_move| last_move.checked_sub(stones));
    let counted =
        plies.filter(|plies| (1..500).contains(plies)).map(|plies| Score::Win(plies as u32).to_raw());
    let win = counted.or((rest == "*").then_some(SURE));
    match letter {
        "W" => win,
        "L" => win.map(|worth| -worth),
        "v" => rest.parse().ok().filter(|value| (1 - SURE..SURE).contains(value)),
        _ => None,
    }
}

fn format_result(known: &BookMove, stones: usize) -> String {
    let Some((entry, worth)) = known.entry.as_ref().zip(known.worth()) else { return String::new() };
    let last_move =
        entry.mate_plies().map_or_else(|| "*".to_owned(), |plies| (stones + plies as usize).to_string());
    match entry.mover_wins() {
        Some(true) => format!("W{last_move}"),
        Some(false) => format!("L{last_move}"),
        None => format!("v{worth}"),
    }
}
