use std::io::Write;

use anyhow::Result;

use super::batch::Answer;
use super::input::Inputs;
use super::output::Output;
use crate::record::Fouls;
use crate::report::RecordForm;
use crate::report::json::Rendering;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold convert game.psq\n  fivefold convert h8i9j7 --rule renju -o game.sgf"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The format to write [default: by the output's extension, or moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<RecordForm>,
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::StandUnlessLast;
        let form =
            self.to.or_else(|| RecordForm::of(self.output.path.as_ref()?)).unwrap_or(RecordForm::Moves);
        self.output.write_all(&self.inputs, out, |input| {
            let text = form.write(&input.game, input.names)?;
            Ok(Answer { json: Rendering::Text(text.trim_end().to_owned()), text })
        })
    }
}
