//! Analysis, the solver, its lists and the review, held to each other.

use fastrand::Rng;

use crate::{Analysis, AnalysisOptions, Engine, Limits, Score, Solution, SolveOptions, Verdict};
use fivefold_rules::testing::{lively_game, played, points};
use fivefold_rules::{Game, Move, Point, Rule, Size};

const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
const NODES: u64 = 8000;
/// Many times what each example needs.
const AMPLE: u64 = 20_000_000;

fn after(game: &Game, turn: impl Into<Move>) -> Game {
    let mut game = game.clone();
    game.play_move(turn.into()).unwrap();
    game
}

fn analyze(game: &Game, nodes: u64) -> Analysis {
    Engine::new().analyze(game, &Limits::new().nodes(nodes), &AnalysisOptions::new()).unwrap()
}

fn solve(game: &Game, nodes: u64) -> Solution {
    Engine::new().solve(game, &SolveOptions::new().nodes(nodes)).unwrap()
}

fn is_refuted(game: &Game, turn: impl Into<Move>, nodes: u64) -> bool {
    let after = after(game, turn);
    after.outcome().is_none() && solve(&after, nodes).verdict == Verdict::Win
}

/// Games of a weak player against itself, which are short and full of mistakes.
fn self_play(seed: u64, count: usize) -> impl Iterator<Item = Game> {
    let mut rng = Rng::with_seed(seed);
    RULES.into_iter().cycle().take(count).map(move |rule| {
        let mut engine = Engine::new();
        engine.set_seed(rng.u64(..));
        engine.set_level(5);
        let mut game = lively_game(rule, Size::default(), 4, &mut rng);
        while game.outcome().is_none() && game.moves().len() < 30 {
            game.play(engine.think(&game, &Limits::new().nodes(500)).unwrap().best).unwrap();
        }
        game
    })
}

/// Every position of `game` that goes on, the last first.
fn positions(mut game: Game) -> impl Iterator<Item = Game> {
    std::iter::from_fn(move || game.undo().map(|_| game.clone())).filter(|game| game.moves().len() >= 4)
}

#[test]
fn a_score_agrees_with_that_of_the_best_child() {
    let mut gaps = Vec::new();
    let mut proofs = 0;
    for game in self_play(1, 9).flat_map(positions) {
        let found = analyze(&game, NODES);
        let child = after(&game, found.best);
        if child.outcome().is_some() {
            continue;
        }
        let later = analyze(&child, NODES).score.a_move_earlier();
        match (found.score, later) {
            (Score::Win(_), Score::Loss(_)) | (Score::Loss(_), Score::Win(_)) => panic!("{game:?}"),
            (Score::Estimate(_), _) => assert_eq!(found.nodes, NODES, "{game:?}"),
            _ => proofs += 1,
        }
        gaps.push((found.score.win_rate() - later.win_rate()).abs());
    }
    // One more ply may always reveal something, but seldom does.
    let surprises = gaps.iter().filter(|&&gap| gap >= 0.25).count();
    assert!(proofs >= 10 && gaps.len() >= 50 && surprises <= gaps.len() / 10, "{proofs} {gaps:?}");
}

#[test]
fn the_lists_agree_with_the_solver() {
    let options = SolveOptions::new().nodes(NODES);
    let (mut won, mut listed) = (0, 0);
    for game in self_play(2, 9) {
        // The earliest wins are the hardest, and have the most defences a move before.
        let wins: Vec<_> =
            positions(game).filter(|game| solve(game, NODES).verdict == Verdict::Win).collect();
        for mut game in wins.into_iter().rev().take(2) {
            let all = Engine::new().winning_moves(&game, &options).unwrap();
            assert!(all.moves.contains(&solve(&game, NODES).line[0]), "{game:?}");
            game.undo();
            let defences = Engine::new().defences(&game, &options).unwrap();
            assert_eq!(defences.own.verdict, solve(&game, NODES).verdict);
            assert!(!defences.list.moves.iter().any(|&point| is_refuted(&game, point, NODES)), "{game:?}");
            won += 1;
            listed += defences.list.moves.len();
        }
    }
    assert!(won >= 6 && listed >= 3, "{won} {listed}");
}

