//! The board as the protocol knows it: whose stones they are, but not their colours.

use crate::game::{Board, Color, Game, Point, Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stones {
    size: Size,
    stones: Vec<(Point, Owner)>,
}

impl Stones {
    pub fn new(size: Size) -> Self {
        Self { size, stones: Vec::new() }
    }

    pub fn cleared(&self) -> Self {
        Self::new(self.size)
    }

    pub fn is_empty(&self) -> bool {
        self.stones.is_empty()
    }

    pub fn add(&mut self, point: Point, owner: Owner) -> Result<(), String> {
        if self.find(point)?.is_some() {
            return Err(format!("{} is occupied", pair(point)));
        }
        self.stones.push((point, owner));
        Ok(())
    }

    pub fn remove(&mut self, point: Point) -> Result<(), String> {
        let at = self.find(point)?.ok_or_else(|| format!("there is no stone on {}", pair(point)))?;
        self.stones.remove(at);
        Ok(())
    }

    fn find(&self, point: Point) -> Result<Option<usize>, String> {
        if self.size.contains(point) {
            Ok(self.stones.iter().position(|stone| stone.0 == point))
        } else {
            Err(format!("{} is off the {} board", pair(point), self.size))
        }
    }

    /// The position with `mover` to play, who is White if it has fewer stones and Black otherwise.
    pub fn game(&self, rule: Rule, mover: Owner) -> Game {
        let own = self.stones.iter().filter(|stone| stone.1 == mover).count();
        let color = if 2 * own < self.stones.len() { Color::White } else { Color::Black };
        let mut board = Board::new(self.size);
        for &(point, owner) in &self.stones {
            board.set(point, Some(if owner == mover { color } else { !color }));
        }
        Game::from_board(rule, board, color)
    }
}

/// A point as the protocol writes it.
pub fn pair(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}
