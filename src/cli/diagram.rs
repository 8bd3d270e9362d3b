//! A board as text or as SVG, with row 1 at the bottom.

use std::fmt::Write;

use crate::engine::{PointWeight, point_weights};
use crate::game::{Color, Game, Outcome, Point, Size};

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
        format!("{pointer}{}", game.stone(point).map_or(if is_foul { '*' } else { '.' }, stone))
    })
}

pub fn status(game: &Game) -> String {
    game.outcome().map_or_else(|| format!("{} to move", game.to_move()), Outcome::to_string)
}

/// One unit is one cell. A stone's group carries its move's number as `data-move`.
pub fn svg(game: &Game) -> String {
    let (width, height) = (game.size().width(), game.size().height());
    let (right, bottom) = (width + 1, height + 1);
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-0.3 0.3 {right}.1 {bottom}.1" font-family="sans-serif" font-size="0.42" text-anchor="middle">
<rect x="-1" y="0" width="30" height="30" fill="#deb570"/>
"##
    );
    for (x, letter) in (1..=width).zip('a'..) {
        let _ = writeln!(
            svg,
            r##"<path d="M{x} 1V{height}" stroke="#543" stroke-width="0.03"/><text x="{x}" y="{bottom}">{letter}</text>"##
        );
    }
    for y in 1..=height {
        let _ = writeln!(
            svg,
            r##"<path d="M1 {y}H{width}" stroke="#543" stroke-width="0.03"/><text x="0.15" y="{y}.15">{}</text>"##,
            bottom - y
        );
    }
    for (point, color) in game.board().stones() {
        let (x, y) = (point.x + 1, height - usize::from(point.y));
        let number = game
            .moves()
            .iter()
            .position(|&played| played == point)
            .map(|at| (at + 1).to_string())
            .unwrap_or_default();
        let [fill, ink] = if color == Color::Black { ["#111", "#fff"] } else { ["#fff", "#111"] };
        let _ = writeln!(
            svg,
            r##"<g data-move="{number}"><circle cx="{x}" cy="{y}" r="0.46" fill="{fill}" stroke="#111" stroke-width="0.03"/><text x="{x}" y="{y}.15" fill="{ink}">{number}</text></g>"##
        );
    }
    svg + "</svg>\n"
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
