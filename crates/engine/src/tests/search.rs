use std::collections::HashMap;
use std::time::Duration;

use fastrand::Rng;

use crate::{Analysis, AnalysisOptions, Engine, Limits};
use fivefold_core::search::{Params, Score};
use fivefold_rules::testing::{composed, five_points, lively_game, points};
use fivefold_rules::{Color, Game, Point, Rule, Size};

fn think(game: &Game, nodes: u64) -> Analysis {
    Engine::new().think(game, &Limits::new().nodes(nodes)).unwrap()
}

/// Plain minimax: positive for a win, larger when it is sooner.
fn perfect_score(game: &mut Game, known: &mut HashMap<Vec<(Point, Color)>, i32>) -> i32 {
    if let Some(outcome) = game.outcome() {
        return outcome.winner().map_or(0, |winner| if winner == game.to_move() { 1000 } else { -1000 });
    }
    let stones: Vec<_> = game.board().stones().collect();
    if let Some(&score) = known.get(&stones) {
        return score;
    }
    let moves: Vec<_> = game.board().empty_points().collect();
    let score = moves.into_iter().map(|point| perfect_score_of(game, point, known)).max().unwrap();
    known.insert(stones, score);
    score
}

fn perfect_score_of(game: &mut Game, point: Point, known: &mut HashMap<Vec<(Point, Color)>, i32>) -> i32 {
    game.play(point).unwrap();
    let score = -perfect_score(game, known);
    game.undo();
    score - score.signum()
}

#[test]
fn endgames_agree_with_minimax() {
    for rule in Rule::ALL {
        let rng = &mut Rng::with_seed(3);
        let mut proofs = 0;
        for round in 0..60 {
            let size = Size::new(6 + round % 2, 6).unwrap();
            let mut game = crowded_game(rule, size, rng);
            let mut engine = Engine::new();
            let known = &mut HashMap::new();
            let threads = [1, 1, 3][round % 3];
            engine.set_threads(threads);
            let found = engine.think(&game, &Limits::new().nodes(50_000 * threads as u64)).unwrap();
            let perfect = perfect_score(&mut game, known);
            let played = perfect_score_of(&mut game, found.best, known);
            match found.score {
                Score::Win(plies) => assert!(played >= 1000 - plies as i32, "{found:?} {game:?}"),
                Score::Loss(plies) => assert!(perfect <= plies as i32 - 1000, "{found:?} {game:?}"),
                Score::Estimate(_) => {}
            }
            // A foul ends a game a ply sooner than the five that the search counts to.
            assert!(
                played.signum() == perfect.signum() && (perfect - played <= i32::from(rule == Rule::Renju)),
                "{found:?} {game:?}"
            );
            proofs += usize::from(perfect != 0);
            if proofs == 6 {
                break;
            }
        }
        assert!(proofs >= 5, "{rule}: {proofs}");
    }
}

/// Eight empty points are left, and nobody can make five at once.
fn crowded_game(rule: Rule, size: Size, rng: &mut Rng) -> Game {
    loop {
        let mut order: Vec<_> = size.points().collect();
        rng.shuffle(&mut order);
        let stones = order[8..].iter().map(|&point| (point, Color::BOTH[usize::from(rng.u8(..5) > 2)]));
        let game =
            Game::from_stones(rule, size, stones.collect::<Vec<_>>(), Color::BOTH[rng.usize(..2)]).unwrap();
        if game.outcome().is_none() && five_points(game.board(), rule, game.to_move()).next().is_none() {
            return game;
        }
    }
}

#[test]
fn a_claimed_win_beats_a_stronger_defender_in_time() {
    for rule in Rule::ALL {
        let rng = &mut Rng::with_seed(5);
        let mut long_wins = 0;
        for _ in 0..150 {
            let mut game =
                lively_game(rule, Size::new(rng.usize(9..=20), 15).unwrap(), rng.usize(6..20), rng);
            let mut attacker = Engine::new();
            let limits = Limits::new().nodes(20_000).reuse_table();
            let winner = game.to_move();
            let stones = game.moves().len();
            let Score::Win(plies) = attacker.think(&game, &limits).unwrap().score else { continue };
            while game.outcome().is_none() {
                let found = if game.to_move() == winner {
                    attacker.think(&game, &limits).unwrap()
                } else {
                    think(&game, 60_000)
                };
                game.play(found.best).unwrap();
            }
            assert_eq!(game.outcome().unwrap().winner(), Some(winner), "{game:?}");
            assert!(
                game.moves().len() - stones <= plies as usize,
                "claimed {plies} after {stones}: {game:?}"
            );
            long_wins += usize::from(plies > 5);
            if long_wins == 4 {
                break;
            }
        }
        assert!(long_wins >= 3, "{rule}: {long_wins}");
    }
}

