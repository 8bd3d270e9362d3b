//! Makes puzzles: two weak players meet, and the first position with a long forced win is printed as SGF,
//! with its whole solution.
//!
//! `cargo run --release --example puzzles -- renju 5 > puzzles.sgf`

use std::env;
use std::error::Error;
use std::time::Duration;

use fivefold::{AnalysisOptions, Engine, Game, GameError, Limits, Proof, Rule, Size, SolveOptions};

const LEAST_MOVES: usize = 7;

/// `None` if the game ends with no such win.
fn find_puzzle(engine: &mut Engine, rule: Rule) -> Result<Option<(Game, Proof)>, GameError> {
    let solving = SolveOptions::new().time(Duration::from_millis(50)).proof_time(Duration::from_secs(1));
    let playing = AnalysisOptions::new().varied(true);
    let mut game = Game::new(rule, Size::default());
    while game.outcome().is_none() {
        let solution = engine.solve(&game, &solving)?;
        if let Some(proof) = solution.proof
            && solution.line.len() >= LEAST_MOVES
        {
            return Ok(Some((game, proof)));
        }
        game.play(engine.analyze(&game, &Limits::new().for_play(), &playing)?.best)?;
    }
    Ok(None)
}

fn main() -> Result<(), Box<dyn Error>> {
    let rule = env::args().nth(1).unwrap_or("renju".into()).parse()?;
    let mut wanted: u32 = env::args().nth(2).unwrap_or("1".into()).parse()?;
    let mut engine = Engine::new();
    engine.set_level(3);
    while wanted > 0 {
        if let Some((game, proof)) = find_puzzle(&mut engine, rule)? {
            let defences = proof.verify(&game)?;
            eprintln!("{} wins with {}; {defences} defences checked", game.to_move(), proof.first_move());
            print!("{}", proof.to_sgf(&game));
            wanted -= 1;
        }
    }
    Ok(())
}
