//! One key for all the positions that rotations and reflections turn into each other.

use super::{Color, Game, Move, Point, Rule, Size, Symmetry};

/// A position apart from its orientation and the order of its moves; see [`Game::canonical_key`].
///
/// It is exact, not a hash: two keys are equal only if rule, board, stones and side to move agree.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PositionKey {
    rule: Rule,
    to_move: Color,
    size: Size,
    counts: [usize; 3],
    points: Vec<Point>,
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
        let all = self.upright_orientations();
        let size = all.symmetries[0].apply_to_size(all.size);
        PositionKey {
            rule: self.rule(),
            to_move: all.to_move,
            size,
            counts: all.counts,
            points: all.least_view().to_vec(),
        }
    }

    /// A symmetry that brings this position into the orientation which all with its key share.
    /// A table of moves by key stores them through it, and reads them back through its inverse.
    pub fn canonical_symmetry(&self) -> Symmetry {
        self.upright_orientations().ways_to_least().next().unwrap_or_default()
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
        let all = Orientations::of(self, Symmetry::keeping(self.size()));
        let symmetries = all.ways_to(&all.views[..all.counts.iter().sum()]);
        let mut mirrors: Vec<_> =
            symmetries.filter_map(|symmetry| symmetry.apply(point, self.size())).collect();
        mirrors.retain(|&mirror| mirror != point);
        mirrors.sort_unstable();
        mirrors.dedup();
        mirrors
    }

    /// Those in which the board is no wider than high.
    fn upright_orientations(&self) -> Orientations {
        const TURNING: [Symmetry; 4] =
            [Symmetry::Rotate90, Symmetry::Rotate270, Symmetry::FlipDiagonal, Symmetry::FlipAntiDiagonal];
        let size = self.size();
        Orientations::of(self, if size.width() > size.height() { &TURNING } else { Symmetry::keeping(size) })
    }
}

/// A position in each of its orientations. The least is the canonical one, both of a [`PositionKey`] and in a database.
#[derive(Clone, Debug)]
pub struct Orientations {
    size: Size,
    symmetries: &'static [Symmetry],
    to_move: Color,
    /// Of Black's stones, White's, and dead points.
    counts: [usize; 3],
    /// For one symmetry after another: those three groups, each sorted.
    views: Vec<Point>,
}

impl Orientations {
    /// Those that keep the board's shape. The stones must be on the board.
    pub fn new(size: Size, to_move: Color, stones: &[(Point, Color)]) -> Self {
        Self::under(Symmetry::keeping(size), size, to_move, stones, &[])
    }

    fn of(game: &Game, symmetries: &'static [Symmetry]) -> Self {
        let stones: Vec<_> = game.stones().collect();
        Self::under(symmetries, game.size(), game.to_move(), &stones, game.board().dead_points())
    }

    fn under(
        symmetries: &'static [Symmetry],
        size: Size,
        to_move: Color,
        stones: &[(Point, Color)],
        dead: &[Point],
    ) -> Self {
        let of =
            |color| stones.iter().filter(|stone| stone.1 == color).map(|stone| stone.0).collect::<Vec<_>>();
        let groups = [&of(Color::Black), &of(Color::White), dead];
        let mut views = Vec::with_capacity(symmetries.len() * (stones.len() + dead.len()));
        for (symmetry, group) in symmetries.iter().flat_map(|symmetry| groups.map(|group| (symmetry, group)))
        {
            let start = views.len();
            views.extend(group.iter().map(|&point| symmetry.image(point, size)));
            views[start..].sort_unstable_by_key(|&point| rank(point));
        }
        Self { size, symmetries, to_move, counts: groups.map(<[_]>::len), views }
    }

    /// Of the board as it was given.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Color {
        self.to_move
    }

    /// Each colour's stones as they were given, sorted.
    pub fn given(&self) -> [&[Point]; 2] {
        self.by_color(&self.views)
    }

    /// Each colour's stones in the canonical orientation, sorted.
    pub fn least(&self) -> [&[Point]; 2] {
        self.by_color(self.least_view())
    }

    /// The symmetries that lead to the canonical orientation: more than one if the position is symmetric.
    pub fn ways_to_least(&self) -> impl Iterator<Item = Symmetry> {
        self.ways_to(self.least_view())
    }

    /// With the other side to move, after a pass or a stone of `color`. A stone that is there is taken away.
    #[must_use]
    pub fn toggled(&self, turn: Move, color: Color) -> Self {
        let Move::Place(point) = turn else { return Self { to_move: !self.to_move, ..self.clone() } };
        let start = color.index() * self.counts[0];
        let own = start..start + self.counts[color.index()];
        let mut views = Vec::with_capacity(self.views.len() + self.symmetries.len());
        let mut counts = self.counts;
        for (symmetry, view) in self.each_view() {
            let stone = symmetry.image(point, self.size);
            let at = start + view[own.clone()].partition_point(|&other| rank(other) < rank(stone));
            let is_there = at < own.end && view[at] == stone;
            views.extend_from_slice(&view[..at]);
            views.extend((!is_there).then_some(stone));
            views.extend_from_slice(&view[at + usize::from(is_there)..]);
            counts[color.index()] = if is_there { own.len() - 1 } else { own.len() + 1 };
        }
        Self { to_move: !self.to_move, counts, views, ..*self }
    }

    fn by_color<'a>(&self, view: &'a [Point]) -> [&'a [Point]; 2] {
        view[..self.counts[0] + self.counts[1]].split_at(self.counts[0]).into()
    }

    fn each_view(&self) -> impl Iterator<Item = (Symmetry, &[Point])> {
        let count: usize = self.counts.iter().sum();
        (0..).zip(self.symmetries).map(move |(at, &symmetry)| (symmetry, &self.views[at * count..][..count]))
    }

    fn least_view(&self) -> &[Point] {
        self.each_view().map(|view| view.1).min().unwrap_or_default()
    }

    fn ways_to(&self, wanted: &[Point]) -> impl Iterator<Item = Symmetry> {
        self.each_view().filter(move |view| view.1 == wanted).map(|view| view.0)
    }
}

/// In the order of points, which one number compares sooner.
fn rank(point: Point) -> u16 {
    u16::from_be_bytes([point.x, point.y])
}
