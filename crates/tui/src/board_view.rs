//! The board on the screen: where each intersection lies, and how it looks.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color as TermColor, Modifier, Style};

use super::session::Session;
use fivefold_engine::point_weights;
use fivefold_report::diagram;
use fivefold_rules::{Color, Game, Outcome, Point, Size};

const WOOD: TermColor = TermColor::Indexed(179);
const GRID: TermColor = TermColor::Indexed(94);
const BLACK: TermColor = TermColor::Indexed(16);
const WHITE: TermColor = TermColor::Indexed(231);
const RED: TermColor = TermColor::Indexed(160);
const GREEN: TermColor = TermColor::Indexed(71);
const BLUE: TermColor = TermColor::Indexed(74);
const AMBER: TermColor = TermColor::Indexed(130);
/// For the row numbers.
const LEFT_MARGIN: u16 = 4;

#[derive(Clone, Copy)]
pub struct BoardView {
    size: Size,
    /// Rows of the screen to a cell; it has twice as many columns, which makes it square.
    scale: u16,
}

impl BoardView {
    pub fn new(size: Size, scale: u16) -> Self {
        Self { size, scale }
    }

    /// From the screen's top left corner, with a row of letters below the grid.
    pub fn area(self) -> Rect {
        let corner = self.position(Point::new(self.size.width() as u8 - 1, 0));
        Rect::new(0, 0, corner.x + 3, corner.y + 2)
    }

    pub fn position(self, point: Point) -> Position {
        let rows_above = self.size.height() as u16 - 1 - u16::from(point.y);
        Position::new(LEFT_MARGIN + 2 * self.scale * u16::from(point.x), self.scale * rows_above)
    }

    /// The nearest intersection, if the click is within half a cell of the grid.
    pub fn point_at(self, click: Position) -> Option<Point> {
        let offsets =
            |point| (self.position(point).x.abs_diff(click.x), 2 * self.position(point).y.abs_diff(click.y));
        let near = self.size.points().filter(|&point| offsets(point).0.max(offsets(point).1) <= self.scale);
        near.min_by_key(|&point| offsets(point).0 + offsets(point).1)
    }

    pub fn draw(self, buffer: &mut Buffer, session: &Session, cursor: Point, has_color: bool) {
        let paint = |style: Style| if has_color { style } else { Style::new() };
        buffer.set_style(self.area(), paint(Style::new().bg(WOOD).fg(GRID)));
        self.draw_grid(buffer);
        let game = session.game();
        let weights = if session.shows.weights { point_weights(game) } else { Vec::new() };
        let mut put = |point, symbol: char, style| {
            buffer[self.position(point)].set_char(symbol).set_style(paint(style));
        };
        for weighed in weights.iter().filter(|weighed| weighed.heat > 0) {
            put(
                weighed.point,
                char::from(b'0' + weighed.heat),
                Style::new().fg(BLACK).bg(TermColor::Indexed(diagram::heat_color(weighed.heat))),
            );
        }
        for point in game.forbidden_points() {
            put(point, '×', Style::new().fg(RED));
        }
        for &offer in session.offers() {
            put(offer, '?', Style::new().fg(BLACK).add_modifier(Modifier::BOLD));
        }
        for (point, color) in game.stones() {
            put(
                point,
                if has_color { '●' } else { diagram::stone(color) },
                Style::new().fg(if color == Color::Black { BLACK } else { WHITE }),
            );
        }
        // Each mark has a pair of brackets too, so that it shows without colour.
        let mut mark = |point, brackets: [char; 2], color| {
            let at = self.position(point);
            buffer[at].set_style(if has_color {
                Style::new().bg(color)
            } else {
                Style::new().add_modifier(Modifier::BOLD)
            });
            for (x, bracket) in [at.x - 1, at.x + 1].into_iter().zip(brackets) {
                buffer[(x, at.y)].set_char(bracket).set_style(paint(Style::new().fg(BLACK)));
            }
        };
        game.moves().last().into_iter().for_each(|&last| mark(last, ['(', ')'], AMBER));
        if let Some(Outcome::Row(_, row)) = game.outcome() {
            row.iter().for_each(|&point| mark(point, ['*', '*'], RED));
        }
        if session.result().is_none() && !session.is_engines_turn() && game.moves().last() != Some(&cursor) {
            mark(cursor, ['[', ']'], BLUE);
        }
        session.hint.into_iter().for_each(|hint| mark(hint, ['>', '<'], GREEN));
        if session.shows.numbers {
            self.draw_numbers(buffer, session.game(), has_color);
        }
    }

    /// Each played stone becomes its number. A small board has room for the last two digits.
    fn draw_numbers(self, buffer: &mut Buffer, game: &Game, has_color: bool) {
        for (turn, number) in game.history().iter().zip(1..) {
            let Some(point) = turn.point() else { continue };
            let style = match (has_color, game.stone(point) == Some(Color::Black)) {
                (true, true) => Style::new().fg(WHITE).bg(BLACK),
                (true, false) => Style::new().fg(BLACK).bg(WHITE),
                (false, true) => Style::new().add_modifier(Modifier::REVERSED),
                (false, false) => Style::new(),
            };
            let text = match self.scale {
                1 if number < 100 => format!("{number:2}"),
                1 => format!("{:02}", number % 100),
                _ => format!("{number:^3}"),
            };
            let at = self.position(point);
            buffer.set_string(at.x - 1, at.y, text, style);
        }
    }

    fn draw_grid(self, buffer: &mut Buffer) {
        let corner = self.position(Point::new(self.size.width() as u8 - 1, 0));
        let band = |at: u16, first: u16, last: u16| usize::from(at != first) + usize::from(at == last);
        for (x, y) in (0..=corner.y).flat_map(|y| (LEFT_MARGIN..=corner.x).map(move |x| (x, y))) {
            let symbol =
                match ((x - LEFT_MARGIN).is_multiple_of(2 * self.scale), y.is_multiple_of(self.scale)) {
                    (true, true) => [['┌', '┬', '┐'], ['├', '┼', '┤'], ['└', '┴', '┘']][band(y, 0, corner.y)]
                        [band(x, LEFT_MARGIN, corner.x)],
                    (true, false) => '│',
                    (false, true) => '─',
                    (false, false) => ' ',
                };
            buffer[(x, y)].set_char(symbol);
        }
        for x in 0..self.size.width() as u8 {
            buffer[(self.position(Point::new(x, 0)).x, corner.y + 1)].set_char(char::from(b'a' + x));
        }
        for y in 0..self.size.height() as u8 {
            buffer.set_string(0, self.position(Point::new(0, y)).y, format!("{:2}", y + 1), Style::new());
        }
    }
}
