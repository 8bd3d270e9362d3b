use std::io::Write;

use anyhow::Result;
use serde_json::json;

use super::batch::{self, Answer, Format};
use super::diagram;
use super::input::Inputs;
use crate::game::{Foul, Game, Outcome, format_moves};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold judge --rule renju f8a1g8a3h6a5h7a7\n  fivefold judge --json games/*.psq"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        self.format.answer_all(&self.inputs, None, out, |name, input| Ok(judge(name, &input.game)))
    }
}

fn judge(name: &str, game: &Game) -> Answer {
    let result = game.outcome().map_or("ongoing", |outcome| outcome.winner().map_or("draw", batch::color));
    let (reason, row) = match game.outcome() {
        None => (None, &[][..]),
        Some(Outcome::Row(_, row)) => (Some("five"), &row[..]),
        Some(Outcome::Foul(_, Foul::Overline)) => (Some("overline"), &[][..]),
        Some(Outcome::Foul(_, Foul::DoubleFour)) => (Some("double four"), &[][..]),
        Some(Outcome::Foul(_, Foul::DoubleThree)) => (Some("double three"), &[][..]),
        Some(Outcome::FullBoard) => (Some("full board"), &[][..]),
        Some(Outcome::BothPassed) => (Some("both passed"), &[][..]),
    };
    let (forbidden, moves) = (game.forbidden_points(), game.moves().len());
    let fouls = if forbidden.is_empty() {
        String::new()
    } else {
        format!("; forbidden to Black: {}", format_moves(&forbidden, " "))
    };
    Answer {
        text: format!("{name}: {result} after {moves} moves: {}{fouls}\n", diagram::status(game)),
        json: json!({
            "result": result,
            "reason": reason,
            "moves": moves,
            "row": batch::points(row),
            "forbidden": batch::points(&forbidden),
            "to_move": game.outcome().is_none().then(|| batch::color(game.to_move())),
            "rule": game.rule().to_string(),
            "size": game.size().to_string(),
        }),
    }
}
