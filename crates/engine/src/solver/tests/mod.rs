//! The solvers against the referee's check of their proofs.

mod brute_force;
mod spite;

use std::sync::Arc;
use std::time::Duration;

use fastrand::Rng;

use crate::{Engine, Limits, SolveOptions, Verdict};
use fivefold_core::search::Score;
use fivefold_records::proof::Proof;
use fivefold_rules::testing::{composed, lively_game, played, points, wins_by_fours};
use fivefold_rules::{Color, Game, Outcome, Rule, Size};

/// Never reached: these tests give only positions that can be solved.
const AMPLE: Duration = Duration::from_secs(600);

fn fours() -> SolveOptions {
    SolveOptions::new().fours_only().time(AMPLE)
}

fn threats() -> SolveOptions {
    SolveOptions::new().time(AMPLE).proof_time(AMPLE)
}

#[test]
fn fours_agree_with_brute_force_and_play_out_to_the_end() {
    for rule in Rule::ALL {
        let rng = &mut Rng::with_seed(1);
        let mut wins = 0;
        for _ in 0..150 {
            let mut game = lively_game(rule, Size::new(9, 8).unwrap(), rng.usize(8..30), rng);
            let solution = Engine::new().solve(&game, &fours()).unwrap();
            let winner = game.to_move();
            let Some(proof) = solution.proof else {
                assert!(
                    solution.verdict == Verdict::NoWin && !wins_by_fours(game.board(), rule, winner, 7),
                    "{game:?}"
                );
                continue;
            };
            proof.verify(&game).unwrap();
            solution.line.iter().for_each(|&point| game.play(point).unwrap());
            assert_eq!(game.outcome().and_then(Outcome::winner), Some(winner), "{game:?}");
            wins += usize::from(solution.line.len() > 5);
        }
        assert!(wins > 3, "{rule}: {wins}");
    }
}

/// Each proof that lacks one branch after a threat. After a quiet move, one answer may serve for another.
fn pruned(proof: &Proof) -> Vec<Proof> {
    let is_quiet = proof.default.as_ref().is_some_and(|line| has_default(line));
    if is_quiet {
        return Vec::new();
    }
    let without_default =
        |_| Proof::new(proof.attack, proof.replies.clone(), None).with_pairs(proof.pairs.clone());
    let mut all: Vec<_> = proof.default.iter().map(without_default).collect();
    for at in 0..proof.replies.len() {
        let mut without = proof.clone();
        without.replies.remove(at);
        all.push(without);
        for answer in pruned(&proof.replies[at].1) {
            let mut changed = proof.clone();
            changed.replies[at].1 = Arc::new(answer);
            all.push(changed);
        }
    }
    all
}

fn has_default(proof: &Proof) -> bool {
    proof.default.is_some() || proof.replies.iter().any(|(_, answer)| has_default(answer))
}

#[test]
fn proofs_by_threats_verify_and_need_every_branch() {
    for rule in Rule::ALL {
        let rng = &mut Rng::with_seed(2);
        let mut engine = Engine::new();
        let games =
            std::iter::repeat_with(|| lively_game(rule, Size::new(12, 11).unwrap(), rng.usize(6..20), rng));
        let needs_threes = |game: &Game| {
            matches!(Engine::new().think(game, &Limits::new().nodes(3000)).unwrap().score, Score::Win(..=11))
                && Engine::new().solve(game, &fours()).unwrap().verdict == Verdict::NoWin
        };
        for game in games.filter(needs_threes).take(6) {
            let proof = engine.solve(&game, &threats()).unwrap().proof.unwrap();
            let (position, read_back) = Proof::from_record(&proof.to_sgf(&game).parse().unwrap()).unwrap();
            assert_eq!(read_back, proof);
            proof.verify(&position).unwrap();
            assert!(pruned(&proof).iter().take(25).all(|flawed| flawed.verify(&game).is_err()), "{game:?}");
        }
    }
}

#[test]
fn the_check_names_each_kind_of_flaw() {
    let flaw = |black, white, rule, moves: &str| {
        let line = played(Rule::Freestyle, moves);
        let (_, proof) = Proof::from_record(&(&line).into()).unwrap();
        proof.verify(&composed(rule, black, white, Color::Black)).err().map(|error| error.to_string())
    };
    let black = "d8e8f8g6g7";
    let free = Rule::Freestyle;
    assert_eq!(flaw(black, "c8", free, "g8h8g9"), None);
    assert_eq!(flaw(black, "c8", free, "g8").unwrap(), "after g8: the defence h8 has no answer");
    assert_eq!(flaw(black, "c8", free, "g8h8a1").unwrap(), "after g8 h8 a1: the defence b1 has no answer");
    assert_eq!(
        flaw(black, "c8", free, "g8a1g9").unwrap(),
        "after g8: a1 is listed, but does not stop the five"
    );
    assert_eq!(flaw(black, "c8h9h10h11", free, "g8h8g9").unwrap(), "after g8 h8 g9: White makes five at h7");
    assert_eq!(flaw("d8e8f8g6g7g5", "c8g4", free, "g8"), None);
    assert_eq!(flaw("d8e8f8g6g7g5", "c8g4", Rule::Renju, "g8").unwrap(), "Black cannot play g8");
    // In caro the other end of the five is a second block.
    assert_eq!(flaw(black, "c8", Rule::Caro, "g8h8g9").unwrap(), "after g8: the defence i8 has no answer");
}

