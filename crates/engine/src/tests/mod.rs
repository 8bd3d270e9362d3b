mod agreement;
mod search;
mod time;

use std::sync::LazyLock;
use std::time::Duration;

use super::analysis::referee_move;
use super::*;
use fivefold_core::clock::Instant;
use fivefold_rules::testing::{composed, played, points};
use fivefold_rules::{Color, Point};

/// What every engine in this crate's tests evaluates with, so that a new network changes none of them.
pub(crate) fn fixed_evaluation() -> EvalConfig {
    static NETWORK: LazyLock<Evaluation> =
        LazyLock::new(|| Evaluation::network(include_bytes!("../../../../tests/fixtures/v4.net")).unwrap());
    Evaluation::clone(&NETWORK).0
}

fn quiet_game() -> Game {
    composed(Rule::Freestyle, "h8j9", "i8h10", Color::Black)
}

#[test]
fn node_and_depth_limits_repeat_exactly() {
    let mut engine = Engine::new();
    for limits in [Limits::new().nodes(30_000), Limits::new().depth(8)] {
        let [first, second] = [(); 2]
            .map(|()| Analysis { time: Duration::ZERO, ..engine.think(&quiet_game(), &limits).unwrap() });
        assert_eq!(first, second);
        assert!(first.nodes == 30_000 || first.depth == 8, "{first:?}");
    }
}

#[test]
fn a_stalled_search_with_no_time_left_stops_at_once() {
    let stall = || {
        std::thread::sleep(Duration::from_millis(20));
        false
    };
    let found = Engine::new().think_until(&quiet_game(), &Limits::new().move_time(Duration::ZERO), stall);
    assert!(found.as_ref().is_ok_and(|found| (1..20).contains(&found.nodes)), "{found:?}");
}

#[test]
#[should_panic = "injected"]
fn a_fault_in_the_search_is_loud() {
    let _ = Engine::new().think_until(&quiet_game(), &Limits::new().nodes(9999), || panic!("injected"));
}

#[test]
fn in_a_tournament_a_fault_still_yields_a_sound_move() {
    let game = composed(Rule::Renju, "h8j9", "i8h10", Color::Black);
    let mut engine = Engine::new();
    engine.survive_faults();
    let found = engine.think_until(&game, &Limits::new().nodes(9999), || panic!("injected")).unwrap();
    assert!(game.is_legal(found.best) && found.depth == 0);
    assert!(engine.think(&game, &Limits::new().nodes(999)).unwrap().depth > 0);
}

#[test]
fn the_referee_wins_blocks_and_avoids_fouls() {
    let choice = |black, white| referee_move(&composed(Rule::Renju, black, white, Color::Black)).moves;
    assert_eq!(choice("a1a2a3a4", "o1o2o3o4"), points("a5"));
    assert_eq!(choice("a1", "o1o2o3o4"), points("o5"));
    assert_ne!(choice("f8g8h6h7", ""), points("h8"));
}

#[test]
fn a_foul_is_played_only_when_nothing_else_is_left() {
    let size = Size::new(6, 5).unwrap();
    let last = Point::new(3, 0);
    let color = |point: Point| {
        if point.y == 0 || (point.x / 2 + point.y).is_multiple_of(2) { Color::Black } else { Color::White }
    };
    let stones = size.points().filter(|&point| point != last).map(|point| (point, color(point)));
    let game = Game::from_stones(Rule::Renju, size, stones, Color::Black).unwrap();
    let found = Engine::new().think(&game, &Limits::new().nodes(100)).unwrap();
    assert_eq!((found.best, found.score), (last, Score::Loss(1)));
}

#[test]
fn the_table_stays_within_the_memory_limit() {
    let budget = Limits::new().move_time(Duration::from_secs(300)).budget(&quiet_game(), Instant::now());
    let mut storage = Storage::default();
    assert!((250_000_000..320_000_000).contains(&storage.ready_for(&budget).unwrap().0.bytes()));
    storage.set_table_limit(1 << 30);
    assert_eq!(storage.ready_for(&budget).unwrap().0.bytes() >> 20, 292);
    storage.set_limit(70_000_000);
    assert!((16_000_000..40_000_000).contains(&storage.ready_for(&budget).unwrap().0.bytes()));
    storage.set_threads(256);
    assert!(storage.ready_for(&budget).unwrap().2 < 7);
}

