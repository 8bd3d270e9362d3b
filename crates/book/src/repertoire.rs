//! A person's edits of single moves.

use super::error::Result;
use super::position::Position;
use super::{Book, Deletion, Entry, Selection};
use fivefold_rules::{Game, Move};

/// What a person says of a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    /// It must be played: `!`.
    Play,
    /// It must not: `x`.
    Avoid,
    /// It wins.
    Win,
    /// It loses.
    Loss,
    /// It draws.
    Draw,
}

impl Book {
    /// Adds each position of `game` that is missing and has a key, so that a line leads to its last.
    pub fn add_line(&mut self, game: &Game) -> Result<()> {
        let mut game = game.clone();
        self.edit(&game, |_| {})?;
        while game.undo_move().is_some() {
            if let Ok(key) = Position::of(&game)?.key() {
                self.update(key, |_| {})?;
            }
        }
        Ok(())
    }

    /// Marks the move that led to `game`, or takes its mark off. A score stays, unless it is a win or a loss
    /// that the new mark denies.
    pub fn set_mark(&mut self, game: &Game, mark: Option<Mark>) -> Result<()> {
        self.edit(game, |entry| {
            let (label, mover_wins) = match mark {
                Some(Mark::Play) => (b'!', entry.mover_wins()),
                Some(Mark::Avoid) => (b'x', entry.mover_wins()),
                Some(Mark::Win) => (b'w', Some(true)),
                Some(Mark::Loss) => (b'l', Some(false)),
                Some(Mark::Draw) => (b'd', None),
                None if matches!(entry.letter(), Some('w' | 'l')) => (Entry::default().label, None),
                None => (Entry::default().label, entry.mover_wins()),
            };
            if entry.mate_plies().is_some() && entry.mover_wins() != mover_wins {
                *entry = Entry { text: std::mem::take(&mut entry.text), ..Entry::default() };
            }
            entry.label = label;
        })
    }

    /// Deletes the move that led to `game` with all that follows it, except what another line still leads to.
    /// The position after the move goes even so, since a move is nothing but that entry. Returns how many went.
    pub fn delete_move(&mut self, game: &Game) -> Result<usize> {
        let mut before = game.clone();
        if let Some(Move::Place(point)) = before.undo_move()
            && self.entry(&before).is_some()
        {
            self.set_board_text(&before, point, "")?;
        }
        if self.entry(game).is_none() {
            return Ok(0);
        }
        let below = self.prune(game, Deletion { selection: Selection::All, is_recursive: false })?;
        Ok(below + usize::from(self.remove(game)?))
    }
}
