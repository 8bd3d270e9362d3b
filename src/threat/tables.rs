//! Look-up tables from the stones around a cell to its classes and codes, built on first use.

use std::sync::OnceLock;

use bytemuck::Zeroable;

use super::class::{Classifier, Ray, Slot, ray_id};
use super::code::Classes;
use super::lines::WALL;
use super::{Code, LineClass, RuleKind};
use crate::game::{Color, Rule};

/// The different rays of `reach` cells: each is empty, black or white, until a wall hides the rest.
#[inline(always)]
pub const fn ray_count(reach: usize) -> usize {
    [1, 4, 13, 40, 121, 364][reach]
}

/// Numbers rays densely. Indexed by a ray's bits as they lie in a line word, before and after a cell.
#[derive(Zeroable)]
pub struct RayNumbers {
    before: [u16; 1024],
    after: [u16; 1024],
}

impl RayNumbers {
    pub const fn new(reach: usize) -> Self {
        let mut numbers = Self { before: [0; 1024], after: [0; 1024] };
        let mut bits = 0;
        while bits < 1 << (2 * reach) {
            let (mut number, mut mirrored, mut at) = (0, 0, reach);
            while at > 0 {
                at -= 1;
                let content = bits >> (2 * at) & 3;
                number = if content == WALL as usize { 0 } else { number * 3 + content + 1 };
                mirrored |= content << (2 * (reach - 1 - at));
            }
            numbers.after[bits] = number as u16;
            numbers.before[mirrored] = number as u16;
            bits += 1;
        }
        numbers
    }

    /// The number of the two rays in a window of `2 * reach + 1` cells, which lies in the low bits.
    #[inline(always)]
    pub fn pair(&self, window: u64, reach: usize) -> usize {
        let mask = (1 << (2 * reach)) - 1;
        let (before, after) =
            (self.before[window as usize & mask], self.after[(window >> (2 * reach + 2)) as usize & mask]);
        usize::from(before) * ray_count(reach) + usize::from(after)
    }
}

/// The ray with that number, as `color` sees it.
pub fn ray(mut number: usize, color: Color) -> Ray {
    let mut ray = [Slot::Wall; 5];
    for slot in &mut ray {
        let Some(digits) = number.checked_sub(1) else { break };
        *slot = match digits % 3 {
            0 => Slot::Empty,
            stone if stone == color.index() + 1 => Slot::Own,
            _ => Slot::Opponent,
        };
        number = digits / 3;
    }
    ray
}

/// One block, so that the hot loop needs one pointer; the lengths spare it bounds checks.
#[derive(Zeroable)]
pub struct Tables {
    rays: RayNumbers,
    /// For each pair of rays: Black's class in the low four bits, White's in the high four.
    classes: [u8; 1 << 18],
    /// For a side without fouls, then for one with them.
    codes: [[Code; 1 << 16]; 2],
}

impl Tables {
    /// The tables of `rule`, which must be of kind `R`.
    pub fn get<R: RuleKind>(rule: Rule) -> &'static Self {
        static TABLES: [OnceLock<Box<Tables>>; Rule::ALL.len()] =
            [const { OnceLock::new() }; Rule::ALL.len()];
        TABLES[rule.index()].get_or_init(|| {
            let mut tables: Box<Self> = bytemuck::zeroed_box();
            tables.rays = RayNumbers::new(R::REACH);
            for color in Color::BOTH {
                tables.fill_classes(rule, color, ray_count(R::REACH));
            }
            for has_fouls in [false, R::RENJU] {
                tables.fill_codes(has_fouls);
            }
            tables
        })
    }

    fn fill_classes(&mut self, rule: Rule, color: Color, count: usize) {
        let mut classifier = Classifier::new(rule, color);
        let rays: Vec<_> =
            (0..count).map(|number| ray(number, color)).map(|ray| (ray, ray_id(ray))).collect();
        for (row, before) in self.classes.chunks_mut(count).zip(&rays) {
            for (entry, after) in row.iter_mut().zip(&rays) {
                let class = classifier.class([&before.0, &after.0], [before.1, after.1]);
                *entry |= (class as u8) << (4 * color.index());
            }
        }
    }

    fn fill_codes(&mut self, has_fouls: bool) {
        let orders: Vec<[usize; 4]> = (0..256)
            .map(|digits| [0, 2, 4, 6].map(|shift| digits >> shift & 3))
            .filter(|order| (0..4).all(|place| order.contains(&place)))
            .collect();
        for (index, classes) in Code::all_classes().enumerate() {
            let code = Code::new(index, classes, has_fouls);
            for order in &orders {
                let key = order.iter().fold(0, |key, &place| key << 4 | classes[place] as usize);
                self.codes[usize::from(has_fouls)][spread(key)] = code;
            }
        }
    }

    /// Both colours' classes for a window of `2 * R::REACH + 1` cells in the low bits of `window`.
    #[inline]
    pub fn class_pair<R: RuleKind>(&self, window: u64) -> u8 {
        self.classes[self.rays.pair(window, R::REACH) % (1 << 18)]
    }

    #[inline]
    pub fn class<R: RuleKind>(&self, window: u64, color: Color) -> LineClass {
        LineClass::from_bits(u32::from(self.class_pair::<R>(window)) >> (4 * color.index()))
    }

    #[inline]
    pub fn code<R: RuleKind>(&self, classes: Classes, color: Color) -> Code {
        self.codes[usize::from(R::has_fouls(color))][spread(usize::from(classes.0))]
    }
}

/// Entries that differ only in the last line's class would all fall in one set of the processor's cache.
#[inline(always)]
fn spread(classes: usize) -> usize {
    classes ^ (classes >> 12 << 7)
}