fn analyze(game: &Game, options: &AnalysisOptions, nodes: u64) -> Analysis {
    Engine::new().analyze(game, &Limits::new().nodes(nodes), options).unwrap()
}

#[test]
fn several_lines_are_distinct_ordered_and_scored_on_their_own() {
    // Only the two ends of White's open three hold.
    let game = composed(Rule::Freestyle, "h9i10g11", "g8h8i8", Color::Black);
    let found = analyze(&game, &AnalysisOptions::new().lines(4), 60_000);
    let mut holding = [found.lines[0].moves[0], found.lines[1].moves[0]];
    holding.sort_unstable();
    assert_eq!(holding[..], points("f8j8"));
    assert!(found.lines.is_sorted_by_key(|line| -line.score.to_raw()));
    assert!(
        found.lines[2..]
            .iter()
            .all(|line| line.score == Score::Loss(4) && found.refuted.contains(&line.moves[0]))
    );
    assert_ne!(found.lines[2].moves[0], found.lines[3].moves[0]);
}

#[test]
fn wherever_a_search_stops_its_lines_are_sorted_legal_and_whole() {
    for (rule, moves, count) in [(Rule::Freestyle, "h8a1i8a15j8", 2), (Rule::Renju, "h8h9h10h11", 8)] {
        let game = played(rule, moves);
        for nodes in [6000, 9000, 14_000, 20_000, 50_000] {
            let found = analyze(&game, &AnalysisOptions::new().lines(count).merge_mirrors(), nodes);
            assert!(found.lines.is_sorted_by_key(|line| -line.score.to_raw()), "{found:?}");
            assert_eq!((found.lines.len(), &found.line), (count, &found.lines[0].moves));
            for line in &found.lines {
                let mut end = game.clone();
                line.moves.iter().for_each(|&point| end.play(point).unwrap());
                assert!(line.moves.len() > 1 || found.depth < 3, "{found:?}");
                assert!(line.score != Score::Loss(4) || end.outcome().is_some(), "{found:?}");
                assert!(
                    found.lines.iter().all(|other| !game.mirrors(line.moves[0]).contains(&other.moves[0]))
                );
            }
        }
    }
}

#[test]
fn a_search_that_stops_at_once_proves_nothing() {
    for nodes in 1..20 {
        let found = analyze(
            &composed(Rule::Freestyle, "h9i10g11", "g8h8i8", Color::Black),
            &AnalysisOptions::new(),
            nodes,
        );
        assert!(matches!(found.score, Score::Estimate(_)), "{found:?}");
    }
}

#[test]
fn lines_that_had_no_search_are_left_out() {
    let game = played(Rule::Freestyle, "h8i9j7");
    let options = AnalysisOptions::new().lines(10);
    let whole = Engine::new().analyze(&game, &Limits::new().depth(1), &options).unwrap();
    let scores = |found: &Analysis| found.lines.iter().map(|line| (line.moves[0], line.score)).collect();
    let all: Vec<_> = scores(&whole);
    for nodes in [whole.nodes / 4, whole.nodes / 2, whole.nodes * 3 / 4] {
        let searched: Vec<_> = scores(&analyze(&game, &options, nodes));
        assert!((2..10).contains(&searched.len()), "{searched:?}");
        assert!(searched.iter().all(|line| all.contains(line)), "{searched:?} {all:?}");
    }
}

#[test]
fn a_ban_leaves_the_next_best_move() {
    let best = |white, banned| {
        let game = composed(Rule::Freestyle, "d8e8f8g8 k3l3m3", white, Color::Black);
        analyze(&game, &AnalysisOptions::new().exclude(points(banned)), 5000)
    };
    assert_eq!(best("c8", "a1z99").score, Score::Win(1));
    assert_eq!(best("c8", "h8").score, Score::Win(3));
    assert_eq!(best("c8a1a2a3a4", "h8").best, points("a5")[0]);
}

