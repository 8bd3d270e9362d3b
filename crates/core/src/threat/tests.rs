//! The fast position against the plain referee, on seeded random games.

use fastrand::Rng;

use super::*;
use fivefold_rules::testing::{
    five_points, lines_through, lively_game, lively_move, move_wins, wins_along, wins_by_fours, with,
};
use fivefold_rules::{Board, Color, Game, Point, Rule, Size};

/// Runs `check` on `count` games for each rule and size, and returns what it counted under each rule.
fn sample(sizes: &[(usize, usize)], count: usize, check: fn(Game, &mut Rng) -> usize) -> [usize; 5] {
    Rule::ALL.map(|rule| {
        let rng = &mut Rng::with_seed(rule.code().into());
        let sizes = sizes
            .iter()
            .flat_map(|&(width, height)| std::iter::repeat_n(Size::new(width, height).unwrap(), count));
        sizes
            .map(|size| check(lively_game(rule, size, rng.usize(4..=(size.area() / 2).min(70)), rng), rng))
            .sum()
    })
}

fn snapshot<R: RuleKind>(position: &mut Position<R>) -> impl PartialEq + std::fmt::Debug + use<R> {
    let per_color = Color::BOTH.map(|color| {
        let cells: Vec<_> = (0..Cell::COUNT)
            .map(Cell::from_index)
            .map(|c| (position.classes(c, color), position.code(c, color)))
            .collect();
        let threats: Vec<_> = Threat::ALL[1..]
            .iter()
            .map(|&t| (*position.cells_with(color, t), position.count(color, t)))
            .collect();
        (cells, threats)
    });
    (per_color, position.key(), position.side(), *position.empty_cells(), position.near_cells())
}

#[test]
fn make_and_undo_match_a_fresh_position() {
    fn check<R: RuleKind>(mut game: Game, rng: &mut Rng) -> usize {
        let mut position = Position::<R>::new(&game);
        let mut checked = 0;
        for _ in 0..60 {
            if let Some(point) = lively_move(&game, rng).filter(|_| position.ply() == 0 || rng.u8(..3) > 0) {
                game.play(point).unwrap();
                position.make(point.into());
            } else if position.ply() > 0 {
                game.undo();
                position.undo();
            }
            assert_eq!(snapshot(&mut position), snapshot(&mut Position::<R>::new(&game)));
            checked += 1;
        }
        checked
    }
    let counts = sample(&[(5, 5), (15, 15), (22, 22), (22, 7), (6, 20)], 3, |game, rng| {
        for_rule!(game.rule(), check(game, rng))
    });
    assert_eq!(counts, [900; 5]);
}

/// The forcing classes by their definitions, on the real board. Lesser classes are `Dead`.
fn slow_class(board: &Board, rule: Rule, color: Color, line: usize, point: Point) -> LineClass {
    let others = |board: &Board| lines_through(board, point)[line].clone();
    let is_four = |board: &Board| {
        others(board).into_iter().any(|five| wins_along(board, rule, color, line, five, point))
    };
    let is_unstoppable =
        |board: &Board| is_four(board) && others(board).into_iter().all(|p| is_four(&with(board, p, !color)));
    let row = |board: &Board| {
        let direction = [(1, 0), (0, 1), (1, 1), (1, -1)][line];
        let own = |sign: i32| {
            (1..22)
                .take_while(|i| point.step(direction, sign * i).and_then(|p| board.get(p)) == Some(color))
                .count()
        };
        1 + own(1) + own(-1)
    };
    let is_open_four = |board: &Board| is_unstoppable(board) && (!rule.has_fouls(color) || row(board) == 4);
    let after = with(board, point, color);
    if wins_along(board, rule, color, line, point, point) {
        LineClass::Five
    } else if is_open_four(&after) {
        LineClass::OpenFour
    } else if is_unstoppable(&after) || (rule.has_fouls(color) && row(&after) > 5) {
        LineClass::Foul
    } else if is_four(&after) {
        LineClass::Four
    } else {
        match others(&after).into_iter().filter(|&p| is_open_four(&with(&after, p, color))).count() {
            0 => LineClass::Dead,
            1 => LineClass::OpenThree,
            _ => LineClass::WideThree,
        }
    }
}

