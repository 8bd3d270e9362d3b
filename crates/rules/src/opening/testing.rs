//! Openings for tests, and a second referee of their rules.

use std::collections::BTreeSet;

use super::{Opening, OpeningRule};
use crate::{Color, Size};

pub fn start(rule: OpeningRule) -> Opening {
    Opening::new(rule, rule.usual_rule(), Size::default()).unwrap()
}

pub fn after(rule: OpeningRule, words: &str) -> Opening {
    let mut opening = start(rule);
    words.split_whitespace().for_each(|word| opening.choose(word.parse().unwrap()).unwrap());
    opening
}

/// Each choice in words, with who made it: 0 for the opener.
pub type Transcript = Vec<(usize, String)>;

pub fn actor(opening: &Opening) -> usize {
    opening.seat_of(opening.step().unwrap().0) as usize
}

/// A second referee for 15x15, which shares no code with the tables: each rule is told as a story.
struct Story<'a> {
    words: std::slice::Iter<'a, (usize, String)>,
    stones: Vec<(i32, i32)>,
    black: usize,
}

impl Story<'_> {
    fn word(&mut self, player: usize) -> Option<String> {
        self.words.next().filter(|word| word.0 == player).map(|word| word.1.clone())
    }

    fn free_point(&mut self, player: usize) -> Option<(i32, i32)> {
        let word = self.word(player)?;
        let point = (i32::from(word.as_bytes()[0]) - i32::from(b'h'), word[1..].parse::<i32>().ok()? - 8);
        (point.0.abs() <= 7 && point.1.abs() <= 7 && !self.stones.contains(&point)).then_some(point)
    }

    fn stone(&mut self, player: usize, rings: std::ops::RangeInclusive<i32>) -> Option<()> {
        let point = self.free_point(player)?;
        self.stones.push(point);
        rings.contains(&point.0.abs().max(point.1.abs())).then_some(())
    }

    fn central_three(&mut self) -> Option<()> {
        (0..3).try_for_each(|ring| self.stone(0, 0..=ring))
    }

    /// False if the player says `other` instead.
    fn swap(&mut self, player: usize, other: &str) -> Option<bool> {
        let word = self.word(player)?;
        self.black ^= usize::from(word == "swap");
        ["swap", "stay", other].contains(&word.as_str()).then_some(word != other)
    }

    fn number(&mut self, player: usize, most: usize) -> Option<usize> {
        self.word(player)?.parse().ok().filter(|count| (1..=most).contains(count))
    }

    fn offers(&mut self, count: usize) -> Option<()> {
        let offers = (0..count).map(|_| self.free_point(self.black)).collect::<Option<Vec<_>>>()?;
        let shapes: BTreeSet<_> = offers.iter().map(|&offer| self.shape_with(offer)).collect();
        let kept = self.free_point(1 - self.black)?;
        (shapes.len() == count && offers.contains(&kept)).then_some(())
    }

    /// The four stones and the marked offer, in whichever orientation sorts first, seen from the offer.
    fn shape_with(&self, offer: (i32, i32)) -> Vec<(usize, i32, i32)> {
        let mut shape: Vec<_> =
            self.stones.iter().enumerate().map(|(at, (x, y))| (at % 2, x - offer.0, y - offer.1)).collect();
        let views = (0..8).map(|turn| {
            let step =
                |(color, x, y): (usize, i32, i32)| if turn == 4 { (color, y, x) } else { (color, -y, x) };
            shape = shape.iter().copied().map(step).collect();
            shape.sort_unstable();
            shape.clone()
        });
        views.min().unwrap()
    }

    fn tell(&mut self, rule: &str) -> Option<()> {
        match rule {
            "rif" | "yamaguchi" => {
                self.central_three()?;
                let count = if rule == "rif" { 2 } else { self.number(0, 55)? };
                self.swap(1, "")?;
                self.stone(1 - self.black, 0..=7)?;
                self.offers(count)
            }
            "soosorv8" => {
                self.central_three()?;
                self.swap(1, "")?;
                self.stone(1 - self.black, 0..=7)?;
                let count = self.number(1 - self.black, 8)?;
                self.swap(self.black, "")?;
                self.offers(count)
            }
            "taraguchi10" => {
                for ring in 0..5 {
                    let placer = (self.black + ring) % 2;
                    self.stone(placer, 0..=ring as i32)?;
                    if !self.swap(1 - placer, if ring == 3 { "10" } else { "" })? {
                        return self.offers(10);
                    }
                }
                Some(())
            }
            "pro" | "longpro" => {
                self.stone(0, 0..=0)?;
                self.stone(1, 0..=7)?;
                self.stone(0, if rule == "pro" { 3..=7 } else { 4..=7 })
            }
            _ => {
                (0..if rule == "swap1" { 1 } else { 3 }).try_for_each(|_| self.stone(0, 0..=7))?;
                if !self.swap(1, if rule == "swap2" { "add" } else { "" })? {
                    (0..2).try_for_each(|_| self.stone(1, 0..=7))?;
                    self.swap(0, "")?;
                }
                Some(())
            }
        }
    }
}

/// Who ends up with Black, if the transcript is a whole and legal opening.
pub fn independent_verdict(rule: OpeningRule, transcript: &Transcript) -> Option<usize> {
    let mut story = Story { words: transcript.iter(), stones: Vec::new(), black: 0 };
    story.tell(&rule.to_string())?;
    story.words.next().is_none().then_some(story.black)
}

pub fn verdict(rule: OpeningRule, transcript: &Transcript) -> Option<usize> {
    let mut opening = start(rule);
    for (player, word) in transcript {
        opening.step().filter(|_| actor(&opening) == *player)?;
        opening.choose(word.parse().unwrap()).ok()?;
    }
    opening.step().is_none().then(|| opening.seat_of(Color::Black) as usize)
}
