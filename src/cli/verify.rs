use std::cell::Cell;
use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::batch::{Answer, Format, Reported};
use super::options::spinner;
use super::sources::Setting;
use fivefold_collections::Puzzle;
use fivefold_engine::Engine;
use fivefold_records::Record;
use fivefold_records::proof::{DefenceProof, Proof, VerifyError, verify_within};
use fivefold_report::json::Verification;
use fivefold_report::plain;
use fivefold_report::puzzle::VerifiedDefence;
use fivefold_rules::Game;

/// The count of defences is shown in steps of this.
const SHOWN_STEP: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  fivefold solve game.sgf --proof proof.sgf && fivefold verify proof.sgf")]
pub struct Args {
    /// Proofs from `solve --proof` or puzzles from `puzzles`, or - for stdin
    #[arg(required = true, value_name = "FILE")]
    proofs: Vec<PathBuf>,
    #[command(flatten)]
    setting: Setting,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut is_all_good = true;
        for path in &self.proofs {
            self.setting.for_each_in(path, &mut |name, record| {
                is_all_good &=
                    self.format.print(name, record.and_then(|record| check(name, &record)), out)?;
                Ok(())
            })?;
        }
        if is_all_good { Ok(()) } else { Err(Reported.into()) }
    }
}

fn check(name: &str, record: &Record) -> Result<Answer<Value>> {
    let name = plain::line(name);
    if Puzzle::has_answer(record) {
        Puzzle::from_record(record)?;
    }
    let spinner = spinner(&name);
    let (game, claim, json, defences);
    if DefenceProof::is_in(record) {
        let proof;
        (game, proof) = DefenceProof::from_record(record)?;
        defences = proof.verify(&game)?;
        claim = format!("{} loses with every move but {}", game.to_move(), proof.defence);
        json = json!(VerifiedDefence::new(&game, &proof, defences));
    } else {
        let proof;
        (game, proof) = Proof::from_record(record)?;
        defences = verify_showing(&game, &proof, None, (&name, &spinner), &|| false)?;
        claim = format!("{} wins with {}", game.to_move(), proof.first_move());
        json = json!(Verification::new(&game, &proof, defences));
    }
    Ok(Answer {
        text: format!("{name}: valid: {claim} under {}; {defences} defences checked\n", game.rule()),
        json,
    })
}

/// Checks `proof` in a process of `memory` bytes, and counts the defences beside an input's name on its spinner.
pub(super) fn verify_showing(
    game: &Game,
    proof: &Proof,
    memory: Option<u64>,
    (name, spinner): (&str, &ProgressBar),
    should_stop: &dyn Fn() -> bool,
) -> Result<u64, VerifyError> {
    let bytes = usize::try_from(memory.unwrap_or(Engine::DEFAULT_MEMORY_LIMIT) / 8).unwrap_or(usize::MAX);
    let next_shown = Cell::new(0);
    verify_within(game, proof, bytes, &|defences| {
        if defences >= next_shown.get() {
            spinner.set_message(format!("{name}: checking the proof; {} defences so far", next_shown.get()));
            next_shown.set(next_shown.get() + SHOWN_STEP);
        }
        should_stop()
    })
}