#[test]
fn line_classes_match_their_definitions() {
    fn check<R: RuleKind>(game: &Game) -> usize {
        let position = Position::<R>::new(game);
        let mut forcing = 0;
        for (point, color) in
            game.board().empty_points().flat_map(|point| Color::BOTH.map(|color| (point, color)))
        {
            for direction in Direction::ALL {
                let fast = position.classes(point.into(), color).get(direction);
                let fast = if fast >= LineClass::OpenThree { fast } else { LineClass::Dead };
                assert_eq!(
                    fast,
                    slow_class(game.board(), game.rule(), color, direction as usize, point),
                    "{point} {game:?}"
                );
                forcing += usize::from(fast != LineClass::Dead);
            }
        }
        forcing
    }
    let counts = sample(&[(5, 6), (9, 9), (12, 8), (22, 5), (15, 15)], 6, |game, _| {
        for_rule!(game.rule(), check(&game))
    });
    assert!(counts.iter().all(|&count| count > 200), "{counts:?}");
}

#[test]
fn fouls_match_the_referee() {
    let rng = &mut Rng::with_seed(4);
    let mut fouls = 0;
    let mut false_threes = 0;
    for round in 0..3000 {
        let size = Size::new([7, 9, 15, 22][round % 4], [7, 12, 15, 6][round % 4]).unwrap();
        let mut board = Board::new(size);
        for point in size.points() {
            board.set(
                point,
                [Some(Color::Black), Some(Color::White), None]
                    [[0, 0, 0, 0, 0, 1].get(rng.usize(..18)).map_or(2, |&i| i)],
            );
        }
        let game = Game::from_board(Rule::Renju, board, Color::Black);
        let mut position = Position::<RenjuKind>::new(&game);
        for point in game.board().empty_points() {
            let cell = point.into();
            let is_foul = game.foul(point).is_some();
            assert_eq!(position.is_foul(cell, Color::Black), is_foul, "{point} {game:?}");
            assert!(!position.is_foul(cell, Color::White));
            fouls += usize::from(is_foul);
            false_threes +=
                usize::from(!is_foul && position.threat(cell, Color::Black) == Threat::DoubleThree);
        }
    }
    assert!(fouls > 10_000 && false_threes > 1000, "{fouls} {false_threes}");
}

const PROOF_SIZES: [(usize, usize); 4] = [(6, 6), (8, 8), (12, 7), (10, 10)];

#[test]
fn static_wins_are_real_and_short_ones_are_never_missed() {
    fn check<R: RuleKind>(game: &Game) -> usize {
        let board = game.board();
        let rule = game.rule();
        let us = game.to_move();
        let win = Position::<R>::new(game).static_win();
        if let Some(win) = win {
            assert!(move_wins(board, rule, us, win.cell.point(), win.plies), "{win:?} {game:?}");
        }
        // Left to the search: a win that starts with a block, or rests on a foul or on caro's shared ends.
        if !R::RENJU && !R::CARO && five_points(board, rule, !us).next().is_none() {
            assert_eq!(win.is_some_and(|win| win.plies <= 3), wins_by_fours(board, rule, us, 3), "{game:?}");
        }
        usize::from(win.is_some_and(|win| win.plies == 5))
    }
    let counts = sample(&PROOF_SIZES, 150, |game, _| for_rule!(game.rule(), check(&game)));
    assert!(counts.iter().all(|&count| count > 15), "{counts:?}");
}

#[test]
fn five_blocks_are_exactly_the_moves_that_stop_five() {
    fn check<R: RuleKind>(game: &Game) -> usize {
        let board = game.board();
        let rule = game.rule();
        let us = game.to_move();
        if five_points(board, rule, !us).next().is_none() {
            return 0;
        }
        let stops = |&point: &Point| five_points(&with(board, point, us), rule, !us).next().is_none();
        let fast: Vec<_> =
            Position::<R>::new(game).five_blocks().into_iter().flatten().map(Cell::point).collect();
        assert_eq!(fast, board.empty_points().filter(stops).collect::<Vec<_>>(), "{game:?}");
        1
    }
    let counts = sample(&PROOF_SIZES, 200, |game, _| for_rule!(game.rule(), check(&game)));
    assert!(counts.iter().all(|&count| count > 40), "{counts:?}");
}

