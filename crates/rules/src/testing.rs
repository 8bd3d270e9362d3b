//! Positions and a brute-force prover for tests. Uses the plain referee alone.

use fastrand::Rng;

use super::board::DIRECTIONS;
use super::{Board, Color, Game, Point, Rule, Size, parse_moves};

pub fn points(text: &str) -> Vec<Point> {
    parse_moves(text).unwrap()
}

/// Those moves on the 15x15 board.
pub fn played(rule: Rule, moves: &str) -> Game {
    Game::from_moves(rule, Size::default(), &points(moves)).unwrap()
}

/// A composed position on the 15x15 board.
pub fn composed(rule: Rule, black: &str, white: &str, to_move: Color) -> Game {
    let of = |text, color| points(text).into_iter().map(move |point| (point, color));
    Game::from_stones(rule, Size::default(), of(black, Color::Black).chain(of(white, Color::White)), to_move)
        .unwrap()
}

/// A legal move that does not end the game, usually in line with a stone of its colour.
pub fn lively_move(game: &Game, rng: &mut Rng) -> Option<Point> {
    let own: Vec<_> = game.board().stones().filter(|stone| stone.1 == game.to_move()).collect();
    let empty: Vec<_> = game.board().empty_points().collect();
    let mut draw = || match rng.choice(&own) {
        Some(stone) if rng.u8(..8) > 0 => stone.0.step(DIRECTIONS[rng.usize(..4)], rng.i32(-3..=3)),
        _ => rng.choice(&empty).copied(),
    };
    let is_quiet = |point| {
        game.is_legal(point) && game.board().winning_row(game.rule(), point, game.to_move()).is_none()
    };
    (0..200).filter_map(|_| draw()).find(|&point| is_quiet(point) && empty.len() > 1)
}

/// A game of up to `stones` lively moves, in which a four is blocked where that is legal.
pub fn lively_game(rule: Rule, size: Size, stones: usize, rng: &mut Rng) -> Game {
    let mut game = Game::new(rule, size);
    for _ in 0..stones {
        let block =
            five_points(game.board(), rule, !game.to_move()).next().filter(|&point| game.is_legal(point));
        let Some(point) = block.or_else(|| lively_move(&game, rng)) else { break };
        game.play(point).unwrap();
        if game.outcome().is_some() {
            game.undo();
            break;
        }
    }
    game
}

pub fn with(board: &Board, point: Point, color: Color) -> Board {
    let mut after = board.clone();
    after.place(point, color).unwrap();
    after
}

pub fn five_points(board: &Board, rule: Rule, color: Color) -> impl Iterator<Item = Point> {
    board.empty_points().filter(move |&point| board.winning_row(rule, point, color).is_some())
}

/// The empty points within five steps of `point`, along each of its lines.
pub fn lines_through(board: &Board, point: Point) -> [Vec<Point>; 4] {
    DIRECTIONS.map(|direction| {
        (-5..=5)
            .filter_map(|i| point.step(direction, i))
            .filter(|&other| other != point && board.is_empty(other))
            .collect()
    })
}

/// Whether a stone on the empty `point` wins along line number `line`, in a row that holds `through`.
pub fn wins_along(
    board: &Board,
    rule: Rule,
    color: Color,
    line: usize,
    point: Point,
    through: Point,
) -> bool {
    let run = board.run(point, DIRECTIONS[line], color);
    let closed = run.ends.iter().all(|end| end.and_then(|end| board.get(end)) == Some(!color));
    let joins = [1, -1].into_iter().any(|sign| {
        let row = (1..)
            .map_while(|i| point.step(DIRECTIONS[line], sign * i).filter(|&p| board.get(p) == Some(color)));
        row.chain([point]).any(|stone| stone == through)
    });
    joins && rule.row_wins(color, run.length, closed)
}

/// Whether `first` wins within `plies` against every reply, each later attacking move being a four.
pub fn move_wins(board: &Board, rule: Rule, color: Color, first: Point, plies: usize) -> bool {
    let is_foul = |board: &Board, point, color| rule.has_fouls(color) && board.foul(point).is_some();
    if board.winning_row(rule, first, color).is_some() {
        return true;
    }
    if plies < 3 || is_foul(board, first, color) {
        return false;
    }
    let board = with(board, first, color);
    let mut replies = board.empty_points().peekable();
    replies.peek().is_some()
        && five_points(&board, rule, !color).next().is_none()
        && replies.all(|reply| {
            wins_by_fours(&with(&board, reply, !color), rule, color, plies - 2)
                || is_foul(&board, reply, !color)
        })
}

pub fn wins_by_fours(board: &Board, rule: Rule, color: Color, plies: usize) -> bool {
    let is_four = |point| {
        let after = with(board, point, color);
        lines_through(board, point)
            .concat()
            .into_iter()
            .any(|five| after.winning_row(rule, five, color).is_some())
    };
    five_points(board, rule, color).next().is_some()
        || (plies >= 3
            && board
                .empty_points()
                .any(|point| is_four(point) && move_wins(board, rule, color, point, plies)))
}

/// Settings for `cases` property tests that are the same on every run.
pub fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}
