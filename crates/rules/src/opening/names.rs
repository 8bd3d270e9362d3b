//! The 26 openings.

use std::fmt;

use super::mirror::{Offset, images};
use crate::{Game, Move, Point};

/// Move 2 of the direct and of the indirect openings, from the centre.
const SECOND_MOVES: [Offset; 2] = [(0, 1), (1, 1)];

/// Move 3 from the centre, and the name: the direct openings, then the indirect ones.
const THIRD_MOVES: [[(Offset, &str); 13]; 2] = [
    [
        ((0, 2), "Kansei"),
        ((1, 2), "Keigetsu"),
        ((2, 2), "Sosei"),
        ((1, 1), "Kagetsu"),
        ((2, 1), "Zangetsu"),
        ((1, 0), "Ugetsu"),
        ((2, 0), "Kinsei"),
        ((0, -1), "Shogetsu"),
        ((1, -1), "Kyugetsu"),
        ((2, -1), "Shingetsu"),
        ((0, -2), "Zuisei"),
        ((1, -2), "Sangetsu"),
        ((2, -2), "Yusei"),
    ],
    [
        ((2, 2), "Chosei"),
        ((2, 1), "Kyogetsu"),
        ((2, 0), "Kosei"),
        ((2, -1), "Suigetsu"),
        ((2, -2), "Ryusei"),
        ((1, 0), "Ungetsu"),
        ((1, -1), "Hogetsu"),
        ((1, -2), "Rangetsu"),
        ((0, -1), "Gingetsu"),
        ((0, -2), "Myojo"),
        ((-1, -1), "Shagetsu"),
        ((-1, -2), "Meigetsu"),
        ((-2, -2), "Suisei"),
    ],
];

/// One of renju's 26 openings. As text it is `D1` to `D13`, or `I1` to `I13`.
///
/// ```
/// use fivefold::opening::OpeningName;
/// use fivefold::{Game, Rule, Size, parse_moves};
///
/// let game = Game::from_moves(Rule::Renju, Size::default(), &parse_moves("h8 g8 g7 j10")?)?;
/// let opening = OpeningName::of(&game).expect("a central start");
/// assert_eq!((opening.to_string().as_str(), opening.japanese()), ("D4", "Kagetsu"));
/// # Ok::<(), fivefold::GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpeningName {
    family: usize,
    index: usize,
}

impl OpeningName {
    /// The opening that the first three moves of `game` make, in any orientation.
    pub fn of(game: &Game) -> Option<Self> {
        let [Move::Place(first), Move::Place(second), Move::Place(third), ..] = *game.history() else {
            return None;
        };
        let is_composed = game.stones().count() > game.moves().len();
        if first != game.size().centre() || is_composed {
            return None;
        }
        let from_centre = |point: Point| {
            images((i32::from(point.x) - i32::from(first.x), i32::from(point.y) - i32::from(first.y)))
        };
        from_centre(second).into_iter().zip(from_centre(third)).find_map(|(second, third)| {
            let family = SECOND_MOVES.iter().position(|&offset| offset == second)?;
            let index = THIRD_MOVES[family].iter().position(|row| row.0 == third)?;
            Some(Self { family, index })
        })
    }

    /// The traditional name, in Latin letters.
    pub fn japanese(self) -> &'static str {
        THIRD_MOVES[self.family][self.index].1
    }
}

impl fmt::Display for OpeningName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}{}", ['D', 'I'][self.family], self.index + 1))
    }
}
