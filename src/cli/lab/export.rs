use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::games;
use crate::batch::write_json;
use fivefold_lab::games::{Opinion, Record, Turn};
use fivefold_report::json::{Policy, Rating, color_name, point_names};

#[derive(clap::Args)]
#[command(
    after_help = "For the moves and results alone, `fivefold convert` reads these files too.\n\nExamples:\n  \
    fivefold export a.games > a.jsonl"
)]
pub struct Args {
    /// Files from `selfplay` or `playouts`
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let out = &mut BufWriter::new(out);
        for path in &self.files {
            let name = path.display().to_string();
            for game in games::read(&name, File::open(path).with_context(|| name.clone())?) {
                write_json(&game_json(&game.with_context(|| name.clone())?), out)?;
            }
        }
        Ok(out.flush()?)
    }
}

fn game_json(game: &Record) -> Value {
    let turns = game.turns.iter().enumerate().map(|(at, turn)| turn_json(turn, game.opinions.get(at)));
    json!({
        "rule": game.rule.to_string(),
        "size": game.size.to_string(),
        "seed": game.seed,
        "index": game.index,
        "result": game.winner.map_or("draw", color_name),
        "opening": point_names(&game.opening),
        "turns": turns.collect::<Value>(),
    })
}

fn turn_json(turn: &Turn, opinion: Option<&Opinion>) -> Value {
    let mut value = json!(Rating::new(turn.score));
    value["move"] = turn.played.to_string().into();
    value["best"] = turn.best.to_string().into();
    if let Some(opinion) = opinion {
        // Rounded to the precision of the file.
        let [win, draw, loss] = opinion.outcome().map(|chance| (f64::from(chance) * 1e5).round() / 1e5);
        value["teacher"] =
            json!({"win": win, "draw": draw, "loss": loss, "policy": Policy::new(&opinion.moves())});
    }
    value
}
