use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::batch::{Answer, Format, Reported};
use super::input::Setting;
use crate::files;
use crate::report::json::Verification;
use crate::{proof, record};

const MAX_PROOF_BYTES: u64 = 64 << 20;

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
        let source: Box<dyn Read> =
            if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path)?) };
        let bytes = files::read_up_to(source, MAX_PROOF_BYTES)?;
        let (position, proof) = proof::file::read(&record::decode(&bytes))?;
        let game = self.setting.applied_to(position).game(None, record::Fouls::Lose)?;
        let defences = proof.verify(&game)?;
        let text = format!(
            "{}: valid: {} wins with {} under {}; {defences} defences checked\n",
            path.display(),
            game.to_move(),
            proof.first_move(),
            game.rule()
        );
        Ok(Answer { text, json: Verification::new(&game, &proof, defences) })
    }
}
