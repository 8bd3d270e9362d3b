//! What the network sees. The trainer reads positions through the same functions.

use super::{CONTEXT, INPUT_ONE};
use crate::eval::VALUE_UNIT;
use crate::eval::patterns::threat_kinds;
use crate::threat::{Cell, Direction, LineWords, Position, RayNumbers, RuleKind, Threat, ray_count};
use fivefold_rules::{Color, Size};

/// How far along a line the network sees.
pub const REACH: usize = 4;
pub const RAYS: usize = ray_count(REACH);
/// Above every [`Line::classes`].
pub const CLASS_PAIRS: usize = 256;

/// The cells on either side of an empty one along a line: two rays, numbered as by [`RayNumbers`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Shape(u16);

impl Shape {
    pub const COUNT: usize = RAYS * RAYS;
    /// A power of two above every index; a table of this length needs no bounds check.
    pub const LIMIT: usize = Self::COUNT.next_power_of_two();
    /// A shape and its mirror image share a row of the codebook.
    pub const ROWS: usize = RAYS * (RAYS + 1) / 2;

    /// From a window with the cell `REACH` steps back in its lowest bits.
    #[inline(always)]
    pub fn of_window(window: u64) -> Self {
        static NUMBERS: RayNumbers = RayNumbers::new(REACH);
        Self(NUMBERS.pair(window, REACH) as u16)
    }

    #[inline(always)]
    pub fn around(words: &LineWords, cell: Cell) -> [Self; 4] {
        Direction::ALL.map(|direction| Self::of_window(words.window(cell, direction, REACH)))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u16).map(Self)
    }

    #[inline(always)]
    pub const fn index(self) -> usize {
        self.0 as usize % Self::LIMIT
    }

    #[inline(always)]
    pub const fn rays(self) -> [usize; 2] {
        [self.index() / RAYS, self.index() % RAYS]
    }

    /// The codebook's row for the shape as Black sees it, and as White does. Row 0 is for no stones.
    #[inline(always)]
    pub fn rows(self) -> [u16; 2] {
        static ROWS: [[u16; 2]; Shape::LIMIT] = {
            let mut rows = [[0; 2]; Shape::LIMIT];
            let mut index = 0;
            while index < Shape::COUNT {
                let [a, b] = Shape(index as u16).rays();
                let swapped_a = swap_colors(a);
                let swapped_b = swap_colors(b);
                if a != swapped_a || b != swapped_b {
                    rows[index] = [unordered_pair(a, b), unordered_pair(swapped_a, swapped_b)];
                }
                index += 1;
            }
            rows
        };
        ROWS[self.index()]
    }
}

const fn unordered_pair(a: usize, b: usize) -> u16 {
    (if a < b { b * (b + 1) / 2 + a } else { a * (a + 1) / 2 + b }) as u16
}

const fn swap_colors(ray: usize) -> usize {
    if ray == 0 { 0 } else { swap_colors((ray - 1) / 3) * 3 + [0, 2, 1][(ray - 1) % 3] + 1 }
}

/// One line through a move, as the mixing sees it.
#[derive(Clone, Copy)]
pub struct Line {
    shape: Shape,
    classes: u8,
}

impl Line {
    /// In the order of [`Direction::ALL`].
    #[inline(always)]
    pub fn around<R: RuleKind>(position: &Position<R>, cell: Cell) -> [Self; 4] {
        let own = position.classes(cell, position.side());
        let other = position.classes(cell, !position.side());
        let shapes = Shape::around(position.words(), cell);
        Direction::ALL.map(|direction| Self {
            shape: shapes[direction as usize],
            classes: own.bits(direction) << 4 | other.bits(direction),
        })
    }

    /// The rays before and after the move, with the mover's stones as Black's.
    #[inline(always)]
    pub fn rays(self, mover: Color) -> [usize; 2] {
        static FOR_MOVER: [[u8; 128]; 2] = {
            let mut rays = [[0; 128]; 2];
            let mut ray = 0;
            while ray < RAYS {
                rays[0][ray] = ray as u8;
                rays[1][ray] = swap_colors(ray) as u8;
                ray += 1;
            }
            rays
        };
        self.shape.rays().map(|ray| usize::from(FOR_MOVER[mover.index()][ray % 128]))
    }

    /// The mover's line class and the opponent's. Unlike the rays, they know the rule and the fifth cell.
    #[inline(always)]
    pub fn classes(self) -> usize {
        self.classes.into()
    }
}

/// Whether the cell at `place` on the ray, 0 being the nearest, is empty.
pub const fn is_empty_on_ray(ray: usize, place: usize) -> bool {
    ray != 0 && if place == 0 { ray % 3 == 1 } else { is_empty_on_ray((ray - 1) / 3, place - 1) }
}

/// The cell at `place` on the ray before `cell` if `side` is 0, and on the one after it if 1.
#[inline(always)]
pub fn neighbour(cell: Cell, direction: Direction, side: usize, place: usize) -> Cell {
    cell.step(direction, (2 * side as isize - 1) * (place as isize + 1))
}

const TILE_SIDE: usize = 5;
pub const MAX_TILES: usize = Size::MAX_SIDE.div_ceil(TILE_SIDE).pow(2);
/// A table of this length needs no bounds check.
pub const TILE_LIMIT: usize = MAX_TILES.next_power_of_two();

/// Squares of five cells a side, centred on the board.
pub struct Tiling {
    pub count: usize,
    tiles: [u8; Cell::COUNT],
}

impl Tiling {
    pub fn new(size: Size) -> Self {
        let [columns, rows] = [size.width(), size.height()].map(|side| side.div_ceil(TILE_SIDE));
        let band = |at: u8, side: usize| {
            (usize::from(at) + (side.next_multiple_of(TILE_SIDE) - side) / 2) / TILE_SIDE
        };
        let mut tiles = [0; Cell::COUNT];
        for point in size.points() {
            tiles[Cell::from(point).index()] =
                (band(point.y, size.height()) * columns + band(point.x, size.width())) as u8;
        }
        Self { count: columns * rows, tiles }
    }

    #[inline(always)]
    pub fn tile(&self, cell: Cell) -> usize {
        usize::from(self.tiles[cell.index()])
    }
}

/// Where the pattern weights' value stands in the context.
pub const PATTERN_VALUE: usize = 0;

/// The pattern weights' value, the kinds of threat on the board, who has fouls, and how late the game is.
#[inline]
pub fn context<R: RuleKind>(position: &Position<R>, pattern_value: i32) -> [i16; CONTEXT] {
    let kinds = threat_kinds(position);
    let one = INPUT_ONE as i16;
    let mut context = [0; CONTEXT];
    context[PATTERN_VALUE] = (pattern_value * INPUT_ONE / VALUE_UNIT / 2) as i16;
    for (bit, input) in context[1..11].iter_mut().enumerate() {
        *input = one * (kinds >> bit & 1) as i16;
    }
    context[11] = one * i16::from(R::has_fouls(position.side()));
    context[12] = one * i16::from(R::has_fouls(!position.side()));
    let is_foul_about = R::RENJU && position.has(Color::Black, Threat::Foul);
    context[13 + position.side().index()] = one * i16::from(is_foul_about);
    // Only a board that is filling up matters, so that large boards look like any other.
    context[15] = 4 * 200usize.saturating_sub(position.empty_count()) as i16;
    context
}