#[test]
fn varied_play_chooses_among_equal_moves_but_keeps_the_only_good_one() {
    let choices = |game: &Game| {
        let best = |seed| {
            let mut engine = Engine::new();
            engine.set_seed(seed);
            engine
                .analyze(game, &Limits::new().nodes(3000), &AnalysisOptions::new().varied(true))
                .unwrap()
                .best
        };
        (0..12).map(best).collect::<std::collections::HashSet<_>>()
    };
    assert!(choices(&composed(Rule::Freestyle, "h8", "", Color::White)).len() > 2);
    assert_eq!(
        choices(&composed(Rule::Freestyle, "d8e8f8g6g7", "c8", Color::Black)),
        points("g8").into_iter().collect()
    );
}

#[derive(Default)]
struct Reports(Vec<Analysis>);

impl Observer for Reports {
    fn on_progress(&mut self, analysis: &Analysis) {
        self.0.push(analysis.clone());
    }
}

#[test]
fn each_depth_is_reported_and_watching_changes_nothing() {
    let mut reports = Reports::default();
    let limits = Limits::new().depth(7);
    let options = AnalysisOptions::new().lines(2);
    let found = Engine::new().analyze_with(&quiet_game(), &limits, &options, &mut reports).unwrap();
    assert!(reports.0.iter().map(|report| (report.depth, report.lines.len())).eq((1..=7).zip([2; 7])));
    assert_eq!((&reports.0[6].lines, reports.0[6].nodes), (&found.lines, found.nodes));
    assert_eq!(Engine::new().analyze(&quiet_game(), &limits, &options).unwrap().lines, found.lines);
}

#[test]
fn threads_share_the_nodes_and_keep_proofs_real() {
    let mut engine = Engine::new();
    engine.set_threads(3);
    let mut reports = Reports::default();
    let limits = Limits::new().nodes(90_000);
    let found = engine.analyze_with(&quiet_game(), &limits, &AnalysisOptions::new(), &mut reports).unwrap();
    // The main thread reports, and stops at its third. What comes on top is the helpers' work.
    assert!(reports.0.last().is_some_and(|last| last.nodes <= 30_000), "{:?}", reports.0);
    assert!((30_001..=90_000).contains(&found.nodes), "{found:?}");
    let won = composed(Rule::Freestyle, "d8e8f8g6g7", "c8", Color::Black);
    assert_eq!(engine.think(&won, &Limits::new().nodes(30_000)).unwrap().score, Score::Win(5));
    engine.survive_faults();
    assert_eq!(
        engine.think_until(&quiet_game(), &Limits::new().depth(99), || panic!("injected")).unwrap().depth,
        0
    );
}

#[test]
fn balancing_stones_bring_the_score_near_the_target() {
    let mut engine = Engine::new();
    engine.set_seed(1);
    let miss = |(count, target): (usize, i32)| {
        let mut game = quiet_game();
        let balanced =
            engine.balance(&game, count, target, &Limits::new().nodes(300_000), &(), &mut || false).unwrap();
        assert_eq!(balanced.stones.len(), count);
        balanced.stones.iter().for_each(|&point| game.play(point).unwrap());
        let score = engine.think(&game, &Limits::new().nodes(20_000)).unwrap().score.to_raw();
        let movers_score = if count == 1 { -score } else { score };
        movers_score.abs_diff(target)
    };
    // A score swings from one search to the next, so one in a few may miss.
    let misses = [(1, 0), (2, 0), (2, -200), (1, -200), (1, -100), (2, 200)].map(miss);
    assert!(misses.iter().filter(|&&miss| miss < 150).count() >= 4, "{misses:?}");
}

#[test]
fn swap2_takes_the_better_side_and_varies_its_openings() {
    let mut engine = Engine::new();
    engine.set_seed(2);
    let mut choose = |black, white, mover| {
        engine.swap2(
            &composed(Rule::Standard, black, white, mover),
            &Limits::new().nodes(30_000),
            &(),
            &mut || false,
        )
    };
    assert_eq!(choose("g7h7", "o15", Color::White).unwrap(), Swap2Choice::TakeBlack);
    assert!(matches!(choose("a1o1o15", "g7g8", Color::White).unwrap(), Swap2Choice::TakeWhite(_)));
    assert!(choose("g7", "", Color::White).is_err());
    let offers = [(); 2].map(|()| choose("", "", Color::Black).unwrap());
    assert!(
        offers[0] != offers[1]
            && offers.iter().all(|offer| matches!(offer, Swap2Choice::Offer(stones) if stones.len() == 3))
    );
}
