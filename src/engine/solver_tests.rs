//! The solvers against the referee's check of their proofs.

use std::time::Duration;

use fastrand::Rng;

use super::{Engine, Limits, Observer, Remark, ReviewedMove, SolveOptions, Verdict};
use crate::game::testing::{composed, lively_game, points, wins_by_fours};
use crate::game::{Color, Game, Move, Outcome, Rule, Size};
use crate::proof::{Proof, verify};
use crate::search::Score;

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
            verify(&game, &proof).unwrap();
            solution.line.iter().for_each(|&point| game.play(point).unwrap());
            assert_eq!(game.outcome().and_then(Outcome::winner), Some(winner), "{game:?}");
            wins += usize::from(solution.line.len() > 5);
        }
        assert!(wins > 3, "{rule}: {wins}");
    }
}

/// Each proof that lacks one branch of `proof`.
fn pruned(proof: &Proof) -> Vec<Proof> {
    let mut all: Vec<_> = proof.default.iter().map(|_| Proof { default: None, ..proof.clone() }).collect();
    for at in 0..proof.replies.len() {
        let mut without = proof.clone();
        without.replies.remove(at);
        all.push(without);
        for answer in pruned(&proof.replies[at].1) {
            let mut changed = proof.clone();
            changed.replies[at].1 = answer;
            all.push(changed);
        }
    }
    all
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
            verify(&position, &proof).unwrap();
            assert!(pruned(&proof).iter().take(25).all(|flawed| verify(&game, flawed).is_err()), "{game:?}");
        }
    }
}

