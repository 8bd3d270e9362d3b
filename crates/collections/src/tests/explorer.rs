//! The explorer against a search that replays every game with the referee.

use std::collections::HashMap;

use fastrand::Rng;

use super::{collect, game};
use crate::summary::at_ply;
use crate::{Collection, Filter, Results};
use fivefold_book::Book;
use fivefold_records::{GameResult, Info, Record};
use fivefold_rules::{Color, Game, Move, Outcome, Point, Rule, Size, Symmetry};

/// Its stones keep to a few points, so that games meet. Some start from set-up stones, and some pass.
fn random_game(rng: &mut Rng) -> Game {
    let size = rng
        .choice([(5, 5), (6, 6), (6, 5)])
        .map(|(width, height)| Size::new(width, height))
        .unwrap()
        .unwrap();
    let rule = rng.choice([Rule::Freestyle, Rule::Renju]).unwrap();
    let mut game = Game::new(rule, size);
    let length = if rng.u8(..8) == 0 { 40 } else { rng.usize(1..7) };
    while game.history().len() < length && game.outcome().is_none() {
        let is_near =
            |point: &Point| game.history().len() > 4 || (point.x.abs_diff(2) < 2 && point.y.abs_diff(2) < 2);
        let point = rng.choice(game.board().empty_points().filter(is_near).collect::<Vec<_>>()).unwrap();
        game.play_move(if rng.u8(..12) == 0 { Move::Pass } else { point.into() }).unwrap();
        if game.history().len() == 2 && game.outcome().is_none() && rng.u8(..10) == 0 {
            game = Game::from_board(rule, game.board().clone(), Color::BOTH[rng.usize(..2)]);
        }
    }
    turned(&game, rng)
}

fn turned(game: &Game, rng: &mut Rng) -> Game {
    game.transformed(*rng.choice(Symmetry::keeping(game.size())).unwrap())
}

fn result(game: &Game) -> Option<GameResult> {
    game.outcome().map(Outcome::winner).map(|winner| winner.map_or(GameResult::Draw, GameResult::Win))
}

fn is_same_position(a: &Game, b: &Game) -> bool {
    a.board() == b.board() && a.to_move() == b.to_move()
}

fn orientations(game: &Game) -> impl Iterator<Item = Game> {
    Symmetry::keeping(game.size()).iter().map(|&symmetry| game.transformed(symmetry))
}

#[test]
fn the_explorer_counts_what_a_slow_search_counts() {
    let mut rng = Rng::with_seed(1);
    let mut collection = Collection::new();
    let mut distinct: Vec<(Game, char)> = Vec::new();
    for _ in 0..400 {
        let repeated = rng.choice(&distinct).filter(|_| rng.u8(..5) == 0).map(|own| turned(&own.0, &mut rng));
        let (game, name) = (repeated.unwrap_or_else(|| random_game(&mut rng)), rng.char('a'..='b'));
        let mut record = Record::from(&game);
        record.set_info(Info::Black, &name.to_string()).unwrap();
        let images: Vec<_> = orientations(&game).collect();
        let is_image = |own: &Game| {
            let is_same = |image: &Game| image.history() == own.history() && is_same_position(image, own);
            own.rule() == game.rule() && images.iter().any(is_same)
        };
        let is_new = !distinct.iter().any(|own| own.1 == name && is_image(&own.0));
        assert_eq!(collection.add(&record, "").unwrap(), is_new);
        distinct.extend(is_new.then_some((game, name)));
    }
    assert!(collection.repeats() > 20);

    let mut shared = 0;
    for _ in 0..150 {
        let source = &rng.choice(&distinct).unwrap().0;
        let most = if rng.bool() { 3 } else { source.history().len() };
        let position = turned(&at_ply(source, rng.usize(..=most)), &mut rng);
        let mut all = Results::default();
        let mut by_move: HashMap<Move, Results> = HashMap::new();
        for (game, _) in distinct.iter().filter(|own| own.0.size() == position.size()) {
            let first_ply = |game: &Game| {
                let stones = position.stones().count();
                (0..=game.history().len().min(2 * stones + 1))
                    .find(|&ply| is_same_position(&at_ply(game, ply), &position))
            };
            let nexts: Vec<_> = orientations(game)
                .filter_map(|game| Some(game.history().get(first_ply(&game)?).copied()))
                .collect();
            let Some(next) =
                nexts.into_iter().max_by_key(|next| next.and_then(Move::point).map(|at| (at.y, at.x)))
            else {
                continue;
            };
            all.add(result(game));
            next.into_iter().for_each(|next| by_move.entry(next).or_default().add(result(game)));
        }
        let found = collection.select(&Filter::default()).explore(&position);
        assert_eq!(found.results, all);
        assert_eq!(
            found.moves.iter().map(|next| (next.turn, next.results)).collect::<HashMap<_, _>>(),
            by_move
        );
        assert!(found.moves.is_sorted_by(|a, b| a.results.games >= b.results.games));
        for reached in &found.games {
            let game = reached.game.game().unwrap().transformed(reached.symmetry);
            assert!(is_same_position(&at_ply(&game, reached.ply), &position));
            assert_eq!(game.history().get(reached.ply).copied(), reached.next);
        }
        shared += usize::from(all.games > 1);
    }
    assert!(shared > 40, "{shared}");
}

#[test]
fn a_move_against_the_board_is_an_error() {
    for (text, why) in
        [("h8 i9 h8", "move 3: h8 is occupied"), ("(;B[hh];B[ii])", "out of turn"), ("(;PB[a])", "no move")]
    {
        let error = Collection::new().add(&text.parse().unwrap(), "").unwrap_err();
        assert!(error.to_string().contains(why), "{error}");
    }
}

#[test]
fn games_leave_a_database_at_their_first_unknown_move() {
    let mut book = Book::default();
    book.add_line(&game(Rule::Renju, "h8 h9 i9")).unwrap();
    let collection = collect("h8 h9 i9 g7 a1\nh8 g8 g7 i9 b2\nh8 i9 a1\nh8 h7 g7\n");
    let all = collection.select(&Filter::default());
    let found = all.departures(&book, Rule::Renju);
    let moves: Vec<_> = found.moves.iter().map(|left| (left.turn.to_string(), left.results.games)).collect();
    assert_eq!(moves, [("g7".to_owned(), 2), ("i9".to_owned(), 1)]);
    assert_eq!((found.within, found.outside), (1, 0));
    assert_eq!(all.departures(&book, Rule::Standard).outside, 4);
}
