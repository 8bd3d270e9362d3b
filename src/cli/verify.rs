use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::batch::{Answer, Format, Reported};
use super::sources::{Setting, with_hint};
use crate::proof::Proof;
use crate::report::json::Verification;
use crate::report::plain;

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
        let defences = proof.verify(&game)?;
        let text = format!(
            "{}: valid: {} wins with {} under {}; {defences} defences checked\n",
            plain::line(&path.display().to_string()),
            game.to_move(),
            proof.first_move(),
            game.rule()
        );
        Ok(Answer { text, json: Verification::new(&game, &proof, defences) })
    }
}