#[test]
fn takes_the_quickest_win() {
    let found = think(&composed(Rule::Freestyle, "c3d3e3 k9l9m10m11", "a15", Color::Black), 10_000);
    assert_eq!(found.score, Score::Win(3));
    // White's four can be blocked only on g5, a double three.
    let found = think(&composed(Rule::Renju, "e5f5g6g7l10", "k9j8i7", Color::White), 10_000);
    assert_eq!((found.best, found.score), (points("h6")[0], Score::Win(3)));
}

#[test]
fn resists_longest_when_lost() {
    // Two open threes cannot both be stopped, but Black's one four delays the end by two plies.
    let found = think(&composed(Rule::Freestyle, "a1b1c1", "f1 g8h8i8 g12h12i12", Color::Black), 50_000);
    assert!(points("d1e1").contains(&found.best));
    assert_eq!(found.score, Score::Loss(6));
}

#[test]
fn a_forced_move_comes_at_once_in_play_and_only_there() {
    let game = composed(Rule::Standard, "c8h9", "d8e8f8g8", Color::Black);
    let nodes = Limits::new().nodes(5000);
    let timed = nodes.clone().move_time(Duration::from_secs(1000));
    let on_a_clock = nodes.clone().clock(Duration::from_secs(100_000), Duration::ZERO);
    let played = |limits| Engine::new().think(&game, limits).unwrap();
    let analyzed = |limits| Engine::new().analyze(&game, limits, &AnalysisOptions::new()).unwrap();
    let for_play = nodes.clone().for_play();
    for found in [played(&timed), played(&on_a_clock), analyzed(&on_a_clock), analyzed(&for_play)] {
        assert_eq!((found.best, found.depth, found.is_cut_short), (points("h8")[0], 1, true));
        assert!(found.nodes < 100);
    }
    for found in [played(&nodes), analyzed(&nodes), analyzed(&timed)] {
        assert_eq!((found.best, found.nodes, found.is_cut_short), (points("h8")[0], 5000, false));
    }
}

#[test]
fn a_forced_move_in_play_keeps_the_proof_of_an_earlier_search() {
    let moves = points("h8i7j8k8l8i9i6j9i10k9l9h9");
    let game = Game::from_moves(Rule::Freestyle, Size::default(), &moves).unwrap();
    let limits = Limits::new().nodes(20_000).reuse_table();
    let mut engine = Engine::new();
    assert!(!engine.think(&game, &limits.clone().for_play()).unwrap().score.is_proven());
    let searched = engine.think(&game, &limits).unwrap();
    let played = engine.think(&game, &limits.for_play()).unwrap();
    assert!(searched.score.is_loss() && played.nodes < 100, "{searched:?} {played:?}");
    assert_eq!(played.score, searched.score);
}

#[test]
fn scores_are_read_as_they_are_written() {
    for score in [Score::Estimate(-35), Score::Estimate(i32::MIN), Score::Win(7), Score::Loss(4)] {
        assert_eq!(score.to_string().parse(), Ok(score));
        assert!((0.0..=1.0).contains(&score.win_rate()));
    }
    assert_eq!("+m3".parse(), Ok(Score::Win(3)));
    assert!(["", "M", "+M", "+M+3", "-M-3", "3.5", "é"].iter().all(|bad| bad.parse::<Score>().is_err()));
}

/// Windows and WebAssembly give a megabyte.
#[test]
fn a_long_line_fits_half_a_megabyte_of_stack() {
    let search = || {
        let mut engine = Engine::new();
        // One move at each node, and no cuts.
        for name in
            ["move_count_base", "move_count_per_ply", "move_count_per_square", "cost_spread", "cost_pv"]
        {
            assert!(engine.set_parameter(name, i32::MIN));
        }
        for name in ["iteration_depth", "razor_per_ply", "futility_per_ply", "cost_downside", "cost_upside"] {
            assert!(engine.set_parameter(name, i32::MAX));
        }
        let game = composed(Rule::Caro, "h8", "i9", Color::Black);
        engine.think(&game, &Limits::new().nodes(100_000)).unwrap().selective_depth
    };
    let deepest = std::thread::Builder::new().stack_size(512 << 10).spawn(search).unwrap().join().unwrap();
    assert!(deepest >= 40, "{deepest}");
}

#[test]
fn parameters_start_in_range_and_any_extreme_is_safe() {
    let rng = &mut Rng::with_seed(6);
    for rule in Rule::ALL.repeat(8) {
        let mut engine = Engine::new();
        let mut defaults = engine.tuning.for_rule(rule).clone();
        for tunable in Params::TUNABLES {
            assert!((tunable.min..=tunable.max).contains((tunable.field)(&mut defaults)), "{}", tunable.name);
            assert!(engine.tuning.set(tunable.name, if rng.bool() { i32::MIN } else { i32::MAX }));
        }
        let game = lively_game(rule, Size::default(), 5, rng);
        assert!(engine.think(&game, &Limits::new().nodes(20_000)).unwrap().depth > 0);
    }
}
