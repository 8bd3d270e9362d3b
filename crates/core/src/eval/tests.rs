use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;

use super::nnue::{Network, Shape};
use super::patterns::{PatternEvaluator, grid_offset, prior_features};
use super::weights::{Weights, layout};
use super::{
    BEST_CHANCE, EvalConfig, Evaluator, PRIOR_UNIT, RatedMove, Source, StaticEval, Uncertainty,
    relative_chance,
};
use crate::simd::Simd;
use crate::threat::{Cell, FreestyleKind, Position, RenjuKind, RuleKind, for_rule};
use fivefold_rules::testing::{composed, lively_game, lively_move};
use fivefold_rules::{Color, Game, Point, Rule, Size};

const NETWORK_V1: &[u8] = include_bytes!("../../../../tests/fixtures/v1.net");
const NETWORK_V2: &[u8] = include_bytes!("../../../../tests/fixtures/v2.net");
const NETWORK_V3: &[u8] = include_bytes!("../../../../tests/fixtures/v3.net");
const NETWORK_V4: &[u8] = include_bytes!("../../../../tests/fixtures/v4.net");
const NETWORK_V5: &[u8] = include_bytes!("../../../../tests/fixtures/v5.net");
const PATTERNS_V1: &[u8] = include_bytes!("../../../../tests/fixtures/v1-patterns.bin");

fn opinion<R: RuleKind>(
    evaluator: &mut Evaluator,
    position: &Position<R>,
    is_value_first: bool,
) -> (Option<StaticEval>, StaticEval, Vec<RatedMove>) {
    let mut moves: Vec<_> = position.empty_cells().cells().map(|cell| RatedMove::new(cell, 0)).collect();
    // The priors reuse the value's work if it came first, so both orders must agree.
    let early = is_value_first.then(|| evaluator.static_eval(position));
    evaluator.rate_moves(position, position.ply() % 3 == 1, &mut moves);
    evaluator.mix_priors(position, position.ply() % 3 == 1, &mut moves);
    (evaluator.refined_eval(position), early.unwrap_or_else(|| evaluator.static_eval(position)), moves)
}

#[test]
fn lazy_updates_in_every_kernel_match_fresh_scalar_sums() {
    fn check<R: RuleKind>(rule: Rule, size: Size, eval_config: &EvalConfig) {
        let rng = &mut Rng::with_seed(2);
        let mut game = lively_game(rule, size, 6, rng);
        let mut position = Position::<R>::new(&game);
        let scalar = EvalConfig { simd: Simd::available().next().unwrap(), ..eval_config.clone() };
        let mut lazy = eval_config.evaluator(&position, rule, size);
        for _ in 0..300 {
            if position.ply() > 0 && rng.u8(..5) < 2 {
                game.undo();
                position.undo();
                lazy.rewind(position.ply());
            } else if let Some(point) = lively_move(&game, rng) {
                game.play(point).unwrap();
                position.make(point.into());
            }
            if rng.u8(..3) == 0 {
                assert_eq!(
                    opinion(&mut lazy, &position, rng.bool()),
                    opinion(&mut scalar.evaluator(&position, rule, size), &position, true)
                );
            }
        }
    }
    let mixing = Source::Network(Arc::new(Network::from_bytes(NETWORK_V5).unwrap()));
    let networks = Simd::available().map(|simd| EvalConfig { simd, source: mixing.clone() });
    for eval_config in
        networks.chain([EvalConfig { source: Source::EmbeddedPatterns, ..EvalConfig::default() }])
    {
        for (rule, size) in Rule::ALL.into_iter().zip(["22", "15", "20x13", "5", "7x22"]) {
            for_rule!(rule, check(rule, size.parse().unwrap(), &eval_config));
        }
    }
}

fn value(source: Source, game: &Game) -> StaticEval {
    let position = Position::<FreestyleKind>::new(game);
    EvalConfig { source, ..EvalConfig::default() }
        .evaluator(&position, game.rule(), game.size())
        .static_eval(&position)
}

