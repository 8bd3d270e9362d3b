use std::cell::Cell;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use indicatif::ProgressBar;

use super::batch::{Answer, Format, Reported};
use super::options::spinner;
use super::sources::{Setting, with_hint};
use fivefold_engine::Engine;
use fivefold_records::proof::{Proof, VerifyError, verify_within};
use fivefold_report::json::Verification;
use fivefold_report::plain;
use fivefold_rules::Game;

/// The count of defences is shown in steps of this.
const SHOWN_STEP: u64 = 100_000;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  fivefold solve game.sgf --proof proof.sgf && fivefold verify proof.sgf")]
pub struct Args {
    /// Proofs from `solve --proof`, or - for one on stdin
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
            is_all_good &= self.format.print(&path.display().to_string(), self.check(path), out)?;
        }
        if is_all_good { Ok(()) } else { Err(Reported.into()) }
    }

    fn check(&self, path: &Path) -> Result<Answer<Verification>> {
        let record = if path == Path::new("-") {
            self.setting.reader().read(io::stdin()).only().map_err(with_hint)?
        } else {
            self.setting.read_only_record(path)?
        };
        let (game, proof) = Proof::from_record(&record)?;
        let name = plain::line(&path.display().to_string());
        let defences = verify_showing(&game, &proof, None, (&name, &spinner(&name)), &|| false)?;
        let text = format!(
            "{name}: valid: {} wins with {} under {}; {defences} defences checked\n",
            game.to_move(),
            proof.first_move(),
            game.rule()
        );
        Ok(Answer { text, json: Verification::new(&game, &proof, defences) })
    }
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
