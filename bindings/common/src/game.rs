//! Games, from text and to text.

use serde_json::json;

use crate::{Error, Result, to_json};
use fivefold_report::{diagram, json};
use fivefold_rules::{Color, Game, GameError, Move, Outcome, Point, parse_moves, split_moves};

/// The game after `moves`, which may end in a foul.
pub fn from_moves(rule: &str, size: &str, moves: &str) -> Result<Game> {
    let mut game = Game::new(rule.parse()?, size.parse()?);
    for (name, number) in move_names(moves).zip(1..) {
        play(&mut game, name, true).map_err(|error| Error::InMoves(number, error.into()))?;
    }
    Ok(game)
}

/// As in `h8i9 pass, j7`.
pub fn move_names(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').flat_map(|mut word| {
        std::iter::from_fn(move || {
            let pass = word.get(..4).filter(|start| start.eq_ignore_ascii_case("pass"));
            let first = pass.or_else(|| split_moves(word).next())?;
            word = &word[first.len()..];
            Some(first)
        })
    })
}

/// Unless `to_move` is given, White moves if Black has more stones.
pub fn from_stones(rule: &str, size: &str, stones: [&str; 2], to_move: Option<&str>) -> Result<Game> {
    let [black, white] = [parse_moves(stones[0])?, parse_moves(stones[1])?];
    let by_count = if black.len() > white.len() { Color::White } else { Color::Black };
    let to_move = to_move.map_or(Ok(by_count), str::parse)?;
    let sides = [black, white].into_iter().zip(Color::BOTH);
    let stones = sides.flat_map(|(points, color)| points.into_iter().map(move |point| (point, color)));
    Ok(Game::from_stones(rule.parse()?, size.parse()?, stones, to_move)?)
}

/// After an error the game is as it was.
pub fn play(game: &mut Game, name: &str, allows_foul: bool) -> Result<()> {
    game.play_move(name.parse()?)?;
    if let Some(&Outcome::Foul(point, foul)) = game.outcome().filter(|_| !allows_foul) {
        game.undo_move();
        return Err(Error::Forbidden(point, foul));
    }
    Ok(())
}

pub fn point_on_board(game: &Game, name: &str) -> Result<Point> {
    let (point, size) = (name.parse()?, game.size());
    if size.contains(point) { Ok(point) } else { Err(GameError::OffBoard(point, size).into()) }
}

pub fn history(game: &Game) -> Vec<String> {
    game.history().iter().map(Move::to_string).collect()
}

/// The winning row; none for any other end.
pub fn row(outcome: &Outcome) -> Vec<String> {
    if let Outcome::Row(_, row) = outcome { json::point_names(row) } else { Vec::new() }
}

/// `null` while the game goes on.
pub fn outcome(game: &Game) -> String {
    to_json(game.outcome().map(|outcome| {
        let winner = outcome.winner().map(json::color_name);
        json!({"winner": winner, "reason": json::reason(outcome), "row": row(outcome)})
    }))
}

pub fn diagram(game: &Game) -> String {
    diagram::text(game) + &diagram::status(game)
}
