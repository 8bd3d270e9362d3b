//! What a stone makes along all four lines together.

use super::LineClass;
use super::cell::Direction;
use fivefold_rules::Color;

/// The four line classes of one cell for one colour, four bits each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Classes(pub u16);

impl Classes {
    /// One colour's classes from a byte for each line, with Black's in its low four bits.
    #[inline(always)]
    pub(super) fn from_pairs(pairs: u32, color: Color) -> Self {
        // The multiplication gathers the four classes in the high half.
        let own = pairs & 0x0F0F_0F0F << (4 * color.index());
        Self((own.wrapping_mul(0x1_0010 >> (4 * color.index())) >> 16) as u16)
    }

    /// The lines lie as [`Classes::from_pairs`] leaves them.
    #[inline(always)]
    fn shift(direction: Direction) -> usize {
        [0, 8, 4, 12][direction as usize]
    }

    #[inline]
    pub fn get(self, direction: Direction) -> LineClass {
        LineClass::from_bits(u32::from(self.0) >> Self::shift(direction))
    }

    /// The number of one line's class.
    #[inline]
    pub fn bits(self, direction: Direction) -> u8 {
        (self.0 >> Self::shift(direction)) as u8 & 15
    }

    #[inline]
    pub fn with(self, direction: Direction, class: LineClass) -> Self {
        let shift = Self::shift(direction);
        Self(self.0 & !(15 << shift) | (class as u16) << shift)
    }

    #[inline]
    pub fn directions(self, test: impl Fn(LineClass) -> bool) -> impl Iterator<Item = Direction> {
        Direction::ALL.into_iter().filter(move |&direction| test(self.get(direction)))
    }

    #[inline]
    pub fn best(self) -> LineClass {
        let [a, b, c, d] = Direction::ALL.map(|direction| self.bits(direction));
        LineClass::from_bits(a.max(b).max(c.max(d)).into())
    }

    #[inline]
    pub fn second_best(self) -> LineClass {
        let [a, b, c, d] = Direction::ALL.map(|direction| self.bits(direction));
        LineClass::from_bits(a.max(b).min(c.max(d)).max(a.min(b)).max(c.min(d)).into())
    }

    /// In renju such a cell is forbidden to Black unless a three proves false.
    #[inline]
    pub fn has_two_open_threes(self) -> bool {
        self.directions(LineClass::is_open_three).count() > 1
    }
}

/// The strongest thing that a stone on a cell would make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Threat {
    None,
    /// Certainly forbidden. Cells with two open threes are only suspect, and keep their rank.
    Foul,
    OpenThree,
    DoubleThree,
    Four,
    /// A four that also builds on another line.
    BuildingFour,
    FourThree,
    /// An open four or a double four.
    WinningFour,
    Five,
}

impl Threat {
    pub const ALL: [Self; 9] = {
        use Threat::{BuildingFour, DoubleThree, Five, Foul, Four, FourThree, OpenThree, WinningFour};
        [Self::None, Foul, OpenThree, DoubleThree, Four, BuildingFour, FourThree, WinningFour, Five]
    };
    /// A power of two above every threat; a table of this length needs no bounds check.
    pub const LIMIT: usize = 16;
    /// Strongest first.
    pub const FOURS: [Self; 4] = [Self::WinningFour, Self::FourThree, Self::BuildingFour, Self::Four];

    /// What players call it; `None` if it is nothing to them.
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::None | Self::Foul => None,
            Self::OpenThree => Some("open three"),
            Self::DoubleThree => Some("double three"),
            Self::Four | Self::BuildingFour => Some("four"),
            Self::FourThree => Some("four-three"),
            Self::WinningFour => Some("open or double four"),
            Self::Five => Some("five"),
        }
    }

    fn of(classes: [LineClass; 4], has_fouls: bool) -> Self {
        let count = |test: fn(LineClass) -> bool| classes.into_iter().filter(|&class| test(class)).count();
        let fours = count(LineClass::is_four);
        let threes = count(LineClass::is_open_three);
        if classes.contains(&LineClass::Five) {
            Self::Five
        } else if classes.contains(&LineClass::Foul) || (has_fouls && fours > 1) {
            Self::Foul
        } else if classes.contains(&LineClass::OpenFour) {
            Self::WinningFour
        } else {
            match (fours, threes) {
                (2.., _) => Self::WinningFour,
                (1, 1..) => Self::FourThree,
                (1, 0) if count(|class| class >= LineClass::OpenTwo) > 1 => Self::BuildingFour,
                (1, 0) => Self::Four,
                (0, 2..) => Self::DoubleThree,
                (0, 1) => Self::OpenThree,
                (0, 0) => Self::None,
            }
        }
    }
}

/// A cell's four classes without their order, and the threat that they amount to. Zero for a stone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Zeroable)]
pub struct Code(pub(super) u16);

impl Code {
    /// The ways to choose four of the 14 classes, with repeats.
    pub const COUNT: usize = 2380;
    /// A power of two above every index; a table of this length needs no bounds check.
    pub const LIMIT: usize = 1 << 12;
    pub(super) const THREAT_BITS: u16 = 0xF000;

    pub(super) fn new(index: usize, classes: [LineClass; 4], has_fouls: bool) -> Self {
        Self((Threat::of(classes, has_fouls) as u16) << 12 | index as u16)
    }

    /// The place of its classes in [`Code::all_classes`].
    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0) % Self::LIMIT
    }

    #[inline]
    pub fn threat(self) -> Threat {
        Threat::ALL[self.threat_index().min(Threat::Five as usize)]
    }

    #[inline]
    pub(super) fn threat_index(self) -> usize {
        usize::from(self.0 >> 12)
    }

    /// Every choice of four classes, each strongest first.
    pub fn all_classes() -> impl Iterator<Item = [LineClass; 4]> {
        let up_to = |class: LineClass| LineClass::ALL.into_iter().take(class as usize + 1);
        up_to(LineClass::Foul).flat_map(move |a| {
            up_to(a).flat_map(move |b| up_to(b).flat_map(move |c| up_to(c).map(move |d| [a, b, c, d])))
        })
    }
}
