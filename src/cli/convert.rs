use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::json;

use super::batch::{Answer, Format};
use super::files;
use super::input::Inputs;
use crate::game::{Game, Outcome};
use crate::record::{Fouls, Record, sgf, to_psq};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Form {
    /// A move string such as h8i9j7
    Moves,
    /// Piskvork's format
    Psq,
    /// The only one that holds composed positions
    Sgf,
}

impl Form {
    pub fn of(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }

    pub fn write(self, game: &Game, names: [String; 2]) -> Result<String> {
        let record = Record::of(game, names);
        match self {
            Self::Moves => record.to_move_string(),
            Self::Psq => to_psq(&record, &[], game.outcome().and_then(Outcome::winner)),
            Self::Sgf => Ok(sgf::write(&record)),
        }
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold convert game.psq\n  fivefold convert h8i9j7 --rule renju -o game.sgf"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The format to write [default: by the output's extension, or moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Form>,
    /// Write to this file, not to stdout
    #[arg(long, short, value_name = "FILE", conflicts_with = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::StandUnlessLast;
        self.inputs.protect_from(self.output.as_ref())?;
        let form = self.to.or_else(|| Form::of(self.output.as_ref()?)).unwrap_or(Form::Moves);
        self.format.answer_all(&self.inputs, self.output.as_ref().map(|_| "--output"), out, |_, input| {
            let text = form.write(&input.game, input.names)?;
            Ok(Answer {
                json: json!({ "text": text.trim_end() }),
                text: files::divert(self.output.as_deref(), text)?,
            })
        })
    }
}
