use std::fmt;
use std::str::FromStr;

use super::GameError;

/// An intersection, counted from 0. As text it is `h8`: the letter is `x` and the number is `y + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Point {
    /// The column.
    pub x: u8,
    /// The row.
    pub y: u8,
}

impl Point {
    /// The point in column `x` and row `y`.
    pub const fn new(x: u8, y: u8) -> Self {
        Self { x, y }
    }

    /// The point `count` steps away, unless a coordinate leaves the range of `u8`.
    pub fn step(self, (dx, dy): (i32, i32), count: i32) -> Option<Self> {
        let x = u8::try_from(i32::from(self.x) + dx * count).ok()?;
        let y = u8::try_from(i32::from(self.y) + dy * count).ok()?;
        Some(Self { x, y })
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (b'a'..=b'z').nth(usize::from(self.x)) {
            Some(letter) => f.pad(&format!("{}{}", char::from(letter), u32::from(self.y) + 1)),
            None => f.pad(&format!("({},{})", self.x, self.y)),
        }
    }
}

impl FromStr for Point {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let parse = || {
            let (letter, digits) = text.as_bytes().split_first()?;
            if !letter.is_ascii_alphabetic() || !digits.iter().all(u8::is_ascii_digit) {
                return None;
            }
            let row: u8 = text[1..].parse().ok()?;
            Some(Self::new(letter.to_ascii_lowercase() - b'a', row.checked_sub(1)?))
        };
        parse().ok_or_else(|| GameError::NotAPoint(text.chars().take(20).collect()))
    }
}

/// The dimensions of a board, each from 5 to 22. The default is 15x15.
///
/// ```
/// use fivefold::Size;
///
/// assert_eq!("22x9".parse(), Size::new(22, 9));
/// assert_eq!("19".parse::<Size>()?.to_string(), "19x19");
/// # Ok::<(), fivefold::GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    width: u8,
    height: u8,
}

impl Size {
    /// The shortest side.
    pub const MIN_SIDE: usize = 5;
    /// The longest side.
    pub const MAX_SIDE: usize = 22;
    /// The most points.
    pub const MAX_AREA: usize = Self::MAX_SIDE * Self::MAX_SIDE;

    /// A board of `width` columns and `height` rows.
    ///
    /// # Errors
    /// If a side is out of range.
    pub fn new(width: usize, height: usize) -> Result<Self, GameError> {
        let sides = Self::MIN_SIDE..=Self::MAX_SIDE;
        if sides.contains(&width) && sides.contains(&height) {
            Ok(Self { width: width as u8, height: height as u8 })
        } else {
            Err(GameError::BadSize { width, height })
        }
    }

    /// The number of columns.
    pub const fn width(self) -> usize {
        self.width as usize
    }

    /// The number of rows.
    pub const fn height(self) -> usize {
        self.height as usize
    }

    /// Whether `point` lies on the board.
    pub const fn contains(self, point: Point) -> bool {
        point.x < self.width && point.y < self.height
    }

    pub(super) const fn transposed(self) -> Self {
        Self { width: self.height, height: self.width }
    }

    /// The number of points.
    pub const fn area(self) -> usize {
        self.width() * self.height()
    }

    /// The middle point; on a side of even length, the later of the two.
    pub const fn centre(self) -> Point {
        Point::new(self.width / 2, self.height / 2)
    }

    /// Every point, row by row from `a1`.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Point::new(x, y)))
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { width: 15, height: 15 }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}x{}", self.width, self.height))
    }
}

impl FromStr for Size {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
        match (width.parse(), height.parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(GameError::NotASize(text.chars().take(20).collect())),
        }
    }
}
