//! Rotations and reflections.

use super::{Point, Size};

/// One of the eight ways to turn or mirror a board, as seen with row 1 at the bottom.
///
/// ```
/// use fivefold::{Point, Size, Symmetry};
///
/// let corner: Point = "a1".parse()?;
/// assert_eq!(Symmetry::Rotate90.apply(corner, Size::default()), Some("a15".parse()?));
/// # Ok::<(), fivefold::GameError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// Changes nothing.
    #[default]
    Identity,
    /// A quarter turn clockwise.
    Rotate90,
    /// A half turn.
    Rotate180,
    /// A quarter turn anticlockwise.
    Rotate270,
    /// Swaps left and right.
    FlipHorizontal,
    /// Swaps top and bottom.
    FlipVertical,
    /// Mirrors in the diagonal through `a1`.
    FlipDiagonal,
    /// Mirrors in the other diagonal.
    FlipAntiDiagonal,
}

impl Symmetry {
    /// All eight, the identity first.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::FlipHorizontal,
        Self::FlipVertical,
        Self::FlipDiagonal,
        Self::FlipAntiDiagonal,
    ];

    /// Where `point` of a board of `size` goes, or `None` if it is off that board.
    pub fn apply(self, point: Point, size: Size) -> Option<Point> {
        size.contains(point).then(|| self.image(point, size))
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        match self {
            Self::Rotate90 => Self::Rotate270,
            Self::Rotate270 => Self::Rotate90,
            _ => self,
        }
    }

    /// What becomes of a board of `size`: half of the symmetries exchange its width and height.
    pub const fn apply_to_size(self, size: Size) -> Size {
        match self {
            Self::Identity | Self::Rotate180 | Self::FlipHorizontal | Self::FlipVertical => size,
            _ => size.transposed(),
        }
    }

    /// Those that keep the shape of a board of `size`, the identity first.
    pub fn keeping(size: Size) -> &'static [Self] {
        const OF_A_RECTANGLE: [Symmetry; 4] =
            [Symmetry::Identity, Symmetry::Rotate180, Symmetry::FlipHorizontal, Symmetry::FlipVertical];
        if size.width() == size.height() { &Self::ALL } else { &OF_A_RECTANGLE }
    }

    /// `point` must be on the board.
    pub(super) fn image(self, point: Point, size: Size) -> Point {
        let Point { x, y } = point;
        let from_right = size.width() as u8 - 1 - x;
        let from_top = size.height() as u8 - 1 - y;
        match self {
            Self::Identity => Point::new(x, y),
            Self::Rotate90 => Point::new(y, from_right),
            Self::Rotate180 => Point::new(from_right, from_top),
            Self::Rotate270 => Point::new(from_top, x),
            Self::FlipHorizontal => Point::new(from_right, y),
            Self::FlipVertical => Point::new(x, from_top),
            Self::FlipDiagonal => Point::new(y, x),
            Self::FlipAntiDiagonal => Point::new(from_top, from_right),
        }
    }
}
