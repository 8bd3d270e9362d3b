//! Where games first leave a database.

use std::cmp::Reverse;
use std::collections::HashMap;

use crate::{CollectedGame, Results, Selection};
use fivefold_book::Book;
use fivefold_rules::{Color, Game, Move, PositionKey, Rule};

/// A move that a database lacks, in a position that it has.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Departure<'a> {
    /// The position, as the first of the games reached it.
    pub position: Game,
    /// In that orientation.
    pub turn: Move,
    /// Of the games.
    pub results: Results,
    /// Those that left so, in any orientation.
    pub games: Vec<CollectedGame<'a>>,
    /// In how many of them it was the selection's player who left.
    pub by_player: usize,
}

/// What [`Selection::departures`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Departures<'a> {
    /// The most played first.
    pub moves: Vec<Departure<'a>>,
    /// The games that end in the database.
    pub within: usize,
    /// Those that it has no position of, as under another rule.
    pub outside: usize,
}

/// A database that starts at an opening need not have the moves before it.
const LATEST_ENTRY: usize = 12;

impl<'a> Selection<'a> {
    /// Follows each game from its first position in `book` to the first move that leads out of it.
    /// A game that states no rule has `usual_rule`.
    pub fn departures(&self, book: &Book, usual_rule: Rule) -> Departures<'a> {
        let mut found = Departures::default();
        let mut places: HashMap<[PositionKey; 2], usize> = HashMap::new();
        for (game, sides) in self.games_with_sides() {
            let (position, turn, after) = match follow(game, book, usual_rule) {
                Path::Leaves(position, turn, after) => (*position, turn, after),
                Path::Within => {
                    found.within += 1;
                    continue;
                }
                Path::Outside => {
                    found.outside += 1;
                    continue;
                }
            };
            let mover = position.to_move();
            let at = *places.entry([position.canonical_key(), after]).or_insert_with(|| {
                let results = Results::default();
                found.moves.push(Departure { position, turn, results, games: Vec::new(), by_player: 0 });
                found.moves.len() - 1
            });
            let departure = &mut found.moves[at];
            departure.results.add(game.result());
            departure.games.push(game);
            departure.by_player += usize::from(sides[mover.index()]);
        }
        found.moves.sort_by_key(|departure| Reverse(departure.results.games));
        found
    }
}

enum Path {
    /// With the key after the move.
    Leaves(Box<Game>, Move, PositionKey),
    Within,
    Outside,
}

fn follow(collected: CollectedGame, book: &Book, usual_rule: Rule) -> Path {
    let line = collected.line();
    let stones = line.set_up_stones();
    let mover = line.moves().first().map_or(Color::Black, |turn| turn.color());
    let Ok(mut game) = Game::from_stones(collected.rule().unwrap_or(usual_rule), line.size, stones, mover)
    else {
        return Path::Outside;
    };
    let mut is_in = book.entry(&game).is_some();
    for (ply, turn) in line.moves().iter().map(|turn| turn.to_move()).enumerate() {
        game.pardon_foul();
        if (!is_in && ply >= LATEST_ENTRY) || game.play_move(turn).is_err() {
            break;
        }
        if book.entry(&game).is_some() {
            is_in = true;
        } else if is_in {
            let after = game.canonical_key();
            game.undo_move();
            return Path::Leaves(Box::new(game), turn, after);
        }
    }
    if is_in { Path::Within } else { Path::Outside }
}
