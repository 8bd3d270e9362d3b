use std::sync::Arc;

use fastrand::Rng;

use super::network::Network;
use super::patterns::offset_class;
use super::weights::Weights;
use super::{EvalConfig, Evaluator, RatedMove, Source};
use crate::game::testing::{composed, lively_game, lively_move};
use crate::game::{Color, Game, Point, Rule, Size};
use crate::simd::Simd;
use crate::threat::{Cell, FreestyleKind, Position, RuleKind, for_rule};

const NETWORK_V1: &[u8] = include_bytes!("../../tests/fixtures/v1.net");
const NETWORK_V2: &[u8] = include_bytes!("../../tests/fixtures/v2.net");
const PATTERNS_V1: &[u8] = include_bytes!("../../tests/fixtures/v1-patterns.bin");

fn opinion<R: RuleKind>(
    evaluator: &mut Evaluator,
    position: &Position<R>,
    is_value_first: bool,
) -> (i32, Vec<RatedMove>) {
    let mut moves: Vec<_> = position.empty_cells().cells().map(|cell| RatedMove::new(cell, 0)).collect();
    // The priors reuse the value's work if it came first, so both orders must agree.
    let early = is_value_first.then(|| evaluator.value(position));
    evaluator.rate_moves(position, position.ply() % 3 == 1, &mut moves);
    (early.unwrap_or_else(|| evaluator.value(position)), moves)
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
    let networks = Simd::available().map(|simd| EvalConfig { simd, source: Source::Embedded });
    for eval_config in
        networks.chain([EvalConfig { source: Source::EmbeddedPatterns, ..EvalConfig::default() }])
    {
        for (rule, size) in Rule::ALL.into_iter().zip(["22", "15", "20x13", "5", "7x22"]) {
            for_rule!(rule, check(rule, size.parse().unwrap(), &eval_config));
        }
    }
}

fn value(source: Source, game: &Game) -> i32 {
    let position = Position::<FreestyleKind>::new(game);
    EvalConfig { source, ..EvalConfig::default() }
        .evaluator(&position, game.rule(), game.size())
        .value(&position)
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
    let points: Vec<Point> = Size::new(22, 22).unwrap().points().collect();
    for &a in &points {
        assert_eq!(offset_class(a.into(), Cell::NONE), 0);
        for &b in &points {
            let (dx, dy) = (usize::from(a.x.abs_diff(b.x)), usize::from(a.y.abs_diff(b.y)));
            assert_eq!(
                offset_class(a.into(), b.into()),
                if dx.max(dy) > 4 { 0 } else { 8 * dx.max(dy) + dx.min(dy) }
            );
        }
    }
}

/// The value of one position, and the priors of three of its moves.
fn sample_opinion(source: Source) -> (i32, [i32; 3]) {
    let game = composed(Rule::Freestyle, "h8i9g9", "h9j10f7", Color::Black);
    let priors = super::priors(&game, &EvalConfig { source: source.clone(), ..EvalConfig::default() });
    let prior =
        |name: &str| priors.iter().find(|rated| rated.cell().point().to_string() == name).unwrap().prior();
    (value(source, &game), ["i7", "f10", "k11"].map(prior))
}

#[test]
fn version_1_weights_open_whole_and_mean_the_same() {
    let (network, patterns) =
        (Network::from_bytes(NETWORK_V1).unwrap(), Weights::from_bytes(PATTERNS_V1).unwrap());
    assert!(patterns.to_bytes() == PATTERNS_V1);
    assert_eq!(sample_opinion(Source::Patterns(Arc::new(patterns))).0, 192);

    // Written again it is version 2: the same bytes, with zeros for the layers that it lacked.
    let (rewritten, patterns_len) = (network.to_bytes(), network.patterns.to_bytes().len());
    let (before, after) = NETWORK_V1[6..NETWORK_V1.len() - 4].split_at(NETWORK_V1.len() - 10 - patterns_len);
    let zeros = vec![0; rewritten.len() - NETWORK_V1.len()];
    assert!(rewritten[..rewritten.len() - 4] == [b"FFNN\x02\0", before, &zeros, after].concat());
    for network in [network, Network::from_bytes(&rewritten).unwrap()] {
        assert_eq!(sample_opinion(Source::Network(Arc::new(network))), (423, [379, 302, -262]));
    }
}

#[test]
fn version_2_networks_open_whole_and_mean_the_same() {
    let network = Network::from_bytes(NETWORK_V2).unwrap();
    assert!(network.to_bytes() == NETWORK_V2);
    assert_eq!(sample_opinion(Source::Network(Arc::new(network))), (499, [360, 290, -282]));
}

#[test]
fn damaged_weights_are_refused_by_cause() {
    let error = |bytes: &[u8]| Network::from_bytes(bytes).err().unwrap().to_string();
    let changed = |at: usize| [&NETWORK_V1[..at], &[NETWORK_V1[at] ^ 8], &NETWORK_V1[at + 1..]].concat();
    let resealed =
        |len: usize| [&NETWORK_V1[..len], &crate::crc32::checksum(&NETWORK_V1[..len]).to_le_bytes()].concat();
    assert_eq!(error(b""), "not a Fivefold network file");
    assert_eq!(error(PATTERNS_V1), "not a Fivefold network file");
    assert_eq!(error(&NETWORK_V1[..6]), "cut short");
    assert!(error(&NETWORK_V1[..5000]).contains("cut short"));
    assert!(error(&changed(4)).contains("format 9"));
    assert!(error(&changed(900)).contains("checksum"));
    assert_eq!(error(&resealed(5000)), "wrong length");
}

#[test]
fn the_embedded_weights_fit_a_gomocup_entry() {
    assert!(
        Rule::ALL.iter().map(|&rule| Network::embedded(rule).to_bytes().len()).sum::<usize>() <= 6_000_000
    );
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
