use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use super::batch::{Answer, Format};
use super::input::Inputs;
use fivefold_files::{Kind, Outputs};
use fivefold_records::Fouls;
use fivefold_report::json::Rendering;
use fivefold_report::{diagram, svg};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fivefold show h8i9j7\n  fivefold show game.psq --ply 20 -o board.svg")]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// Draw SVG, with numbered stones [default: if the output's name ends in .svg]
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
        if self.output.is_none() {
            self.inputs.answer_every_line();
        }
        let check = |path| Outputs::new(self.inputs.paths()).check(path, Kind::Report);
        let output = self.output.as_deref().map(check).transpose()?;
        let extension = self.output.as_ref().and_then(|path| path.extension());
        let is_svg = self.svg || extension.is_some_and(|extension| extension.eq_ignore_ascii_case("svg"));
        self.format.answer_all(&self.inputs, output.as_ref().map(|_| "--output"), out, |_, input| {
            let game = &input.game;
            let mut text = if is_svg {
                svg::board_with_fouls(game)
            } else {
                format!("{}{}\n", diagram::text(game), diagram::status(game))
            };
            let json = if is_svg { Rendering::Svg(text.clone()) } else { Rendering::Diagram(text.clone()) };
            if let Some(output) = &output {
                output.write(std::mem::take(&mut text).as_bytes())?;
            }
            Ok(Answer { text, json })
        })
    }
}
