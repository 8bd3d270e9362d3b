use std::io::Write;

use anyhow::Result;

use super::{Place, note_other_board};
use crate::batch::{Answer, Format};
use fivefold_report::{book, diagram};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        let book = self.place.open()?;
        self.place.setting.keeps_whole_names = self.format.json;
        let (name, game) = self.place.game(&book)?;
        note_other_board(&name, &book, &game);
        let json = book::Position::new(&book, &game);
        let text = format!(
            "{}{} under {}\n{}",
            diagram::text(&game),
            diagram::status(&game),
            game.rule(),
            json.text()
        );
        self.format.print(&name, Ok(Answer { text, json }), out).map(drop)
    }
}
