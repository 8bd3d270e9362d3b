use std::collections::BTreeMap;

use super::testing::*;
use super::*;
use crate::{Color, Game, Point, Rule, Size, parse_moves};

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
        crate::format_moves(&mirror_images(&game, point.parse().unwrap()), " ")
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
