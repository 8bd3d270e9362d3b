use std::path::PathBuf;

use anyhow::{Context, Result};

use super::{Place, note_other_board};
use crate::messages::warn;
use crate::options::spinner;
use crate::sources;
use fivefold_files::{Kind, Outputs};
use fivefold_records::Format;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// A name that ends in .lib or .sgf
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
}

impl Args {
    pub fn run(mut self) -> Result<()> {
        let name = self.output.display().to_string();
        let format =
            Format::from_path(&self.output).filter(|format| matches!(format, Format::Lib | Format::Sgf));
        let format = format.with_context(|| format!("{name}: the name must end in .lib or .sgf"))?;
        let inputs = sources::paths(&self.place.sources).into_iter().chain([self.place.path.clone()]);
        let output = Outputs::new(inputs).check(&self.output, Kind::Record)?;
        let book = self.place.open()?;
        let (input, game) = self.place.game(&book)?;
        note_other_board(&input, &book, &game);
        let (_, remarks) = {
            let _spinner = spinner("exporting");
            book.export_to(&output, &game, format)?
        };
        remarks.iter().for_each(|text| warn(&name, text));
        Ok(())
    }
}
