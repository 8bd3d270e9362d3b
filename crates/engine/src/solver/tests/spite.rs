//! Wins against a defender with spare fours, and the proofs that pair their points.

use crate::{Engine, SolveOptions, Verdict};
use fivefold_records::proof::Proof;
use fivefold_rules::testing::{composed, points};
use fivefold_rules::{Color, Game, Rule};

/// Six closed threes of White's along the edges, and the stones that close them.
const THREES: &str = "a2a3a4 b15c15d15 o14o13o12 n1m1l1 a9a10a11 d1e1f1";
const CLOSERS: &str = "a1 a15 o15 o1 a8 c1";

fn with_spite_fours(rule: Rule, black: &str, white: &str) -> Game {
    composed(rule, &format!("{black} {CLOSERS}"), &format!("{white} {THREES}"), Color::Black)
}

fn options() -> SolveOptions {
    SolveOptions::new().nodes(1_000_000).proof_time(std::time::Duration::MAX)
}

#[test]
fn six_spite_fours_do_not_swamp_a_win() {
    for rule in [Rule::Freestyle, Rule::Standard, Rule::Renju] {
        let game = with_spite_fours(rule, "h8i9j8", "h9");
        let solution = Engine::new().solve(&game, &options()).unwrap();
        assert_eq!(solution.verdict, Verdict::Win, "{rule}");
        let proof = solution.proof.unwrap();
        assert_eq!(proof.pairs.len(), 6, "{rule}");
        proof.verify(&game).unwrap();
        assert_eq!(Proof::from_record(&proof.to_sgf(&game).parse().unwrap()).unwrap().1, proof);
    }
}

#[test]
fn a_proof_with_pairs_holds_however_they_are_shared() {
    let game = with_spite_fours(Rule::Freestyle, "f8g8h6h7", "");
    let paired =
        Proof::from_record(&include_str!("../../../../../tests/fixtures/v2-proof.sgf").parse().unwrap())
            .unwrap();
    assert_eq!(paired.0.board(), game.board());
    paired.1.verify(&game).unwrap();
    let plain = paired.1.clone().with_pairs(Vec::new());
    assert!(plain.verify(&game).is_err(), "White's fours need an answer");
    for sharing in 0..1 << paired.1.pairs.len() {
        let mut board = game.board().clone();
        for (at, pair) in paired.1.pairs.iter().enumerate() {
            let taken = sharing >> at & 1;
            board.set(pair[taken], Some(Color::White));
            board.set(pair[1 - taken], Some(Color::Black));
        }
        plain.verify(&Game::from_board(game.rule(), board, Color::Black)).unwrap();
    }
}

#[test]
fn the_check_of_a_proof_can_be_stopped() {
    let record = include_str!("../../../../../tests/fixtures/v2-proof.sgf").parse().unwrap();
    let (game, proof) = Proof::from_record(&record).unwrap();
    let polls = std::cell::Cell::new(0);
    let error =
        fivefold_records::proof::verify_within(&game, &proof, 0, &|_| polls.replace(polls.get() + 1) == 3)
            .unwrap_err();
    assert!(error.to_string().ends_with("the check was stopped"), "{error}");
    assert_eq!(polls.get(), 4);
}

#[test]
fn pairs_cannot_hide_a_defence() {
    let flaw = |rule, black, white, pairs: &str| {
        let proof = Proof::leaf("h8".parse().unwrap()).with_pairs(points(pairs).as_chunks().0.to_vec());
        proof.verify(&composed(rule, black, white, Color::Black)).err().map(|error| error.to_string())
    };
    let free = Rule::Freestyle;
    assert_eq!(flaw(free, "e8f8g8", "a1", "a5a6"), None);
    // The winner cannot count on a paired point, for a move or for a five.
    assert_eq!(flaw(free, "e8f8g8", "a1", "h8a6").unwrap(), "Black cannot play h8");
    assert_eq!(flaw(free, "e8f8g8", "a1", "d8a6").unwrap(), "after h8: the defence i8 has no answer");
    // The loser may get one point of every pair.
    assert!(flaw(free, "e8f8g8", "a1a2a3", "a4c1 a5c2").unwrap().contains("White makes five"));
    assert!(flaw(free, "e8f8g8", "a1", "a1a6").unwrap().contains("a1 is paired"));
    assert!(flaw(free, "e8f8g8", "a1", "a5a6 a6a7").unwrap().contains("a6 is paired"));
    let thirteen: String =
        (1..=13).map(|row| ["n", "o"].map(|column| format!("{column}{row}")).concat()).collect();
    assert_eq!(flaw(free, "e8f8g8", "a1", &thirteen).unwrap(), "there are more than 12 pairs");
    // The winner's own answer may make an overline of a five, or be a foul.
    assert_eq!(flaw(free, "e8f8g8", "a1", "j8a6"), None);
    assert!(flaw(Rule::Standard, "e8f8g8", "a1", "j8a6").unwrap().contains("d8 has no answer"));
    assert!(flaw(Rule::Renju, "e8f8g8 k12l12 m10m11", "a1", "m12a6").unwrap().contains("unable to play m12"));
}
