//! A board as text, with row 1 at the bottom.

use std::fmt::Write;

use fivefold_engine::{PointWeight, point_weights};
use fivefold_rules::{Color, Game, Outcome, Point, Size};

/// A grid with coordinates; `cell` gives two columns of text for each point.
fn grid(size: Size, cell: impl Fn(Point) -> String) -> String {
    let mut text = String::new();
    for y in (0..size.height() as u8).rev() {
        let row: String = (0..size.width() as u8).map(|x| cell(Point::new(x, y))).collect();
        let _ = writeln!(text, "{:2}{row}", y + 1);
    }
    let letters: String = ('a'..).take(size.width()).flat_map(|letter| [' ', letter]).collect();
    format!("{text}  {letters}\n")
}

pub fn stone(color: Color) -> char {
    ['X', 'O'][color.index()]
}

/// X is Black, O is White, `>` points at the last move and `*` marks a foul.
pub fn text(game: &Game) -> String {
    grid(game.size(), |point| {
        let pointer = if game.moves().last() == Some(&point) { '>' } else { ' ' };
        let is_foul = game.outcome().is_none() && game.foul(point).is_some();
        let empty = if is_foul { '*' } else { '.' };
        format!("{pointer}{}", game.stone(point).map_or(empty, stone))
    })
}

pub fn status(game: &Game) -> String {
    game.outcome().map_or_else(|| format!("{} to move", game.to_move()), Outcome::to_string)
}

/// Each empty point's weight, from 9 for the heaviest down to a dot.
pub fn heat_map(game: &Game, has_color: bool) -> String {
    let weights = point_weights(game);
    grid(game.size(), |point| match weights.iter().find(|weighed| weighed.point == point) {
        Some(PointWeight { heat: heat @ 1.., .. }) if has_color => {
            format!(" \x1b[30;48;5;{}m{heat}\x1b[0m", heat_color(*heat))
        }
        Some(PointWeight { heat: heat @ 1.., .. }) => format!(" {heat}"),
        Some(_) => " .".to_owned(),
        None => format!(" {}", game.stone(point).map_or('*', stone)),
    })
}

/// From pale yellow to red, among a terminal's 256 colours.
pub fn heat_color(heat: u8) -> u8 {
    [230, 230, 229, 228, 227, 226, 220, 214, 208, 196][usize::from(heat.min(9))]
}
