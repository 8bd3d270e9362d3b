use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::game::{Color, Game, Point, Rule, Size, parse_moves};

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

fn verdict(rule: OpeningRule, transcript: &Transcript) -> Option<usize> {
    let mut opening = start(rule);
    for (player, word) in transcript {
        opening.step().filter(|_| actor(&opening) == *player)?;
        opening.choose(word.parse().unwrap()).ok()?;
    }
    opening.step().is_none().then(|| opening.seat_of(Color::Black) as usize)
}

#[test]
fn the_tables_agree_with_a_second_referee() {
    let mut rng = fastrand::Rng::with_seed(1);
    let is_near =
        |choice: &Choice| choice.point().is_none_or(|at| at.x.abs_diff(7).max(at.y.abs_diff(7)) < 3);
    for rule in OpeningRule::ALL {
        let mut refused = 0;
        for _ in 0..100 {
            let mut opening = start(rule);
            let mut transcript = Transcript::new();
            while opening.step().is_some() {
                // Close stones often make a symmetric shape.
                let legal = opening.legal_choices();
                let near: Vec<_> = legal.iter().copied().filter(is_near).collect();
                let choice = rng.choice(near).or_else(|| rng.choice(legal)).unwrap();
                transcript.push((actor(&opening), choice.to_string()));
                opening.choose(choice).unwrap();
            }
            let black = opening.seat_of(Color::Black) as usize;
            assert_eq!(independent_verdict(rule, &transcript), Some(black), "{rule} {transcript:?}");
            for _ in 0..30 {
                let mut changed = transcript.clone();
                let word = &mut changed[rng.usize(..transcript.len())];
                match rng.u8(..8) {
                    0 => word.0 ^= 1,
                    1 => word.1 = rng.choice(["swap", "stay", "add", "0", "1", "9", "10"]).unwrap().into(),
                    _ => word.1 = Point::new(rng.u8(2..13), rng.u8(2..13)).to_string(),
                }
                let expected = independent_verdict(rule, &changed);
                assert_eq!(verdict(rule, &changed), expected, "{rule} {changed:?}");
                refused += usize::from(expected.is_none());
            }
        }
        assert!((500..2900).contains(&refused), "{rule}: {refused}");
    }
}

#[test]
fn a_refusal_gives_its_reason_and_changes_nothing() {
    use OpeningRule::{LongPro, Rif, Soosorv8, Swap1, Taraguchi10};
    let cases = [
        (Rif, "", "h9", "h9 is not on the centre"),
        (Rif, "h8 h9", "k8", "k8 is not within the central 5x5"),
        (Rif, "h8 h9", "h9", "h9 is occupied"),
        (Rif, "h8 h9 h10", "g9", "g9 is not possible now: White may swap or stay"),
        (Rif, "h8 h9 h10 stay", "p1", "p1 is off the 15x15 board"),
        (Rif, "h8 h9 h10 stay g9 i8", "i8", "i8 is offered already"),
        (Rif, "h8 h9 h10 stay g9 i8", "i10", "i10 mirrors the offer i8"),
        (Rif, "h8 h9 h10 stay g9 i8 i9", "j9", "j9 is not possible now: White keeps one of i8 i9"),
        (Soosorv8, "h8 h9 h10 stay g9", "9", "9 is not possible now: White declares from 1 to 8 offers"),
        (
            Taraguchi10,
            "h8 swap",
            "swap",
            "swap is not possible now: White places move 2 within the central 3x3",
        ),
        (LongPro, "h8 h9", "k8", "k8 is not outside the central 7x7"),
        (Swap1, "a1 stay", "h8", "the opening is over"),
    ];
    for (rule, words, next, reason) in cases {
        let mut opening = after(rule, words);
        assert_eq!(opening.choose(next.parse().unwrap()).unwrap_err().to_string(), reason);
        assert_eq!(opening, after(rule, words));
    }
    let small = Opening::new(LongPro, Rule::Standard, Size::new(7, 15).unwrap());
    assert_eq!(small.unwrap_err().to_string(), "Long Pro needs a board of at least 9x9");
}

#[test]
fn mirrors_follow_the_shape_and_its_colours() {
    let images = |moves, point: &str| {
        let game = Game::from_moves(Rule::Renju, Size::default(), &parse_moves(moves).unwrap()).unwrap();
        crate::game::format_moves(&mirror_images(&game, point.parse().unwrap()), " ")
    };
    assert_eq!(images("h8 h9 h10 g9", "i8"), "i8 i10");
    assert_eq!(images("h8 h9 h10 g9", "i1"), "i1", "its image is off the board");
    assert_eq!(images("h8 h9 i9 i8", "j8"), "g9 h10 i7 j8");
    assert_eq!(images("h8 i9 j8 i7", "k9"), "g7 g9 k7 k9");
    assert_eq!(images("h8 h9 i8 i9", "g7"), "g7 j7", "the other axis exchanges the colours");
}

#[test]
fn the_184_central_starts_make_26_openings() {
    let mut keys = BTreeMap::new();
    let mut starts = 0;
    for second in after(OpeningRule::Rif, "h8").legal_choices() {
        for third in after(OpeningRule::Rif, &format!("h8 {second}")).legal_choices() {
            let opening = after(OpeningRule::Rif, &format!("h8 {second} {third}"));
            let name = OpeningName::of(opening.game()).unwrap().to_string();
            let key = opening.game().canonical_key();
            assert_eq!(*keys.entry(name).or_insert(key.clone()), key);
            starts += 1;
        }
    }
    assert_eq!((starts, keys.len()), (184, 26));
    let name = |words| OpeningName::of(after(OpeningRule::Swap, words).game()).map(|name| name.to_string());
    let names =
        ["h8 h9 i10", "h8 i9 j9", "h8 i9 i7", "h8 h9 h6", "h8 i9 f6"].map(|words| name(words).unwrap());
    assert_eq!(names, ["D2", "I2", "I7", "D11", "I13"]);
    assert_eq!(["h8 h9", "h9 h10 i10", "h8 h10 i9", "h8 h9 k8"].map(name), [const { None }; 4]);
}

#[test]
fn names_are_read_as_players_write_them() {
    for rule in OpeningRule::ALL {
        assert_eq!([rule.to_string().parse(), rule.title().parse()], [Ok(rule), Ok(rule)]);
    }
    assert_eq!("Soosõrv-8".parse(), Ok(OpeningRule::Soosorv8));
    assert!("soosorv5".parse::<OpeningRule>().is_err());
}
