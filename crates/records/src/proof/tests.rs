//! Proofs that are written by hand, and their files.

use std::sync::Arc;

use fastrand::Rng;

use super::pairs::PairedBoard;
use super::{Proof, Subtrees, verify_within};
use fivefold_rules::testing::{composed, five_points, lively_game, points};
use fivefold_rules::{Color, Game, Point, Rule, Size};

fn read(text: &str) -> Result<(Game, Proof), String> {
    Proof::from_record(&text.parse().unwrap()).map_err(|error| error.to_string())
}

fn point(text: &str) -> Point {
    text.parse().unwrap()
}

#[test]
fn a_proof_that_a_pass_beats_is_flawed() {
    let (game, proof) = read(include_str!("../../../../tests/fixtures/v1-zugzwang.sgf")).unwrap();
    assert!(proof.verify(&game).unwrap_err().to_string().ends_with("a pass has no answer"));
}

#[test]
fn a_proof_that_lists_every_stone_needs_no_pass() {
    let (game, proof) = read(include_str!("../../../../tests/fixtures/v1-proof.sgf")).unwrap();
    let answer = |reply| {
        let listed = proof.replies.iter().find(|listed| listed.0 == reply).map(|listed| &listed.1);
        (reply, listed.or(proof.default.as_ref()).unwrap().clone())
    };
    let replies = game.board().empty_points().filter(|&reply| reply != proof.attack).map(answer).collect();
    let text = Proof::new(proof.attack, replies, None).to_sgf(&game);
    assert!(text.contains("FP[1]") && !text.contains("[]"));
    read(&text).unwrap().1.verify(&game).unwrap();
}

#[test]
fn a_version_3_proof_verifies_until_a_name_is_changed() {
    let text = include_str!("../../../../tests/fixtures/v3-proof.sgf");
    let (game, proof) = read(text).unwrap();
    proof.verify(&game).unwrap();
    assert_eq!(read(&proof.to_sgf(&game)).unwrap().1, proof);
    let (game, wrong) = read(&text.replace("FR[2]", "FR[1]")).unwrap();
    assert!(wrong.verify(&game).is_err());
}

#[test]
fn a_bad_name_is_refused() {
    let error = |moves: &str| read(&format!("(;GM[4]FP[3];B[aa]{moves})")).unwrap_err();
    assert!(error(";W[bb]FR[1]").contains("FR names no subtree"));
    assert!(error(";W[bb];B[cc]FI[1];W[dd]FR[1]").contains("FR names no subtree"));
    assert!(error("(;W[bb];B[cc]FI[1])(;W[dd];B[cc]FI[1])").contains("a name that is taken"));
    assert!(error("(;W[bb];B[cc]FI[1])(;W[dd]FR[1];B[cc])").contains("needs one move here, not 2"));
    // Each name lengthens the line of the one before.
    let moves = ";W[dd];B[cc]".repeat(100);
    let link = |at: u8| format!("(;W[{}b];B[cc]FI[{}]{moves};W[dd]FR[{at}])", char::from(b'a' + at), at + 1);
    let chain = "(;W[oo];B[cc]FI[0])".to_owned() + &[0, 1, 2, 3, 4, 5].map(link).concat();
    assert!(error(&chain).contains("longer than any board allows"));
}

/// Black has two open threes to make at h8, and White may first use up `count` closed threes, in any order.
fn with_spite_fours(count: usize) -> (Game, Proof) {
    let threes = [("a2a3a4", "a1", "a5a6"), ("b15c15d15", "a15", "e15f15"), ("o14o13o12", "o15", "o11o10")];
    let threes = &threes[..count];
    let white: String = threes.iter().map(|three| three.0).collect();
    let black: String = threes.iter().map(|three| three.1).collect();
    let game = composed(Rule::Freestyle, &format!("f8g8h6h7{black}"), &white, Color::Black);
    let pairs: Vec<_> = threes.iter().map(|three| points(three.2)).collect();
    let proof = answering(point("h8"), &pairs, &mut Subtrees::new(usize::MAX));
    (game, Proof::clone(&proof))
}

