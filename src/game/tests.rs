use super::testing::{composed, lively_game, points};
use super::*;

fn wins(rule: Rule, mover: Color, own: &str, other: &str, point: &str) -> bool {
    let (black, white) = if mover == Color::Black { (own, other) } else { (other, own) };
    let mut game = composed(rule, black, white, mover);
    game.play(point.parse().unwrap()).unwrap();
    game.outcome().and_then(Outcome::winner) == Some(mover)
}

#[test]
fn each_rule_has_its_own_winning_rows() {
    // In the order freestyle, standard, renju, caro6, caro.
    let cases = [
        ("c4d4e4f4", "", "g4", [true; 5]),
        ("c4d5e6f7", "b3", "g8", [true; 5]),
        ("c4d4e4f4", "b4h4", "g4", [true, true, true, false, false]),
        ("c4d4e4f4", "a4h4", "g4", [true; 5]),
        ("a5b4c3d2", "", "e1", [true; 5]),
        ("a1a2a3a4", "a6", "a5", [true; 5]),
        ("c4d4e4f4h4", "", "g4", [true, false, false, true, false]),
        ("c4d4e4f4h4", "b4i4", "g4", [true, false, false, true, false]),
        ("c4d4e4f4h4g5g6g7g8", "", "g4", [true; 5]),
        ("c4d4e4", "", "f4", [false; 5]),
    ];
    for (own, other, point, expected) in cases {
        assert_eq!(
            Rule::ALL.map(|rule| wins(rule, Color::Black, own, other, point)),
            expected,
            "{own} {point}"
        );
    }
    assert!(wins(Rule::Renju, Color::White, "c4d4e4f4h4", "", "g4"));
}

#[test]
fn fouls_are_named() {
    let cases = [
        ("e5f5g6g7", "", Some(Foul::DoubleThree)),
        ("e5f5g6g7", "d5", None),
        ("e5f5g6g7", "c5i5", None),
        ("d5e5f5g6g7g8", "c5g9", Some(Foul::DoubleFour)),
        ("d5f5h5j5", "", Some(Foul::DoubleFour)),
        ("d5e5h5j5k5", "", Some(Foul::DoubleFour)),
        ("d5e5f5g6g7", "", None),
        ("d5e5f5h5i5", "", Some(Foul::Overline)),
        ("d5e5f5h5i5g6g7g8g9", "", None),
        // The row's three could grow only at f5, which would be an overline.
        ("e5h5g6g7", "", Some(Foul::DoubleThree)),
        ("e5h5g6g7f2f3f4f6f7", "", None),
    ];
    for (black, white, expected) in cases {
        assert_eq!(
            composed(Rule::Renju, black, white, Color::Black).foul("g5".parse().unwrap()),
            expected,
            "{black}"
        );
    }
}

#[test]
fn a_foul_loses_and_undo_reopens_the_game() {
    let mut game = composed(Rule::Renju, "e5f5g6g7", "", Color::Black);
    let (before, point) = (game.clone(), "g5".parse().unwrap());
    game.play(point).unwrap();
    assert_eq!(game.outcome(), Some(&Outcome::Foul(point, Foul::DoubleThree)));
    assert!(matches!(game.play(Point::new(0, 0)), Err(GameError::GameOver(_))));
    assert_eq!((game.undo(), game.undo()), (Some(point), None));
    assert_eq!(game, before);
}

#[test]
fn undo_retraces_a_whole_game() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for rule in Rule::ALL {
        let size = Size::new(22, 6).unwrap();
        let mut game = lively_game(rule, size, 100, rng);
        while game.undo().is_some() {
            assert_eq!(game, Game::from_moves(rule, size, game.moves()).unwrap());
        }
        assert_eq!(game, Game::new(rule, size));
    }
}

#[test]
fn a_refused_move_changes_nothing() {
    let mut game = Game::from_moves(Rule::Freestyle, Size::new(9, 5).unwrap(), &points("c3")).unwrap();
    let before = game.clone();
    let error = |game: &mut Game, x, y| game.play(Point::new(x, y)).unwrap_err().to_string();
    assert_eq!(error(&mut game, 2, 2), "c3 is occupied");
    assert_eq!(error(&mut game, 0, 5), "a6 is off the 9x5 board");
    assert_eq!(error(&mut game, 255, 255), "(255,255) is off the 9x5 board");
    assert_eq!(game, before);
}

#[test]
fn text_forms_are_read_or_refused() {
    assert_eq!(parse_moves("H8, i10v22"), Ok(vec![Point::new(7, 7), Point::new(8, 9), Point::new(21, 21)]));
    for bad in ["h", "8", "h0", "h+8", "h999", "é8", "h8é", "hh8"] {
        assert!(matches!(parse_moves(bad), Err(GameError::NotAPoint(_))), "{bad}");
    }
    assert_eq!("22x5".parse(), Size::new(22, 5));
    assert!(["4", "23", "15x", "-1"].iter().all(|bad| bad.parse::<Size>().is_err()));
    assert!(Rule::ALL.iter().all(|rule| rule.to_string().to_uppercase().parse() == Ok(*rule)));
}
