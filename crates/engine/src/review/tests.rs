//! What a review says of a game.

use crate::{Engine, Limits, Observer, Remark, ReviewedMove, SolveOptions, Verdict};
use fivefold_core::search::Score;
use fivefold_rules::testing::{composed, played, points};
use fivefold_rules::{Color, Game, Move, Rule, Size};

#[test]
fn a_review_finds_the_missed_win_and_the_losing_move() {
    // White answers an open three with one of its own, a move too late.
    let game = played(Rule::Freestyle, "h8h9i8i9j8j9k8j10l8");
    let moves = Engine::new().review(&game, &Limits::new().nodes(5000)).moves;
    assert_eq!((moves.len(), moves[8].score, moves[7].score), (9, Score::Win(1), Score::Loss(2)));
    let losing: Vec<_> =
        moves.iter().filter(|reviewed| reviewed.remark == Some(Remark::LosingMove)).collect();
    assert!(
        matches!(losing[..], [reviewed] if reviewed.color == Color::White && reviewed.best != reviewed.played)
    );

    let game = played(Rule::Freestyle, "h8c3i8c4j8c5o15");
    let last = Engine::new().review(&game, &Limits::new().nodes(5000)).moves.pop().unwrap();
    assert!(last.remark == Some(Remark::LosingMove) && last.best_score == Score::Win(3));
    let game = played(Rule::Freestyle, "h8g8i8g9j8a1k8a15o15");
    assert_eq!(
        Engine::new().review(&game, &Limits::new().nodes(5000)).moves[8].remark,
        Some(Remark::MissedWin)
    );
}

#[test]
fn a_review_rates_passes_too() {
    let mut game = played(Rule::Freestyle, "h8g8i8g9j8a1k8a15");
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

    let game = played(Rule::Freestyle, "h8i9j7g9i7h7");
    let limits = Limits::new().nodes(2000);
    let mut seen = ThreeMoves(Vec::new());
    let stopped = Engine::new().review_with(&game, &limits, &mut seen);
    assert_eq!(seen.0, [6, 5, 4]);
    assert_eq!(stopped.moves, Engine::new().review(&game, &limits).moves[3..]);
}

fn reviewed(rule: Rule, moves: &str) -> Vec<ReviewedMove> {
    let game = played(rule, moves);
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
fn a_review_gives_the_shortest_win_that_it_can_find() {
    let explained = |moves: &str, best_score, score| {
        let mut game = played(Rule::Standard, moves);
        let mut last = reviewed(Rule::Standard, moves).pop().unwrap();
        (last.best, last.best_score, last.score) = (Move::Pass, best_score, score);
        game.undo();
        last.explain(&game);
        last
    };
    // Black's h8 would make two open threes.
    let allowed = explained("f8a1g8a15h6o1h7o15", Score::Estimate(0), Score::Loss(30));
    assert_eq!(allowed.explanation.unwrap(), "allows a forced win in 3");
    assert_eq!((allowed.score, allowed.refutation.len()), (Score::Loss(6), 5));
    let missed = explained("f8a1g8a15h6o1h7o15c13", Score::Win(29), Score::Estimate(0));
    assert_eq!(missed.explanation.unwrap(), "misses a forced win in 3");
    assert_eq!(missed.best_score, Score::Win(5));
    let not_missed = explained("f8a1g8a15h6o1h7o15h8", Score::Win(29), Score::Estimate(0));
    assert_eq!((not_missed.remark, not_missed.score), (None, Score::Win(5)));
}

#[test]
fn a_proven_loss_is_carried_back_to_the_last_move_that_had_a_rival() {
    const NODES: u64 = 200_000;
    let moves = points("h8h7j6j5g5f6i7k5j8h6g8i8g9f10g11g7");
    let game = Game::from_moves(Rule::Renju, Size::default(), &moves).unwrap();
    let review = Engine::new().review(&game, &Limits::new().nodes(NODES)).moves;
    let losing = review.iter().find(|each| each.remark == Some(Remark::LosingMove)).unwrap();
    assert!(losing.color == Color::White && losing.number <= 6, "{losing:?}");
    for later in &review[losing.number..] {
        let is_lost = later.best_score.is_loss() && later.best == later.played;
        assert!(later.color == Color::Black || (is_lost && later.remark.is_none()), "{later:?}");
    }
    let mut better = Game::from_moves(Rule::Renju, Size::default(), &moves[..losing.number - 1]).unwrap();
    better.play_move(losing.best).unwrap();
    assert_ne!(
        Engine::new().solve(&better, &SolveOptions::new().nodes(NODES)).unwrap().verdict,
        Verdict::Win
    );
}

#[test]
fn a_review_can_be_stopped_while_it_solves() {
    let game = played(Rule::Standard, "a1o15");
    // The search ends at its depth, and leaves the solver, with nothing to find, all the nodes there are.
    let limits = Limits::new().depth(1).nodes(u64::MAX);
    let mut polls = 0;
    let review = Engine::new().review_with(&game, &limits, &mut || {
        polls += 1;
        polls > 500
    });
    assert!(review.moves.is_empty());
}

#[test]
fn scores_do_not_stick_while_the_players_find_the_engines_moves() {
    let mut game = played(Rule::Standard, "b2c3n13m12");
    for _ in 0..10 {
        game.play(Engine::new().think(&game, &Limits::new().nodes(3000)).unwrap().best).unwrap();
    }
    let moves = reviewed(Rule::Standard, &fivefold_rules::format_moves(game.moves(), ""));
    let is_stuck = |run: &[ReviewedMove]| {
        run.iter().all(
            |each| matches!(each.score, Score::Estimate(value) if value.abs() == run[0].score.to_raw().abs()),
        )
    };
    assert!(!moves.windows(4).any(is_stuck), "{moves:?}");
    assert!(moves.iter().all(|each| each.remark.is_none() || each.explanation.is_some()));
}
