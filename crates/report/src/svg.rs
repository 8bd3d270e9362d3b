//! A board as SVG, with row 1 at the bottom. One unit is one cell.

use std::fmt::Write;

use fivefold_rules::{Color, Game, Move, Outcome, Point, Size};

/// With a red cross on each point forbidden to Black, and a red ring around a foul that was played.
/// A stone's group carries its move's number as `data-move`.
pub fn board_with_fouls(game: &Game) -> String {
    const STYLE: &str = r##"class="foul" fill="none" stroke="#d00" stroke-width="0.08""##;
    let mut marks = String::new();
    for point in game.forbidden_points() {
        let (x, y) = place(game, point);
        let _ = writeln!(marks, r#"<path {STYLE} d="M{x} {y}m-.2-.2l.4.4m0-.4l-.4.4"/>"#);
    }
    if let Some(&Outcome::Foul(point, _)) = game.outcome() {
        let (x, y) = place(game, point);
        let _ = writeln!(marks, r#"<circle {STYLE} cx="{x}" cy="{y}" r="0.46"/>"#);
    }
    draw(game, &marks)
}

/// With a red cross on the move that was played, and a green ring on the better one.
pub fn board_with_choice(game: &Game, played: Option<Point>, better: Option<Point>) -> String {
    const STYLE: &str = r#"fill="none" stroke-width="0.16""#;
    let cross = played
        .map(|point| place(game, point))
        .map(|(x, y)| format!(r##"<path {STYLE} stroke="#c00" d="M{x} {y}m-.3-.3l.6.6m0-.6l-.6.6"/>"##));
    let ring = better
        .map(|point| place(game, point))
        .map(|(x, y)| format!(r##"<circle {STYLE} stroke="#070" cx="{x}" cy="{y}" r="0.36"/>"##));
    draw(game, &cross.into_iter().chain(ring).collect::<String>())
}

fn draw(game: &Game, marks: &str) -> String {
    let mut svg = grid(game.size());
    for (point, color) in game.stones() {
        svg += &stone(game, point, color);
    }
    svg + marks + "</svg>\n"
}

fn place(game: &Game, point: Point) -> (usize, usize) {
    (usize::from(point.x) + 1, game.size().height() - usize::from(point.y))
}

/// The opening tag, the wood, the lines and their labels.
fn grid(size: Size) -> String {
    let width = size.width();
    let height = size.height();
    let right = width + 1;
    let bottom = height + 1;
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
        let row = bottom - y;
        let _ = writeln!(
            svg,
            r##"<path d="M1 {y}H{width}" stroke="#543" stroke-width="0.03"/><text x="0.15" y="{y}.15">{row}</text>"##
        );
    }
    svg
}

fn stone(game: &Game, point: Point, color: Color) -> String {
    let (x, y) = place(game, point);
    let turn = game.history().iter().position(|&played| played == Move::Place(point));
    let number = turn.map(|turn| (turn + 1).to_string()).unwrap_or_default();
    let [fill, ink] = if color == Color::Black { ["#111", "#fff"] } else { ["#fff", "#111"] };
    format!(
        r##"<g data-move="{number}"><circle cx="{x}" cy="{y}" r="0.46" fill="{fill}" stroke="#111" stroke-width="0.03"/><text x="{x}" y="{y}.15" fill="{ink}">{number}</text></g>
"##
    )
}