#[test]
fn every_move_outside_the_defences_loses() {
    fn check<R: RuleKind>(game: &Game) -> usize {
        let board = game.board();
        let rule = game.rule();
        let us = game.to_move();
        let mut position = Position::<R>::new(game);
        let is_calm = Color::BOTH.iter().all(|&color| !position.has(color, Threat::Five));
        let Some(defences) = is_calm.then(|| position.defences()).flatten() else { return 0 };
        for point in board.empty_points().filter(|&point| game.is_legal(point)) {
            let loses = || wins_by_fours(&with(board, point, us), rule, !us, defences.plies - 1);
            if !defences.cells.contains(point.into()) {
                assert!(loses(), "{point} {game:?}");
            } else if defences.plies == 4
                && !R::RENJU
                && !R::CARO
                && position.threat(point.into(), us) < Threat::Four
            {
                assert!(!loses(), "{point} is no defence in {game:?}");
            }
        }
        usize::from(defences.plies == 6)
    }
    let counts = sample(&PROOF_SIZES, 100, |game, _| for_rule!(game.rule(), check(&game)));
    assert!(counts.iter().all(|&count| count > 5), "{counts:?}");
}

#[test]
fn a_series_on_the_lines_alone_matches_the_moves_made_in_full() {
    /// Returns how many positions it compared in which the defender had a four.
    fn compare<R: RuleKind>(series: &mut Series<R>, position: &mut Position<R>, depth: usize) -> usize {
        let us = position.side();
        let mut fours: Vec<_> = series.fours().collect();
        fours.sort_by_key(|four| four.cell);
        let is_forced = position.has(!us, Threat::Five);
        let is_allowed = |cell| !is_forced || position.five_blocks().contains(&Some(cell));
        let expected = position.empty_cells().cells().map(|cell| (cell, position.threat(cell, us)));
        let expected = expected.filter(|&(cell, threat)| threat >= Threat::Four && is_allowed(cell));
        assert!(fours.iter().map(|four| (four.cell, four.threat)).eq(expected));
        let mut forced = usize::from(is_forced);
        let wins_at_once = |four: &Four| {
            !is_forced
                && !position.is_foul(four.cell, us)
                && position.after(four.cell, |position| position.legal_blocks() == [None; 2])
        };
        let wins: Vec<_> = fours.iter().copied().filter(wins_at_once).collect();
        assert!(series.unanswerable_four().map_or(wins.is_empty(), |four| wins.contains(&four)));
        for four in fours {
            assert_eq!(series.is_foul(four), position.is_foul(four.cell, us));
            if depth == 0 || series.is_foul(four) {
                continue;
            }
            position.after(four.cell, |position| {
                let mut blocks = series.blocks(four);
                blocks.sort();
                assert!(blocks.iter().eq(position.legal_blocks().iter().flatten()));
                for block in blocks {
                    forced += position.after(block, |position| {
                        series.after(four, block, |series| compare(series, position, depth - 1))
                    });
                }
            });
        }
        forced
    }
    fn check<R: RuleKind>(game: &Game) -> usize {
        let [mut light, mut full] = [(); 2].map(|()| Position::<R>::new(game));
        if full.has(full.side(), Threat::Five) {
            return 0;
        }
        compare(&mut light.series(&mut Vec::new()), &mut full, 3)
    }
    let counts = sample(&[(8, 8), (12, 7), (15, 15)], 200, |game, _| for_rule!(game.rule(), check(&game)));
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}

#[test]
fn near_cells_match_their_definition() {
    let size = Size::new(22, 22).unwrap();
    for stone in size.points() {
        let mut near = CellSet::default();
        near.insert_neighbourhood(stone.into());
        for point in size.points() {
            let dx = stone.x.abs_diff(point.x);
            let dy = stone.y.abs_diff(point.y);
            let reach = if dx == 0 || dy == 0 || dx == dy { 3 } else { 2 };
            assert_eq!(near.contains(point.into()), dx.max(dy) <= reach, "{point} from {stone}");
        }
    }
}
