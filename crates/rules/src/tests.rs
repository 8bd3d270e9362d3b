use proptest::prelude::*;

use super::testing::{composed, lively_game, played, points, seeded};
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
    let before = game.clone();
    let point = "g5".parse().unwrap();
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

#[test]
fn a_pass_hands_over_the_turn_and_two_in_a_row_draw() {
    let mut game = played(Rule::Renju, "h8");
    game.pass().unwrap();
    game.play("i9".parse().unwrap()).unwrap();
    assert_eq!(game.stone("i9".parse().unwrap()), Some(Color::Black));
    game.pass().unwrap();
    assert_eq!(game.outcome(), None);
    game.pass().unwrap();
    assert_eq!(game.pass(), Err(GameError::GameOver(Outcome::BothPassed)));
    assert!(!game.is_legal(Point::new(0, 0)));
    assert_eq!((game.moves(), game.history().len()), (&points("h8i9")[..], 5));

    assert_eq!(game.undo_move(), Some(Move::Pass));
    assert_eq!((game.outcome(), game.to_move()), (None, Color::Black));
    assert_eq!(game.undo(), "i9".parse().ok());
    assert_eq!(game.history(), ["h8", "PASS"].map(|text| text.parse().unwrap()));
}

#[test]
fn each_symmetry_moves_a_point_as_its_name_says() {
    let size = Size::new(9, 5).unwrap();
    let images = Symmetry::ALL.map(|symmetry| symmetry.apply(Point::new(1, 0), size).unwrap());
    assert_eq!(images[..], points("b1 a8 h5 e2 h1 b5 a2 e8"));
    assert_eq!(Symmetry::Identity.apply(Point::new(0, 5), size), None);
}

#[test]
fn the_canonical_key_tells_apart_what_no_symmetry_joins() {
    let keys = [
        composed(Rule::Renju, "h8j7", "i9", Color::White),
        composed(Rule::Renju, "h8j7", "i9", Color::Black),
        composed(Rule::Standard, "h8j7", "i9", Color::White),
        composed(Rule::Renju, "h8i9", "j7", Color::White),
        composed(Rule::Renju, "i8k7", "j9", Color::White),
        Game::from_moves(Rule::Renju, Size::new(15, 16).unwrap(), &points("h8i9j7")).unwrap(),
    ]
    .map(|game| game.canonical_key());
    assert_eq!(keys.iter().collect::<std::collections::HashSet<_>>().len(), keys.len());
}

/// A small board, so that rows and fouls happen. Turns that are refused are left out.
fn any_game() -> impl Strategy<Value = Game> {
    let turn = prop::option::weighted(0.95, (0..9u8, 0..9u8));
    let turns = prop::collection::vec(turn, 0..90);
    (prop::sample::select(&Rule::ALL[..]), 5..9usize, 5..9usize, turns).prop_map(
        |(rule, width, height, turns)| {
            let mut game = Game::new(rule, Size::new(width, height).unwrap());
            for turn in turns {
                let _ = game.play_move(turn.map_or(Move::Pass, |(x, y)| Point::new(x, y).into()));
            }
            game
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_transformed_game_is_the_game_of_its_moves(game in any_game()) {
        for symmetry in Symmetry::ALL {
            let image = game.transformed(symmetry);
            let mut replayed = Game::new(game.rule(), image.size());
            image.history().iter().try_for_each(|&turn| replayed.play_move(turn))?;
            prop_assert!(replayed.stones().eq(image.stones()));
            prop_assert_eq!(replayed.outcome().map(Outcome::winner), game.outcome().map(Outcome::winner));
            prop_assert_eq!(&image.transformed(symmetry.inverse()), &game);
        }
    }

    #[test]
    fn every_image_has_one_key_and_one_canonical_board(game in any_game()) {
        let canonical_board = |game: &Game| game.transformed(game.canonical_symmetry()).board().clone();
        for image in Symmetry::ALL.map(|symmetry| game.transformed(symmetry)) {
            prop_assert_eq!(image.canonical_key(), game.canonical_key());
            prop_assert_eq!(canonical_board(&image), canonical_board(&game));
        }
    }

    #[test]
    fn undoing_turns_retraces_a_game(mut game in any_game()) {
        while game.undo_move().is_some() {
            let mut replayed = Game::new(game.rule(), game.size());
            game.history().iter().try_for_each(|&turn| replayed.play_move(turn))?;
            prop_assert_eq!(&replayed, &game);
        }
    }
}
