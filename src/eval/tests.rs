use fastrand::Rng;

use super::patterns::{PatternEvaluator, offset_class};
use super::weights::Weights;
use crate::game::testing::{lively_game, lively_move};
use crate::game::{Point, Rule, Size};
use crate::threat::{Cell, Position, RuleKind, for_rule};

#[test]
fn lazy_pattern_values_match_fresh_sums() {
    fn check<R: RuleKind>(rule: Rule, rng: &mut Rng) {
        let mut game = lively_game(rule, Size::new(20, 13).unwrap(), 6, rng);
        let mut position = Position::<R>::new(&game);
        let [mut lazy, mut fresh] = [(); 2].map(|()| PatternEvaluator::new(Weights::embedded(rule)));
        lazy.reset(&position);
        for _ in 0..500 {
            if position.ply() > 0 && rng.bool() {
                game.undo();
                position.undo();
                lazy.rewind(position.ply());
            } else if let Some(point) = lively_move(&game, rng) {
                game.play(point).unwrap();
                position.make(point.into());
            }
            if rng.u8(..3) == 0 {
                fresh.reset(&position);
                assert_eq!(lazy.value(&position), fresh.value(&position));
            }
        }
    }
    for rule in Rule::ALL {
        for_rule!(rule, check(rule, &mut Rng::with_seed(2)));
    }
}

#[test]
fn offset_classes_do_not_wrap_around_the_grid() {
    let points: Vec<Point> = Size::new(22, 22).unwrap().points().collect();
    for &a in &points {
        assert_eq!(offset_class(a.into(), Cell::NONE), 0);
        for &b in &points {
            let (dx, dy) = (usize::from(a.x.abs_diff(b.x)), usize::from(a.y.abs_diff(b.y)));
            assert_eq!(
                offset_class(a.into(), b.into()),
                if dx.max(dy) > 4 { 0 } else { 8 * dx.max(dy) + dx.min(dy) }
            );
        }
    }
}

#[test]
fn damaged_pattern_weights_are_refused_by_cause() {
    let bytes = Weights::embedded(Rule::Renju).to_bytes();
    assert_eq!(Weights::from_bytes(&bytes).unwrap().to_bytes(), bytes);
    let error = |bytes: &[u8]| Weights::from_bytes(bytes).err().unwrap().to_string();
    let changed = |at: usize| [&bytes[..at], &[bytes[at] ^ 8], &bytes[at + 1..]].concat();
    assert!(error(b"").contains("not a Fivefold"));
    assert!(error(&bytes[..6]).contains("cut short"));
    assert!(error(&bytes[..5000]).contains("cut short"));
    assert!(error(&changed(4)).contains("format 9"));
    assert!(error(&changed(900)).contains("checksum"));
}
