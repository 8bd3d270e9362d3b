use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::batch::{Answer, Format};
use super::input::Inputs;
use super::{diagram, files};
use crate::record::Fouls;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold show h8i9j7\n  fivefold show game.psq --ply 20 --svg > board.svg"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Draw SVG, with numbered stones
    #[arg(long)]
    svg: bool,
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
        self.format.answer_all(&self.inputs, self.output.as_ref().map(|_| "--output"), out, |_, input| {
            let game = &input.game;
            let (key, text) = if self.svg {
                ("svg", diagram::svg(game))
            } else {
                ("diagram", format!("{}{}\n", diagram::text(game), diagram::status(game)))
            };
            Ok(Answer { json: json!({ key: text }), text: files::divert(self.output.as_deref(), text)? })
        })
    }
}
