use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use super::batch::{self, Answer, Format};
use super::input::Inputs;
use super::options::{EngineOptions, parse_time, spinner};
use crate::engine::{SolveOptions, Verdict};
use crate::files;
use crate::game::format_moves;
use crate::record::Fouls;

/// Building a proof may take this many times the time allowed for the verdict.
const PROOF_TIME_FACTOR: u32 = 10;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fivefold solve --vcf --black d8e8f8g6g7 --white c8 --to-move black\n  \
    fivefold solve game.sgf --ply 30 --time 10s --proof proof.sgf")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Look only for a win by continuous fours
    #[arg(long)]
    vcf: bool,
    /// Time for each position, such as 500ms or 2m
    #[arg(long, default_value = "1s", value_parser = parse_time)]
    time: Duration,
    /// After a win, write the whole winning tree here as SGF, for `fivefold verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::Stand;
        self.inputs.protect_from(self.proof.as_ref())?;
        let mut engine = self.engine.factory()?();
        let mut options = SolveOptions::new().time(self.time);
        if self.vcf {
            options = options.fours_only();
        }
        if self.proof.is_some() {
            options = options.proof_time(self.time * PROOF_TIME_FACTOR);
        }
        self.format.answer_all(&self.inputs, self.proof.as_ref().map(|_| "--proof"), out, |name, input| {
            let _spinner = (!self.vcf).then(|| spinner(name));
            let solution = engine.solve(&input.game, &options)?;
            let verdict = solution.verdict.to_string();
            let (mover, line) = (input.game.to_move(), format_moves(&solution.line, " "));
            let mut text =
                format!("{name}: {verdict} for {mover}{}{line}\n", if line.is_empty() { "" } else { ": " });
            let mut json = json!({
                "verdict": verdict,
                "line": batch::points(&solution.line),
                "time_ms": batch::milliseconds(solution.time),
                "to_move": batch::color(mover),
            });
            if let Some(path) = &self.proof {
                json["proof"] = json!(solution.proof.is_some().then(|| path.display().to_string()));
                if let Some(found) = &solution.proof {
                    found.verify(&input.game).context("the referee rejects the proof, which is a bug")?;
                    files::write(path, found.to_sgf(&input.game).as_bytes())?;
                } else if solution.verdict == Verdict::Win {
                    text += "no proof was written: it could not be built in time; allow more with --time\n";
                }
            }
            Ok(Answer { text, json })
        })
    }
}
