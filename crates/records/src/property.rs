//! Whatever its format, a record keeps what it knows under SGF's names and with SGF's points.

use super::error::excerpt;
use super::{Result, malformed};
use fivefold_rules::{Color, Point};

pub const COMMENT: &str = "C";
/// A value is a point, a colon and the text.
pub const LABEL: &str = "LB";
pub const NODE_NAME: &str = "N";
pub const HOTSPOT: &str = "HO";
pub const TO_MOVE: &str = "PL";
pub const RULE: &str = "RU";
pub const GAME_NAME: &str = "GN";
pub const RESULT: &str = "RE";
/// Each with the stone that it leaves on a point.
pub const SETUP: [(&str, Option<Color>); 3] =
    [("AB", Some(Color::Black)), ("AW", Some(Color::White)), ("AE", None)];

// SGF has no names for the rest.

/// Milliseconds spent on a move.
pub const MOVE_TIME: &str = "MT";
pub const TIME_OF_DAY: &str = "TD";
/// The fifth moves that were offered, as the source spells them.
pub const OFFERS: &str = "FO";
/// The swaps of the opening, as the source spells them.
pub const SWAPS: &str = "SW";
/// What only a `.lib` file has a use for; see the `renlib` module.
pub const RENLIB_FLAG: &str = "RL";
pub const RENLIB_ENCODING: &str = "LE";

/// As many columns and rows as there are letters.
pub const MAX_SIDE: u8 = 26;

pub fn color_letter(color: Color) -> &'static str {
    ["B", "W"][color.index()]
}

pub fn parse_point(text: &str) -> Result<Point> {
    match *text.as_bytes() {
        [x, y] if x.is_ascii_alphabetic() && y.is_ascii_alphabetic() => {
            Ok(Point::new(x.to_ascii_lowercase() - b'a', y.to_ascii_lowercase() - b'a'))
        }
        _ => Err(malformed!("{} is not two letters", excerpt(text))),
    }
}

/// The point must lie within [`MAX_SIDE`].
pub fn point_letters(point: Point) -> [char; 2] {
    [point.x, point.y].map(|coordinate| char::from(b'a' + coordinate))
}

pub fn parse_label(value: &str) -> Option<(Point, &str)> {
    let (point, text) = value.split_once(':')?;
    Some((parse_point(point.trim()).ok()?, text))
}

pub fn label_value(point: Point, text: &str) -> String {
    let mut value = String::with_capacity(3 + text.len());
    value.extend(point_letters(point));
    value.extend([":", text]);
    value
}