fn answering(attack: Point, pairs: &[Vec<Point>], subtrees: &mut Subtrees) -> Arc<Proof> {
    let mut leaf = |text| subtrees.share(Proof::leaf(point(text)));
    let mut replies: Vec<_> = points("h4h5h9").into_iter().map(|reply| (reply, leaf("e8"))).collect();
    let default = leaf("h5");
    for pair in pairs {
        let others: Vec<_> = pairs.iter().filter(|&other| other != pair).cloned().collect();
        replies.extend([0, 1].map(|at| (pair[at], answering(pair[1 - at], &others, subtrees))));
    }
    subtrees.share(Proof::new(attack, replies, Some(default)))
}

#[test]
fn a_transposition_is_checked_once_and_no_flaw_is_lost_by_that() {
    let (game, proof) = with_spite_fours(3);
    let plain = verify_within(&game, &proof, 0, &|_| false).unwrap();
    assert!(proof.verify(&game).unwrap() < plain * 3 / 4);
    let rng = &mut Rng::with_seed(1);
    let mut flawed = 0;
    for _ in 0..25 {
        let mut board = game.board().clone();
        let near = |other: &Point| other.x.abs_diff(7).max(other.y.abs_diff(7)) <= 5;
        let empty: Vec<_> = board.empty_points().filter(near).collect();
        rng.choose_multiple(empty, 6).into_iter().for_each(|at| board.set(at, Some(Color::White)));
        let game = Game::from_board(game.rule(), board, Color::Black);
        let error = verify_within(&game, &proof, 0, &|_| false).err();
        assert_eq!(proof.verify(&game).err(), error);
        flawed += usize::from(error.is_some());
    }
    assert!((1..25).contains(&flawed), "{flawed}");
}

#[test]
fn a_tree_too_large_to_walk_is_written_and_read_by_its_subtrees() {
    let game = Game::new(Rule::Freestyle, Size::default());
    let mut proof = Proof::leaf(point("a1"));
    for _ in 0..100 {
        let answer = Arc::new(proof);
        proof = Proof::new(point("a1"), vec![(point("b1"), answer.clone()), (point("c1"), answer)], None);
    }
    let text = proof.to_sgf(&game);
    assert!(text.contains("FP[3]") && text.len() < 5000, "{text}");
    let read_back = read(&text).unwrap().1;
    assert_eq!((read_back.longest_line().len(), read_back.most_moves(&game)), (201, 102));
}

#[test]
fn subtrees_are_full_only_of_those_in_use() {
    let subtrees = &mut Subtrees::new(10_000);
    let mut kept = Vec::new();
    for attack in Size::default().points() {
        assert!(Arc::ptr_eq(&subtrees.share(Proof::leaf(attack)), &subtrees.share(Proof::leaf(attack))));
        assert!(!subtrees.is_full());
    }
    for attack in Size::default().points() {
        kept.push(subtrees.share(Proof::leaf(attack)));
    }
    assert!(subtrees.is_full(), "{}", kept.len());
}

#[test]
fn every_new_five_is_among_the_candidates() {
    let rng = &mut Rng::with_seed(1);
    let mut new_fives = 0;
    for rule in Rule::ALL.into_iter().cycle().take(200) {
        let mut game = lively_game(rule, Size::new(9, 8).unwrap(), rng.usize(10..50), rng);
        let mut board = game.board().clone();
        while let Some(point) = game.undo() {
            let color = game.to_move();
            let paired = PairedBoard::new(&Game::from_board(rule, board.clone(), color), &[]).unwrap();
            let old: Vec<_> = five_points(game.board(), rule, color).collect();
            for five in five_points(&board, rule, color).filter(|five| !old.contains(five)) {
                assert!(paired.new_five_candidates(point, color).any(|other| other == five), "{game:?}");
                new_fives += 1;
            }
            board = game.board().clone();
        }
    }
    assert!(new_fives > 100, "{new_fives}");
}
