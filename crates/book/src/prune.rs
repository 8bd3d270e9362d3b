//! Deleting what follows a position.

use std::collections::{HashSet, VecDeque};

use super::error::Result;
use super::links::Links;
use super::model::best_first;
use super::position::Position;
use super::{Book, Entry};
use fivefold_rules::Game;

/// Which moves go, by the label of their entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// Every entry.
    All,
    /// Those labelled as won.
    Wins,
    /// Those labelled as lost.
    Losses,
    /// Both.
    WinsAndLosses,
    /// Neither.
    Others,
    /// Wins, losses and draws.
    Decided,
    /// The rest.
    Undecided,
    /// Wins and losses with no count of plies.
    Uncounted,
    /// Wins and losses of this many plies at most.
    Within(u32),
}

/// What to delete below a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deletion {
    /// By label.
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
            Self::Decided => is_result || entry.letter() == Some('d'),
            Self::Undecided => !Self::Decided.takes(entry),
            Self::Uncounted => is_result && entry.mate_plies().is_none(),
            Self::Within(most) => is_result && entry.mate_plies().is_some_and(|plies| plies <= most),
        }
    }
}

impl Book {
    /// Deletes the selected moves with all that follows them, except what another line still leads to.
    /// Returns how many entries went.
    pub fn prune(&mut self, game: &Game, deletion: Deletion) -> Result<usize> {
        let root = Position::of(game)?;
        let links = Links::new(&self.table, &root);
        let mut deleted = 0;
        let mut visited = HashSet::new();
        // Breadth first, so that a position's parents have all gone before it is asked for them.
        let mut queue = VecDeque::from([(root.key()?, deletion.selection, false)]);
        while let Some((parent_key, selection, is_deleted)) = queue.pop_front() {
            let parent = root.of_key(&parent_key);
            let own = if is_deleted { None } else { self.get(&parent_key) };
            let no_texts = Entry::default();
            let moves = self.moves_among(links.moves(&parent), &parent, own.as_ref().unwrap_or(&no_texts));
            for known in best_first(moves, &parent) {
                let child = parent.after(known.point.into());
                let key = child.key()?;
                let is_selected =
                    known.entry.as_ref().map_or(selection == Selection::All, |entry| selection.takes(entry));
                if is_selected && !links.has_other_parent(&self.table, &child, known.point) {
                    if own.is_some() {
                        self.label(parent_key.clone(), &parent.places_of(known.point), "", true)?;
                    }
                    if known.entry.is_some() {
                        self.set(key.clone(), None)?;
                        deleted += 1;
                        queue.push_back((key, Selection::All, true));
                    }
                } else if !is_selected
                    && deletion.is_recursive
                    && known.entry.is_some()
                    && visited.insert(key.clone())
                {
                    queue.push_back((key, selection, false));
                }
            }
        }
        Ok(deleted)
    }
}