#[test]
fn values_ignore_mirrors_and_the_names_of_the_colours() {
    let game = lively_game(Rule::Freestyle, Size::default(), 11, &mut Rng::with_seed(9));
    let stones = game.board().stones().map(|(point, color)| (Point::new(14 - point.y, point.x), !color));
    let turned = Game::from_stones(game.rule(), game.size(), stones, !game.to_move()).unwrap();
    assert_eq!(value(Source::Embedded, &game), value(Source::Embedded, &turned));
}

#[test]
fn offset_classes_do_not_wrap_around_the_grid() {
    let offset_class = |cell, from| layout::offset_class(grid_offset(cell, from));
    let points: Vec<Point> = Size::new(22, 22).unwrap().points().collect();
    for &a in &points {
        assert_eq!(offset_class(a.into(), Cell::NONE), 0);
        for &b in &points {
            let dx = usize::from(a.x.abs_diff(b.x));
            let dy = usize::from(a.y.abs_diff(b.y));
            assert_eq!(
                offset_class(a.into(), b.into()),
                if dx.max(dy) > 4 { 0 } else { 8 * dx.max(dy) + dx.min(dy) }
            );
        }
    }
}

#[test]
fn pattern_priors_are_the_sum_of_their_features() {
    let rng = &mut Rng::with_seed(4);
    let weights = Network::embedded(Rule::Renju).patterns.clone();
    let mut game = lively_game(Rule::Renju, Size::default(), 9, rng);
    let mut position = Position::<RenjuKind>::new(&game);
    let evaluator = PatternEvaluator::new(weights.clone(), &position);
    for threatened in [false, false, true, true] {
        let block = weights.block(position.side());
        for cell in position.empty_cells().cells() {
            let expected: i32 =
                prior_features(&position, threatened)(cell).iter().map(|&at| i32::from(block[at])).sum();
            assert_eq!(evaluator.priors(&position, threatened)(cell), expected);
        }
        let point = lively_move(&game, rng).unwrap();
        game.play(point).unwrap();
        position.make(point.into());
    }
}

fn sample_game() -> Game {
    composed(Rule::Freestyle, "h8i9g9", "h9j10f7", Color::Black)
}

/// The value of one position, and the priors of three of its moves.
fn sample_opinion(source: Source) -> (StaticEval, [i32; 3]) {
    let game = sample_game();
    let priors = super::priors(&game, &EvalConfig { source: source.clone(), ..EvalConfig::default() });
    let prior =
        |name: &str| priors.iter().find(|rated| rated.cell().point().to_string() == name).unwrap().prior();
    (value(source, &game), ["i7", "f10", "k11"].map(prior))
}

#[test]
fn version_1_pattern_weights_open_whole_and_mean_the_same() {
    let patterns = Weights::from_bytes(PATTERNS_V1).unwrap();
    assert!(patterns.to_bytes() == PATTERNS_V1);
    assert_eq!(sample_opinion(Source::Patterns(Arc::new(patterns))).0, StaticEval::typical(192));
}

#[test]
fn older_networks_open_whole_and_mean_the_same() {
    let version_4 = StaticEval {
        downside: Uncertainty::from_bits(4),
        upside: Uncertainty::from_bits(5),
        ..StaticEval::typical(778)
    };
    for (bytes, shape_len, eval, priors) in [
        (NETWORK_V1, 0, StaticEval::typical(423), [379, 302, -262]),
        (NETWORK_V2, 0, StaticEval::typical(499), [360, 290, -282]),
        (NETWORK_V3, 12, StaticEval::typical(651), [418, 332, -425]),
        (NETWORK_V4, 12, version_4, [416, 346, -492]),
    ] {
        let network = Network::from_bytes(bytes).unwrap();
        // Written again it is version 5: the same bytes, with a shape, and zeros for the layers that it lacked.
        let rewritten = network.to_bytes();
        let contents = &bytes[8 + shape_len..bytes.len() - 4];
        let (layers, patterns) = contents.split_at(contents.len() - network.patterns.to_bytes().len());
        let header = b"FFNN\x05\0\x01\0\x04\0\x20\0\x10\0\x20\0\x20\0\x20\0";
        let zeros = vec![0; NETWORK_V5.len() - bytes.len() + shape_len - 12];
        assert!(rewritten[..rewritten.len() - 4] == [header, layers, &zeros, patterns].concat());
        for network in [network, Network::from_bytes(&rewritten).unwrap()] {
            assert!(!network.refines());
            assert_eq!(sample_opinion(Source::Network(Arc::new(network))), (eval, priors));
        }
    }
}

