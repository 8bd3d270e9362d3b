//! The board as the protocol knows it: whose stones they are, but not their colours.

use super::settings::Settings;
use fivefold_rules::{Board, Color, Game, Outcome, Point, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
    /// A dead cell of a continuous game.
    Nobody,
}

impl Owner {
    pub fn other(self) -> Self {
        match self {
            Self::Engine => Self::Opponent,
            Self::Opponent => Self::Engine,
            Self::Nobody => Self::Nobody,
        }
    }
}

pub type StoneList = Vec<(Point, Owner)>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stones {
    size: Size,
    list: StoneList,
    /// Whose turn it would be if the players took turns.
    pub next: Owner,
    /// The position was only set up, so the next move, whoever makes it, is for the side to move.
    pub is_unassigned: bool,
}

impl Stones {
    pub fn new(size: Size) -> Self {
        Self { size, list: Vec::new(), next: Owner::Engine, is_unassigned: false }
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// A board of the same size with other stones. The engine is next unless it has more of them.
    pub fn replaced(&self, list: StoneList) -> Result<Self, String> {
        let mut stones = Self::new(self.size);
        list.into_iter().try_for_each(|(point, owner)| stones.add(point, owner))?;
        let is_ahead = stones.count(Owner::Engine) > stones.count(Owner::Opponent);
        Ok(Self { next: if is_ahead { Owner::Opponent } else { Owner::Engine }, ..stones })
    }

    pub fn is_empty(&self) -> bool {
        self.count(Owner::Engine) + self.count(Owner::Opponent) == 0
    }

    pub fn add(&mut self, point: Point, owner: Owner) -> Result<(), String> {
        if self.find(point)?.is_some() {
            return Err(format!("{} is occupied", pair(point)));
        }
        self.list.push((point, owner));
        self.next = owner.other();
        self.is_unassigned = false;
        Ok(())
    }

    pub fn remove(&mut self, point: Point) -> Result<(), String> {
        let at = self.find(point)?.ok_or_else(|| format!("there is no stone on {}", pair(point)))?;
        let (_, owner) = self.list.remove(at);
        self.next = if owner == Owner::Nobody { self.next } else { owner };
        Ok(())
    }

    /// Gives `owner` the side that is to move.
    pub fn hand_turn_to(&mut self, owner: Owner) {
        if self.next != owner {
            self.list.iter_mut().for_each(|stone| stone.1 = stone.1.other());
            self.next = owner;
        }
    }

    /// Turns winning rows into dead cells, and returns them.
    pub fn kill_winning_rows(&mut self, settings: &Settings) -> Vec<Outcome> {
        let mut rows = Vec::new();
        while let Some(outcome @ Outcome::Row(_, row)) = self.game(settings, self.next).outcome() {
            self.list
                .iter_mut()
                .filter(|stone| row.contains(&stone.0))
                .for_each(|stone| stone.1 = Owner::Nobody);
            rows.push(outcome.clone());
        }
        rows
    }

    /// The position with `mover` to play.
    pub fn game(&self, settings: &Settings, mover: Owner) -> Game {
        let color = self.color_of(settings, mover);
        let mut board = Board::new(self.size);
        for &(point, owner) in &self.list {
            match owner {
                Owner::Nobody => board.kill(point),
                _ => board.set(point, Some(if owner == mover { color } else { !color })),
            }
        }
        Game::from_board(settings.rule(), board, color)
    }

    /// White is the side with fewer stones. Once a row or a foul has died, only the number of moves tells.
    fn color_of(&self, settings: &Settings, mover: Owner) -> Color {
        let least_dead = if settings.rule().has_fouls(Color::Black) { 1 } else { 5 };
        let is_white = if settings.is_continuous() && self.count(Owner::Nobody) >= least_dead {
            self.list.len() % 2 == 1
        } else {
            self.count(mover) < self.count(mover.other())
        };
        if is_white { Color::White } else { Color::Black }
    }

    fn count(&self, owner: Owner) -> usize {
        self.list.iter().filter(|stone| stone.1 == owner).count()
    }

    fn find(&self, point: Point) -> Result<Option<usize>, String> {
        if self.size.contains(point) {
            Ok(self.list.iter().position(|stone| stone.0 == point))
        } else {
            Err(format!("{} is off the {} board", pair(point), self.size))
        }
    }
}

/// A point as the protocol writes it.
pub fn pair(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}

pub fn pairs(points: &[Point]) -> String {
    points.iter().copied().map(pair).collect::<Vec<_>>().join(" ")
}
