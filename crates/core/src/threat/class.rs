//! What a stone makes along one line, derived from the rule's definition of a win.

use fivefold_rules::{Color, Rule};

/// Each class is one stone short of a higher one. Only rows through the stone itself count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineClass {
    /// No five can ever pass through it.
    Dead,
    One,
    OpenOne,
    Two,
    /// One or two ways to make an open three.
    OpenTwo,
    /// Three ways.
    WideTwo,
    /// Four ways or more.
    FreeTwo,
    Three,
    /// One way to make an open four.
    OpenThree,
    /// Two ways or more.
    WideThree,
    /// Threatens five, but one stone stops it.
    Four,
    /// Threatens five, and no one stone stops it.
    OpenFour,
    Five,
    /// Black in renju: an overline, or two fours on this one line.
    Foul,
}

impl LineClass {
    pub const ALL: [Self; 14] = {
        use LineClass::{Dead, Five, Foul, Four, FreeTwo, One, OpenFour, OpenOne, OpenThree, OpenTwo};
        use LineClass::{Three, Two, WideThree, WideTwo};
        [
            Dead, One, OpenOne, Two, OpenTwo, WideTwo, FreeTwo, Three, OpenThree, WideThree, Four, OpenFour,
            Five, Foul,
        ]
    };

    #[inline]
    pub fn from_bits(bits: u32) -> Self {
        Self::ALL[(bits as usize & 15).min(Self::Foul as usize)]
    }

    pub fn is_open_two(self) -> bool {
        matches!(self, Self::OpenTwo | Self::WideTwo | Self::FreeTwo)
    }

    pub fn is_open_three(self) -> bool {
        matches!(self, Self::OpenThree | Self::WideThree)
    }

    pub fn is_four(self) -> bool {
        matches!(self, Self::Four | Self::OpenFour)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Slot {
    Empty,
    Own,
    Opponent,
    /// Differs from an opposing stone in caro, where the edge closes nothing.
    Wall,
}

/// The five cells on one side of a stone, nearest first.
pub type Ray = [Slot; 5];
type Window = [Ray; 2];

/// Nothing past the first obstacle matters, so a ray is its open cells and the kind of obstacle.
pub fn ray_id(ray: Ray) -> usize {
    let open = ray.iter().take_while(|slot| matches!(slot, Slot::Empty | Slot::Own));
    let (count, bits) =
        open.fold((0, 1), |(count, bits), &slot| (count + 1, bits * 2 + usize::from(slot == Slot::Own)));
    bits * 2 + usize::from(ray.get(count) == Some(&Slot::Opponent))
}

const RAY_IDS: usize = 128;

/// Classifies windows for one colour under one rule, remembering its answers.
pub struct Classifier {
    rule: Rule,
    color: Color,
    known: Vec<Option<LineClass>>,
}

impl Classifier {
    pub fn new(rule: Rule, color: Color) -> Self {
        Self { rule, color, known: vec![None; RAY_IDS * RAY_IDS] }
    }

    /// The class of a stone between two rays, whose ids the caller has at hand.
    #[inline]
    pub fn class(&mut self, rays: [&Ray; 2], ids: [usize; 2]) -> LineClass {
        let key = ids[0] * RAY_IDS + ids[1];
        self.known[key].unwrap_or_else(|| {
            let class = self.derive(&rays.map(|ray| *ray));
            self.known[key] = Some(class);
            class
        })
    }

    fn derive(&mut self, window: &Window) -> LineClass {
        if self.wins(window) {
            return LineClass::Five;
        }
        let has_fouls = self.rule.has_fouls(self.color);
        let length = run(window).0;
        if has_fouls && length > 5 {
            return LineClass::Foul;
        }
        if self.threatens_five(window) {
            let can_be_stopped =
                with_stone(window, Slot::Opponent).any(|blocked| !self.threatens_five(&blocked));
            return match (can_be_stopped, has_fouls && length != 4) {
                (true, _) => LineClass::Four,
                (false, true) => LineClass::Foul,
                (false, false) => LineClass::OpenFour,
            };
        }
        let next: Vec<_> = with_stone(window, Slot::Own)
            .map(|[left, right]| self.class([&left, &right], [ray_id(left), ray_id(right)]))
            .collect();
        one_short_of(&next)
    }

    fn wins(&self, window: &Window) -> bool {
        let (length, closed) = run(window);
        self.rule.row_wins(self.color, length, closed)
    }

    fn threatens_five(&self, window: &Window) -> bool {
        with_stone(window, Slot::Own).any(|next| self.wins(&next))
    }
}

/// The class of a window from the classes that one more stone can give it.
fn one_short_of(next: &[LineClass]) -> LineClass {
    let ways = |test: fn(LineClass) -> bool| next.iter().filter(|&&class| test(class)).count();
    match (ways(|class| class == LineClass::OpenFour), ways(LineClass::is_open_three)) {
        (1, _) => LineClass::OpenThree,
        (2.., _) => LineClass::WideThree,
        _ if next.contains(&LineClass::Four) => LineClass::Three,
        (_, 1 | 2) => LineClass::OpenTwo,
        (_, 3) => LineClass::WideTwo,
        (_, 4..) => LineClass::FreeTwo,
        _ if next.contains(&LineClass::Three) => LineClass::Two,
        _ if ways(LineClass::is_open_two) > 0 => LineClass::OpenOne,
        _ if next.contains(&LineClass::Two) => LineClass::One,
        _ => LineClass::Dead,
    }
}

/// The length of the row through the centre, and whether opposing stones close both its ends.
fn run(window: &Window) -> (usize, bool) {
    let lengths = window.map(|ray| ray.iter().take_while(|&&slot| slot == Slot::Own).count());
    let closed = window.iter().zip(lengths).all(|(ray, length)| ray.get(length) == Some(&Slot::Opponent));
    (1 + lengths[0] + lengths[1], closed)
}

/// The window with `stone` on each empty cell in turn, as far as the first obstacle.
fn with_stone(window: &Window, stone: Slot) -> impl Iterator<Item = Window> {
    (0..2).flat_map(move |side| {
        let open = (0..5).take_while(move |&at| matches!(window[side][at], Slot::Empty | Slot::Own));
        open.filter(move |&at| window[side][at] == Slot::Empty).map(move |at| {
            let mut next = *window;
            next[side][at] = stone;
            next
        })
    })
}
