use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;

use crate::batch::{Answer, Format};
use crate::collection::Games;
use fivefold_report::games::Left;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  fivefold book departures mine.db my-games/ --player ann --color black")]
#[command(mut_arg("json", |arg| arg.help("Print one JSON object")))]
pub struct Args {
    /// A .db file, which is not changed
    #[arg(value_name = "DATABASE")]
    path: PathBuf,
    #[command(flatten)]
    games: Games,
    /// List up to this many moves, the most played first
    #[arg(long, value_name = "N", default_value_t = 20)]
    limit: usize,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let book = super::open(&self.path, None)?;
        let usual_board = book.usual_board();
        let loaded = self.games.load(usual_board, false)?;
        let selection = loaded.select(&self.games.filter());
        let found = selection.departures(&book, usual_board.unwrap_or_default().0);
        let json = Left::new(&found, self.games.filters.name_a_side(), self.limit, &loaded.numbers);
        self.format.print(&loaded.name, Ok(Answer { text: json.text(), json }), out)?;
        loaded.status()
    }
}
