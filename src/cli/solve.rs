use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use super::batch::{Answer, Format};
use super::input::Inputs;
use super::options::{EngineOptions, parse_time, spinner};
use crate::engine::{Solution, SolveOptions, Verdict};
use crate::files::{Kind, Output, Outputs};
use crate::game::{Game, format_moves};
use crate::record::Fouls;
use crate::report::json::{self, ProofFile};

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
        let check =
            |path| Outputs::new([self.inputs.paths(), self.engine.paths()].concat()).check(path, Kind::Proof);
        let output = self.proof.as_deref().map(check).transpose()?;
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
            let game = &input.game;
            let solution = engine.solve(game, &options)?;
            let proof_file =
                output.as_ref().map(|output| write_proof(output, game, &solution)).transpose()?;
            let mut text = verdict_text(name, game, &solution);
            if self.proof.is_some() && solution.verdict == Verdict::Win && solution.proof.is_none() {
                text += "no proof was written: it could not be built in time; allow more with --time\n";
            }
            Ok(Answer { text, json: json::Solution::new(game, &solution, proof_file) })
        })
    }
}

fn verdict_text(name: &str, game: &Game, solution: &Solution) -> String {
    let separator = if solution.line.is_empty() { "" } else { ": " };
    let line = format_moves(&solution.line, " ");
    format!("{name}: {} for {}{separator}{line}\n", solution.verdict, game.to_move())
}

fn write_proof(output: &Output, game: &Game, solution: &Solution) -> Result<ProofFile> {
    let Some(proof) = &solution.proof else { return Ok(ProofFile { proof: None }) };
    proof.verify(game).context("the referee rejects the proof, which is a bug")?;
    output.write(proof.to_sgf(game).as_bytes())?;
    Ok(ProofFile { proof: Some(output.name().display().to_string()) })
}
