use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, anyhow};

use crate::batch::Reported;
use crate::messages::{self, note, warn};
use crate::options::spinner;
use crate::sources::Setting;
use fivefold_book::{BookFile, SAVE_INTERVAL, SharedBook};
use fivefold_records::Record;

#[derive(clap::Args)]
#[command(
    after_help = "A .lib file is renju. If no rule is given or stated, it is the one that most of the database has, \
    and in a new one freestyle."
)]
pub struct Args {
    /// A .db file, which is made if there is none
    #[arg(value_name = "DATABASE")]
    path: PathBuf,
    /// Libraries, game files, folders or move strings; or - for one game on each line of stdin
    #[arg(value_name = "INPUT", required = true)]
    sources: Vec<OsString>,
    #[command(flatten)]
    setting: Setting,
    /// Take only the first N moves of each line
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        let mut file = BookFile::open_or_new(&self.path, None)?;
        let before = file.book_mut()?.count();
        self.setting.usual = file.book().usual_board().unzip();
        // Standard input may stay silent for hours, so it is other threads that save.
        let shared = SharedBook::new(file, SAVE_INTERVAL);
        let spinner = spinner("importing");
        let mut is_all_good = true;
        let result = self.setting.for_each(&self.sources, &mut |name, record| {
            if let Err(error) = record.and_then(|record| self.import(&shared, name, &record)) {
                messages::error(&format!("{name}: {error:#}"));
                is_all_good = false;
            }
            shared.lock().failure.take().map_or(Ok(()), |why| Err(anyhow!(why)))
        });
        shared.lock().file.save()?;
        drop(spinner);
        result?;
        let summary = super::summary(&shared.lock().file, before);
        writeln!(out, "{summary}")?;
        if is_all_good { Ok(()) } else { Err(Reported.into()) }
    }

    fn import(&self, shared: &SharedBook, name: &str, record: &Record) -> Result<()> {
        record.notes().iter().for_each(|text| note(name, text));
        if record.nodes().any(|node| node.comment().is_some() || node.labels().next().is_some()) {
            messages::note_doubtful_encoding(name, record);
        }
        let rule = record.rule().unwrap_or_default();
        let omitted = shared.lock().file.book_mut()?.import(record, rule, self.ply.unwrap_or(usize::MAX))?;
        omitted.iter().for_each(|text| warn(name, text));
        Ok(())
    }
}
