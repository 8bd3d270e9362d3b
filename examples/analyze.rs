//! Shows the three best moves of a position as the search deepens, until Enter is pressed.
//!
//! `cargo run --release --example analyze -- renju h8i9j7`

use std::error::Error;
use std::{env, io, thread};

use fivefold::{Analysis, AnalysisOptions, Engine, Game, Limits, Observer, Size, parse_moves};

struct Display {
    /// Ends when the user presses Enter.
    keyboard: thread::JoinHandle<io::Result<usize>>,
}

impl Observer for Display {
    fn on_progress(&mut self, analysis: &Analysis) {
        println!("depth {}, {} nodes", analysis.depth, analysis.nodes);
        for line in &analysis.lines {
            let moves: Vec<_> = line.moves.iter().map(ToString::to_string).collect();
            println!("{:6.1}%  {}", 100.0 * line.score.win_rate(), moves.join(" "));
        }
    }

    fn should_stop(&mut self) -> bool {
        self.keyboard.is_finished()
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let rule = env::args().nth(1).unwrap_or("renju".into()).parse()?;
    let moves = parse_moves(&env::args().nth(2).unwrap_or("h8i9j7".into()))?;
    let game = Game::from_moves(rule, Size::default(), &moves)?;

    let mut display = Display { keyboard: thread::spawn(|| io::stdin().read_line(&mut String::new())) };
    let options = AnalysisOptions::new().lines(3);
    let analysis = Engine::new().analyze_with(&game, &Limits::infinite(), &options, &mut display)?;
    println!("{} should play {} ({})", game.to_move(), analysis.best, analysis.score);
    Ok(())
}
