//! Rotations and reflections, and one key for all the positions that they turn into each other.

use super::{Color, Game, Point, Rule, Size};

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

/// A position apart from its orientation and the order of its moves; see [`Game::canonical_key`].
///
/// It is exact, not a hash: two keys are equal only if rule, board, stones and side to move agree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PositionKey {
    rule: Rule,
    to_move: Color,
    layout: Layout,
}

/// A board in one orientation. The least of the eight is the canonical one.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
struct Layout {
    width: usize,
    height: usize,
    black: Vec<Point>,
    white: Vec<Point>,
    dead: Vec<Point>,
}

impl Game {
    /// The same key for every rotation, reflection and transposition of this position.
    ///
    /// ```
    /// use fivefold::{Game, Rule, Size, parse_moves};
    ///
    /// let game = |moves| Game::from_moves(Rule::Renju, Size::default(), &parse_moves(moves)?);
    /// assert_eq!(game("h8 i9 j7")?.canonical_key(), game("f7 g9 h8")?.canonical_key());
    /// assert_ne!(game("h8 i9 j7")?.canonical_key(), game("h8 i9 j8")?.canonical_key());
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn canonical_key(&self) -> PositionKey {
        let layout = self.layout(self.canonical_symmetry());
        PositionKey { rule: self.rule(), to_move: self.to_move(), layout }
    }

    /// A symmetry that brings this position into the orientation which all with its key share.
    /// A table of moves by key stores them through it, and reads them back through its inverse.
    pub fn canonical_symmetry(&self) -> Symmetry {
        Symmetry::ALL.into_iter().min_by_key(|&symmetry| self.layout(symmetry)).unwrap_or_default()
    }

    /// The other points that are the same move as `point`, because the position is symmetric.
    ///
    /// ```
    /// use fivefold::{Game, Rule, Size, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Renju, Size::default(), &parse_moves("h8 h9")?)?;
    /// assert_eq!(game.mirrors("i9".parse()?), parse_moves("g9")?);
    /// assert_eq!(game.mirrors("h7".parse()?), []);
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn mirrors(&self, point: Point) -> Vec<Point> {
        let own = self.layout(Symmetry::Identity);
        let symmetries = Symmetry::ALL.into_iter().filter(|&symmetry| self.layout(symmetry) == own);
        let mut mirrors: Vec<_> =
            symmetries.filter_map(|symmetry| symmetry.apply(point, self.size())).collect();
        mirrors.retain(|&mirror| mirror != point);
        mirrors.sort_unstable();
        mirrors.dedup();
        mirrors
    }

    fn layout(&self, symmetry: Symmetry) -> Layout {
        let sorted_images = |mut points: Vec<Point>| {
            points.iter_mut().for_each(|point| *point = symmetry.image(*point, self.size()));
            points.sort_unstable();
            points
        };
        let stones_of = |color| self.stones().filter(|stone| stone.1 == color).map(|stone| stone.0).collect();
        let size = symmetry.apply_to_size(self.size());
        Layout {
            width: size.width(),
            height: size.height(),
            black: sorted_images(stones_of(Color::Black)),
            white: sorted_images(stones_of(Color::White)),
            dead: sorted_images(self.board().dead_points().to_vec()),
        }
    }
}
