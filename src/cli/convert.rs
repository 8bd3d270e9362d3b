use std::io::Write;
use std::path::Path;

use anyhow::Result;
use serde_json::json;

use super::batch::Answer;
use super::input::Inputs;
use super::output::Output;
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
        Ok(match self {
            Self::Moves => record.to_move_string()?,
            Self::Psq => to_psq(&record, &[], game.outcome().and_then(Outcome::winner))?,
            Self::Sgf => sgf::write(&record),
        })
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
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::StandUnlessLast;
        let form = self.to.or_else(|| Form::of(self.output.path.as_ref()?)).unwrap_or(Form::Moves);
        self.output.write_all(&self.inputs, out, |input| {
            let text = form.write(&input.game, input.names)?;
            Ok(Answer { json: json!({ "text": text.trim_end() }), text })
        })
    }
}
