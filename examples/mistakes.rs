//! Lists the mistakes of a game, each with a better move.
//!
//! `cargo run --release --example mistakes -- freestyle h8h9i8i9j8j9k8j10l8`

use std::env;
use std::error::Error;

use fivefold::{Engine, Game, Limits, ReviewedMove, Size, parse_moves};

fn main() -> Result<(), Box<dyn Error>> {
    let rule = env::args().nth(1).unwrap_or("freestyle".into()).parse()?;
    let moves = parse_moves(&env::args().nth(2).unwrap_or("h8h9i8i9j8j9k8j10l8".into()))?;
    let game = Game::from_moves(rule, Size::default(), &moves)?;

    let review = Engine::new().review(&game, &Limits::new().nodes(100_000));
    for ReviewedMove { number, color, played, score, best, best_score, remark, .. } in review.moves {
        if let Some(remark) = remark {
            println!("{number}. {color} {played} ({score}): {remark}; {best} was better ({best_score})");
        }
    }
    if let Some(outcome) = game.outcome() {
        println!("{outcome}");
    }
    Ok(())
}
