//! Look-up tables from the stones around a cell to its classes and codes, built on first use.

use std::sync::OnceLock;

use bytemuck::Zeroable;

use super::class::{Classifier, Ray, Slot, ray_id};
use super::code::Classes;
use super::{Code, LineClass, RuleKind};
use crate::memory::HugePageBox;
use fivefold_rules::{Color, Rule};

/// In a line's word a cell holds 0 if empty, 1 for Black, 2 for White, or this.
pub const WALL: u64 = 3;

/// The different rays of `reach` cells: each is empty, black or white, until a wall hides the rest.
#[inline(always)]
pub const fn ray_count(reach: usize) -> usize {
    [1, 4, 13, 40, 121, 364][reach]
}

/// Numbers pairs of rays densely, from the bits of a window of `2 * reach + 1` cells as they lie in a line's word.
#[derive(Zeroable)]
pub struct RayNumbers {
    /// By the ray before the centre: its number, times the count of rays.
    before: [i32; 1 << 10],
    /// By the ray after it: its number.
    after: [i32; 1 << 10],
    /// By the centre and the ray after it: that number, or far below zero if the centre is not empty.
    after_empty: [i32; 1 << 12],
}

impl RayNumbers {
    #[allow(clippy::large_stack_arrays, reason = "24 kB, once")]
    pub const fn new(reach: usize) -> Self {
        let mut numbers = Self { before: [0; _], after: [0; _], after_empty: [i32::MIN; _] };
        let mut bits = 0;
        while bits < 1 << (2 * reach) {
            let mut number = 0;
            let mut mirrored = 0;
            let mut at = reach;
            while at > 0 {
                at -= 1;
                let content = bits >> (2 * at) & 3;
                number = if content == WALL as usize { 0 } else { number * 3 + content + 1 };
                mirrored |= content << (2 * (reach - 1 - at));
            }
            numbers.before[mirrored] = (number * ray_count(reach)) as i32;
            numbers.after[bits] = number as i32;
            numbers.after_empty[bits << 2] = number as i32;
            bits += 1;
        }
        numbers
    }

    /// The number of the two rays in a window, which lies in the low bits.
    #[inline(always)]
    pub fn pair(&self, window: u64, reach: usize) -> usize {
        let mask = (1 << (2 * reach)) - 1;
        (self.before[window as usize & mask] + self.after[(window >> (2 * reach + 2)) as usize & mask])
            as usize
    }

    /// Likewise, but 0 if the centre is not empty. That is the number of a cell between two walls.
    #[inline(always)]
    pub fn pair_if_empty(&self, window: u64, reach: usize) -> usize {
        let mask = (1 << (2 * reach)) - 1;
        let after = self.after_empty[(window >> (2 * reach)) as usize & (4 * mask + 3)];
        (self.before[window as usize & mask] + after).max(0) as usize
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
        static TABLES: [OnceLock<HugePageBox<Tables>>; Rule::ALL.len()] =
            [const { OnceLock::new() }; Rule::ALL.len()];
        TABLES[rule.index()].get_or_init(|| {
            let mut tables = HugePageBox::<Self>::zeroed();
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
                self.codes[usize::from(has_fouls)][key] = code;
            }
        }
    }

    /// Both colours' classes for a window of `2 * R::REACH + 1` cells in the low bits of `window`.
    #[inline]
    pub fn class_pair<R: RuleKind>(&self, window: u64) -> u8 {
        self.classes[self.rays.pair(window, R::REACH) % (1 << 18)]
    }

    /// Likewise, but both dead if the centre is not empty.
    #[inline(always)]
    pub fn class_pair_if_empty<R: RuleKind>(&self, window: u64) -> u8 {
        self.classes[self.rays.pair_if_empty(window, R::REACH) % (1 << 18)]
    }

    #[inline]
    pub fn class<R: RuleKind>(&self, window: u64, color: Color) -> LineClass {
        LineClass::from_bits(u32::from(self.class_pair::<R>(window)) >> (4 * color.index()))
    }

    #[inline]
    pub fn code<R: RuleKind>(&self, classes: Classes, color: Color) -> Code {
        self.codes[usize::from(R::has_fouls(color))][usize::from(classes.0)]
    }
}