#[test]
fn the_check_names_each_kind_of_flaw() {
    let flaw = |black, white, rule, moves: &str| {
        let nodes: String = points(moves)
            .iter()
            .zip(Color::BOTH.iter().cycle())
            .map(|(&point, &color)| crate::record::sgf::move_node(color, point.into()))
            .collect();
        let (_, proof) = Proof::from_record(&format!("(;GM[4]{nodes})").parse().unwrap()).unwrap();
        verify(&composed(rule, black, white, Color::Black), &proof).err().map(|error| error.to_string())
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
fn a_review_finds_the_missed_win_and_the_losing_move() {
    // White answers an open three with one of its own, a move too late.
    let game = Game::from_moves(Rule::Freestyle, Size::default(), &points("h8h9i8i9j8j9k8j10l8")).unwrap();
    let moves = Engine::new().review(&game, &Limits::new().nodes(5000)).moves;
    assert_eq!((moves.len(), moves[8].score, moves[7].score), (9, Score::Win(1), Score::Loss(2)));
    let losing: Vec<_> =
        moves.iter().filter(|reviewed| reviewed.remark == Some(Remark::LosingMove)).collect();
    assert!(
        matches!(losing[..], [reviewed] if reviewed.color == Color::White && reviewed.best != reviewed.played)
    );

    let game = Game::from_moves(Rule::Freestyle, Size::default(), &points("h8c3i8c4j8c5o15")).unwrap();
    let last = Engine::new().review(&game, &Limits::new().nodes(5000)).moves.pop().unwrap();
    assert!(last.remark == Some(Remark::LosingMove) && last.best_score == Score::Win(3));
    let game = Game::from_moves(Rule::Freestyle, Size::default(), &points("h8g8i8g9j8a1k8a15o15")).unwrap();
    assert_eq!(
        Engine::new().review(&game, &Limits::new().nodes(5000)).moves[8].remark,
        Some(Remark::MissedWin)
    );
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
fn a_review_rates_passes_too() {
    let mut game = Game::from_moves(Rule::Freestyle, Size::default(), &points("h8g8i8g9j8a1k8a15")).unwrap();
    game.pass().unwrap();
    let review = Engine::new().review(&game, &Limits::new().nodes(5000));
    let last = &review.moves[8];
    assert_eq!((last.color, last.played, last.remark), (Color::Black, Move::Pass, Some(Remark::MissedWin)));
    assert!(review.moves.iter().map(|reviewed| reviewed.number).eq(1..=9));
}

#[test]
fn a_stopped_review_keeps_the_moves_that_it_finished() {
    struct ThreeMoves(Vec<usize>);

    impl Observer for ThreeMoves {
        fn should_stop(&mut self) -> bool {
            self.0.len() == 3
        }

        fn on_move_reviewed(&mut self, reviewed: &ReviewedMove) {
            self.0.push(reviewed.number);
        }
    }

    let game = Game::from_moves(Rule::Freestyle, Size::default(), &points("h8i9j7g9i7h7")).unwrap();
    let limits = Limits::new().nodes(2000);
    let mut seen = ThreeMoves(Vec::new());
    let stopped = Engine::new().review_with(&game, &limits, &mut seen);
    assert_eq!(seen.0, [6, 5, 4]);
    assert_eq!(stopped.moves, Engine::new().review(&game, &limits).moves[3..]);
}

#[test]
fn solving_and_review_ignore_the_level_and_leave_it() {
    let mut engine = Engine::new();
    engine.set_level(1);
    let lost = composed(Rule::Freestyle, "a1", "g8h8i8 g12h12i12", Color::Black);
    let unlimited = SolveOptions::new().time(Duration::MAX).proof_time(Duration::MAX);
    assert_eq!(engine.solve(&lost, &unlimited).unwrap().verdict, Verdict::Loss);
    let game = Game::from_moves(Rule::Freestyle, Size::default(), &points("h8c3i8c4j8c5o15")).unwrap();
    assert_eq!(engine.review(&game, &Limits::new().nodes(5000)).moves[6].best_score, Score::Win(3));
    assert_eq!(engine.think(&game, &Limits::new()).unwrap().nodes, 0);
}

fn reviewed(rule: Rule, moves: &str) -> Vec<ReviewedMove> {
    let game = Game::from_moves(rule, Size::default(), &points(moves)).unwrap();
    Engine::new().review(&game, &Limits::new().nodes(3000)).moves
}

#[test]
fn a_review_says_what_a_move_allows_or_misses() {
    let last = |rule, moves| reviewed(rule, moves).pop().unwrap();
    let both = last(Rule::Freestyle, "h8c3i8c4j8c5o15");
    assert_eq!(both.explanation.unwrap(), "misses a win by fours in 2, and allows a win by fours in 2");
    assert_eq!((both.best_line.len(), both.refutation.len(), both.best), (3, 3, both.best_line[0].into()));
    let missed = last(Rule::Freestyle, "h8g8i8g9j8a1k8a15o15");
    assert_eq!(missed.explanation.unwrap(), "misses five at l8");
    let foul = last(Rule::Renju, "f8a1g8a3h6a15h7o1h8").explanation.unwrap();
    assert!(foul.ends_with("is forbidden: a double three"), "{foul}");

    // White's closed three points at h8, an overline for Black.
    let mut game = composed(Rule::Renju, "e8f8g8i8j8 h3", "d8k8 h4h5h6", Color::Black);
    game.play("o15".parse().unwrap()).unwrap();
    let trapped = Engine::new().review(&game, &Limits::new().nodes(3000)).moves.remove(0);
    assert!(
        trapped
            .explanation
            .unwrap()
            .ends_with("allows a win by fours in 2: h8 is forbidden, so the four cannot be blocked")
    );
    assert_eq!(trapped.refutation, points("h7h8"));
}

#[test]
fn a_review_proves_the_win_behind_a_lopsided_estimate() {
    let explained = |moves: &str, best_value, value| {
        let mut game = Game::from_moves(Rule::Standard, Size::default(), &points(moves)).unwrap();
        let mut last = reviewed(Rule::Standard, moves).pop().unwrap();
        last.best_score = Score::Estimate(best_value);
        last.score = Score::Estimate(value);
        game.undo();
        last.explain(&game);
        last
    };
    // Black's h8 would make two open threes.
    let allowed = explained("f8a1g8a15h6o1h7o15", 0, -900);
    assert_eq!(allowed.explanation.unwrap(), "allows a forced win in 3");
    assert_eq!((allowed.score, allowed.refutation.len()), (Score::Loss(6), 5));
    let missed = explained("f8a1g8a15h6o1h7o15c13", 900, 0);
    assert_eq!(missed.explanation.unwrap(), "misses a forced win in 3");
    assert_eq!((missed.remark, missed.best_score), (Some(Remark::MissedWin), Score::Win(5)));
}

#[test]
fn scores_do_not_stick_while_the_players_find_the_engines_moves() {
    let mut game = Game::from_moves(Rule::Standard, Size::default(), &points("b2c3n13m12")).unwrap();
    for _ in 0..10 {
        game.play(Engine::new().think(&game, &Limits::new().nodes(3000)).unwrap().best).unwrap();
    }
    let moves = reviewed(Rule::Standard, &crate::game::format_moves(game.moves(), ""));
    let is_stuck = |run: &[ReviewedMove]| {
        run.iter().all(
            |each| matches!(each.score, Score::Estimate(value) if value.abs() == run[0].score.to_raw().abs()),
        )
    };
    // A few searches in a row may end in the same position.
    assert!(!moves.windows(6).any(is_stuck), "{moves:?}");
    assert!(moves.iter().all(|each| each.remark.is_none() || each.explanation.is_some()));
}
