use std::fmt;

use super::{Color, Foul, Point, format_moves};

/// How a game ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// That side made the winning row, listed from end to end.
    Row(Color, Vec<Point>),
    /// Black played a forbidden point in renju.
    Foul(Point, Foul),
    /// No empty point is left.
    FullBoard,
    /// Both sides passed, one after the other.
    BothPassed,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    pub fn winner(&self) -> Option<Color> {
        match self {
            Self::Row(winner, _) => Some(*winner),
            Self::Foul(..) => Some(Color::White),
            Self::FullBoard | Self::BothPassed => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Row(winner, row) => {
                let length = if row.len() == 5 { "five".to_owned() } else { row.len().to_string() };
                write!(f, "{winner} wins with {length} in a row, {}", format_moves(row, " "))
            }
            Self::Foul(point, foul) => write!(f, "White wins by Black's foul at {point}, {foul}"),
            Self::FullBoard => f.write_str("a draw, the board is full"),
            Self::BothPassed => f.write_str("a draw, both sides passed"),
        }
    }
}