#[test]
fn version_5_networks_open_whole_and_mean_the_same() {
    let network = Network::from_bytes(NETWORK_V5).unwrap();
    assert!(network.to_bytes() == NETWORK_V5);
    let source = Source::Network(Arc::new(network));
    let game = sample_game();
    let position = Position::<FreestyleKind>::new(&game);
    let eval_config = EvalConfig { source: source.clone(), ..EvalConfig::default() };
    let evaluator = &mut eval_config.evaluator(&position, game.rule(), game.size());
    let (refined, plain, _) = opinion(evaluator, &position, true);
    let numbers =
        |eval: StaticEval| (eval.value, eval.downside.distance(), eval.upside.distance(), eval.is_refined);
    assert_eq!(
        (numbers(plain), numbers(refined.unwrap()), sample_opinion(source).1),
        ((1150, 110, 78, false), (1032, 78, 78, true), [422, 318, -429])
    );
}

#[test]
fn chances_fall_by_a_factor_of_e_for_each_unit_of_prior() {
    for gap in 0..2000 {
        let exact = f64::from(BEST_CHANCE) * (-f64::from(gap) / f64::from(PRIOR_UNIT)).exp();
        assert!((f64::from(relative_chance(gap)) - exact).abs() <= 1.0, "{gap}");
    }
}

#[test]
fn damaged_weights_are_refused_by_cause() {
    let error = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
    let changed = |at: usize| [&NETWORK_V1[..at], &[NETWORK_V1[at] ^ 8], &NETWORK_V1[at + 1..]].concat();
    let resealed = |body: &[u8]| [body, &crc32fast::hash(body).to_le_bytes()].concat();
    assert_eq!(error(b""), "not a Fivefold network file");
    assert_eq!(error(PATTERNS_V1), "not a Fivefold network file");
    assert_eq!(error(&NETWORK_V1[..6]), "cut short");
    assert!(error(&NETWORK_V1[..5000]).contains("cut short"));
    assert!(error(&changed(4)).contains("format 9"));
    assert!(error(&changed(900)).contains("checksum"));
    assert_eq!(error(&resealed(&NETWORK_V1[..5000])), "wrong length");
    let wider = [&NETWORK_V3[..10], &[64], &NETWORK_V3[11..NETWORK_V3.len() - 4]].concat();
    assert!(error(&resealed(&wider)).starts_with("the network's shape is [4, 64, "));
}

#[test]
fn each_rule_has_its_own_network_and_they_fit_a_gomocup_entry() {
    let files: HashSet<_> = Rule::ALL.iter().map(|&rule| Network::embedded(rule).to_bytes()).collect();
    assert_eq!(files.len(), 4, "only the caro rules share one");
    assert_eq!(Network::embedded(Rule::Renju).codebook.len(), 2 * Shape::ROWS);
    let on_disk =
        std::fs::read_dir("../../weights").unwrap().map(|entry| entry.unwrap().metadata().unwrap().len());
    assert!(on_disk.sum::<u64>() <= 6_000_000);
}

#[test]
fn selection_matches_sorting() {
    let rng = &mut Rng::with_seed(3);
    for len in 0..70 {
        let moves: Vec<_> =
            (0..len).map(|at| RatedMove::new(Cell::from_index(at), rng.i32(-40_000..40_000))).collect();
        let mut sorted = [&moves[..], &[RatedMove::LEAST]].concat();
        sorted.sort_unstable();
        assert!(sorted.windows(2).all(|pair| RatedMove::best_below(&moves, pair[1]) == pair[0]));
    }
}
