//! The stones of a game, as the pages draw them.

use serde::Serialize;

use super::json::color_name;
use fivefold_rules::{Game, Move, Outcome, Point};

#[derive(Serialize)]
pub struct Json {
    width: usize,
    height: usize,
    stones: Vec<Stone>,
    /// The winning row, or the foul that lost.
    row: Vec<String>,
}

#[derive(Serialize)]
struct Stone {
    point: String,
    color: &'static str,
    /// None if it was set up.
    number: Option<usize>,
}

impl Json {
    pub fn new(game: &Game) -> Self {
        let stones = game.stones().map(|(point, color)| Stone {
            point: point.to_string(),
            color: color_name(color),
            number: game.history().iter().position(|&turn| turn == Move::Place(point)).map(|at| at + 1),
        });
        let row = match game.outcome() {
            Some(Outcome::Row(_, row)) => row.iter().map(Point::to_string).collect(),
            Some(Outcome::Foul(point, _)) => vec![point.to_string()],
            _ => Vec::new(),
        };
        Self { width: game.size().width(), height: game.size().height(), stones: stones.collect(), row }
    }
}
