use std::io::Write;

use anyhow::Result;

use super::batch::Answer;
use super::input::Inputs;
use super::output::Output;
use crate::record::Fouls;
use crate::report::json::Rendering;
use crate::report::{diagram, svg};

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
    #[command(flatten)]
    output: Output,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.fouls = Fouls::StandUnlessLast;
        self.output.write_all(&self.inputs, out, |input| {
            let game = &input.game;
            if self.svg {
                let text = svg::board(game);
                return Ok(Answer { json: Rendering::Svg(text.clone()), text });
            }
            let text = format!("{}{}\n", diagram::text(game), diagram::status(game));
            Ok(Answer { json: Rendering::Diagram(text.clone()), text })
        })
    }
}
