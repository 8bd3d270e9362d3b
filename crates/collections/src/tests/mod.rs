mod explorer;
mod headings;
mod puzzles;
mod summary;

use crate::Collection;
use fivefold_records::Reader;
use fivefold_rules::{Game, Rule, Size, parse_moves};

/// Each game's source is its number, from 1.
fn collect(text: &str) -> Collection {
    let mut collection = Collection::new();
    for (number, record) in (1..).zip(Reader::new().read_text(text)) {
        collection.add(&record.unwrap(), &format!("{number}")).unwrap();
    }
    collection
}

fn game(rule: Rule, moves: &str) -> Game {
    Game::from_moves(rule, Size::default(), &parse_moves(moves).unwrap()).unwrap()
}