#[test]
fn the_solver_refutes_no_move_that_a_review_lets_stand() {
    let mut better_moves = 0;
    for game in self_play(3, 6) {
        let review = Engine::new().review(&game, &Limits::new().nodes(NODES));
        for (before, reviewed) in positions(game).zip(review.moves.iter().rev()) {
            assert_eq!(before.moves().len() + 1, reviewed.number);
            for (turn, score) in [(reviewed.played, reviewed.score), (reviewed.best, reviewed.best_score)] {
                assert!(score.is_loss() || !is_refuted(&before, turn, NODES), "{reviewed:?}");
            }
            if reviewed.best != reviewed.played {
                assert!(!reviewed.best_score.is_loss(), "{reviewed:?}");
                better_moves += 1;
            }
        }
    }
    assert!(better_moves >= 10, "{better_moves}");
}

#[test]
fn a_forced_move_is_searched_like_any_other() {
    let lost = analyze(&played(Rule::Freestyle, "h8i7j8k8l8i9i6j9i10k9l9h9"), AMPLE);
    assert!(lost.best == points("g9")[0] && matches!(lost.score, Score::Loss(..=10)), "{lost:?}");
    let forced = played(Rule::Freestyle, "h8h7h6i6i4j7g7j5g8k8l9k4");
    let found = analyze(&forced, 200_000);
    let later = analyze(&after(&forced, found.best), 200_000).score.a_move_earlier();
    assert!((found.score.win_rate() - later.win_rate()).abs() < 0.2, "{found:?} {later}");
}

#[test]
fn a_move_that_loses_to_a_quiet_win_is_no_defence() {
    let game = played(Rule::Renju, "h8i7j6j5i5h4j8");
    let g4: Point = "g4".parse().unwrap();
    let nodes = solve(&after(&game, g4), AMPLE).nodes * 5 / 4;
    assert!(is_refuted(&game, g4, nodes));
    let list = Engine::new().defences(&game, &SolveOptions::new().nodes(nodes)).unwrap().list;
    assert!(!list.moves.contains(&g4) && !list.undecided.contains(&g4), "{list:?}");
    assert!(!list.moves.iter().any(|&point| is_refuted(&game, point, nodes)), "{list:?}");
}

#[test]
fn a_defence_whose_search_is_stopped_is_undecided() {
    struct UntilListed(bool);

    impl crate::Observer for UntilListed {
        fn should_stop(&mut self) -> bool {
            self.0
        }

        fn on_defences(&mut self, _: &crate::Defences, _: usize) {
            self.0 = true;
        }
    }

    let game = played(Rule::Standard, "g8a1h8a15i8");
    let options = SolveOptions::new().nodes(3000);
    let list = Engine::new().defences_with(&game, &options, &mut UntilListed(false)).unwrap().list;
    assert!(list.moves.is_empty() && list.undecided.contains(&points("f8")[0]), "{list:?}");
}

#[test]
fn the_list_of_wins_holds_a_quiet_one_and_hides_no_open_move() {
    let game = played(Rule::Renju, "h8i7j6j5i5h4j8k8");
    let nodes = solve(&game, AMPLE).nodes * 5 / 4;
    let list = |nodes| Engine::new().winning_moves(&game, &SolveOptions::new().nodes(nodes)).unwrap();
    let first = solve(&game, nodes).line[0];
    assert!(list(nodes).moves.contains(&first));
    for cut_short in [list(nodes / 100), list(nodes / 4)] {
        assert!(cut_short.moves.contains(&first) || cut_short.undecided.contains(&first), "{cut_short:?}");
    }
}
