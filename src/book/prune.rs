//! Deleting what follows a position.

use std::collections::{HashSet, VecDeque};

use super::error::Result;
use super::position::Position;
use super::{Book, Entry};
use crate::game::Game;

/// Which moves go, by the label of their entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    All,
    Wins,
    Losses,
    WinsAndLosses,
    Others,
    /// Wins and losses with no count of plies.
    Uncounted,
    /// Wins and losses of this many plies at most.
    Within(u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deletion {
    pub selection: Selection,
    /// Below a move that stays, look for more to delete.
    pub is_recursive: bool,
}

impl Selection {
    fn takes(self, entry: &Entry) -> bool {
        let is_result = matches!(entry.letter(), Some('w' | 'l'));
        match self {
            Self::All => true,
            Self::Wins => entry.letter() == Some('w'),
            Self::Losses => entry.letter() == Some('l'),
            Self::WinsAndLosses => is_result,
            Self::Others => !is_result,
            Self::Uncounted => is_result && entry.mate_plies().is_none(),
            Self::Within(most) => is_result && entry.mate_plies().is_some_and(|plies| plies <= most),
        }
    }
}

impl Book {
    /// Deletes the selected moves with all that follows them, except what another line still leads to.
    /// Returns how many entries went.
    pub fn prune(&mut self, game: &Game, deletion: Deletion) -> Result<usize> {
        let mut deleted = 0;
        let mut visited = HashSet::new();
        // Breadth first, so that a position's parents have all gone before it is asked for them.
        let mut queue = VecDeque::from([(Vec::new(), deletion.selection)]);
        while let Some((line, selection)) = queue.pop_front() {
            let mut parent = game.clone();
            let is_legal = line.iter().all(|&point| parent.play(point).is_ok());
            let parent_key = Position::of(&parent)?.key()?;
            for known in self.distinct_moves(&parent).into_iter().filter(|_| is_legal) {
                let mut child = parent.clone();
                let Ok(position) = child.play(known.point).map(|()| Position::of(&child)) else { continue };
                let position = position?;
                let is_selected =
                    known.entry.as_ref().map_or(selection == Selection::All, |entry| selection.takes(entry));
                let has_other_parent = || {
                    let stones = child.stones().filter(|stone| stone.1 == parent.to_move());
                    let mut keys = stones.filter_map(|stone| position.key_before(stone.0));
                    keys.any(|key| key != parent_key && self.table.get(&key).is_some())
                };
                let longer = [&line[..], &[known.point]].concat();
                if is_selected && !has_other_parent() {
                    if self.table.get(&parent_key).is_some() {
                        self.set_board_text(&parent, known.point, "")?;
                    }
                    if self.remove(&child)? {
                        deleted += 1;
                        queue.push_back((longer, Selection::All));
                    }
                } else if !is_selected
                    && deletion.is_recursive
                    && known.entry.is_some()
                    && visited.insert(position.key()?)
                {
                    queue.push_back((longer, selection));
                }
            }
        }
        Ok(deleted)
    }
}