/// Black wins by threats, with no series of fours to start from.
fn won_opening() -> Game {
    composed(Rule::Freestyle, "h8i9j8", "h9", Color::Black)
}

#[test]
fn a_node_limit_repeats_and_running_out_is_not_called_no_win() {
    let solve = |nodes| Engine::new().solve(&won_opening(), &SolveOptions::new().nodes(nodes)).unwrap();
    let cut_short = solve(50);
    assert!(cut_short.verdict == Verdict::Unknown && cut_short.nodes < 100, "{cut_short:?}");
    let [first, second] = [solve(2_000_000), solve(2_000_000)];
    assert_eq!((first.verdict, first.nodes, first.line), (Verdict::Win, second.nodes, second.line));

    let options = SolveOptions::new().nodes(50);
    let wins = Engine::new().winning_moves(&won_opening(), &options).unwrap();
    assert!(wins.moves.is_empty() && wins.undecided.len() > 100, "{wins:?}");
    let shortest = Engine::new().shortest_win(&won_opening(), &options).unwrap();
    assert_eq!((shortest.moves, shortest.optimality), (None, super::Optimality::Unproven));
}

#[test]
fn the_least_memory_and_several_threads_give_proofs_too() {
    for threads in [1, 3] {
        let mut engine = Engine::new();
        engine.set_table_limit(0);
        engine.set_threads(threads);
        engine.solve(&won_opening(), &threats()).unwrap().proof.unwrap().verify(&won_opening()).unwrap();
    }
}

#[test]
fn a_lost_position_is_called_a_loss() {
    let game = composed(Rule::Freestyle, "a1", "g8h8i8 g12h12i12", Color::Black);
    assert_eq!(Engine::new().solve(&game, &threats()).unwrap().verdict, Verdict::Loss);
}

#[test]
fn every_level_takes_a_five_and_blocks_a_four() {
    for (level, rule) in (1..=Engine::MAX_LEVEL).flat_map(|level| Rule::ALL.map(|rule| (level, rule))) {
        let mut engine = Engine::new();
        engine.set_level(level);
        engine.set_seed(level.into());
        let mut choice = |black| {
            engine
                .think(&composed(rule, black, "a1a2a3a4", Color::Black), &Limits::new().nodes(2000))
                .unwrap()
                .best
        };
        assert_eq!([choice("o1o2o3o4"), choice("g8h8i8")][..], points("o5a5"), "level {level}, {rule}");
    }
}

#[test]
fn solving_and_review_ignore_the_level_and_leave_it() {
    let mut engine = Engine::new();
    engine.set_level(1);
    let lost = composed(Rule::Freestyle, "a1", "g8h8i8 g12h12i12", Color::Black);
    let unlimited = SolveOptions::new().time(Duration::MAX).proof_time(Duration::MAX);
    assert_eq!(engine.solve(&lost, &unlimited).unwrap().verdict, Verdict::Loss);
    let game = played(Rule::Freestyle, "h8c3i8c4j8c5o15");
    assert_eq!(engine.review(&game, &Limits::new().nodes(5000)).moves[6].best_score, Score::Win(3));
    assert_eq!(engine.think(&game, &Limits::new()).unwrap().nodes, 0);
}

#[test]
fn a_proof_with_quiet_moves_is_built_read_back_and_checked() {
    let game = played(Rule::Renju, "h8i7j6j5i5h4j8g4");
    let proof = Engine::new().solve(&game, &threats()).unwrap().proof.unwrap();
    let (position, read_back) = Proof::from_record(&proof.to_sgf(&game).parse().unwrap()).unwrap();
    assert_eq!(read_back.longest_line(), proof.longest_line());
    read_back.verify(&position).unwrap();
}

#[test]
fn an_observer_stops_every_thread() {
    let game = composed(Rule::Renju, "h8", "a1", Color::White);
    let mut engine = Engine::new();
    engine.set_threads(3);
    let mut polls = 0..200;
    let solution =
        engine.solve_with(&game, &SolveOptions::new().nodes(u64::MAX), &mut || polls.next().is_none());
    assert!(solution.is_ok() && polls.is_empty());
}
