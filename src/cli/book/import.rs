use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;

use crate::book::{BookFile, SAVE_INTERVAL};
use crate::cli::batch::Reported;
use crate::cli::messages::{self, note, warn};
use crate::cli::options::spinner;
use crate::cli::sources::Setting;
use crate::game::Rule;
use crate::record::{Format, Record};

#[derive(clap::Args)]
#[command(
    after_help = "If no rule is given or stated, it is the one that most of the database has; in a new one, \
    renju for a .lib file and otherwise freestyle."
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
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let mut file = BookFile::open_or_new(&self.path)?;
        let before = file.book_mut()?.count();
        let usual = file.book().usual_board().map(|board| board.0);
        let spinner = spinner("importing");
        let mut is_all_good = true;
        let mut saved = Instant::now();
        let result = self.setting.for_each(&self.sources, &mut |name, record| {
            let imported = record.and_then(|record| self.import(&mut file, name, &record, usual));
            if let Err(error) = imported {
                messages::error(&format!("{name}: {error:#}"));
                is_all_good = false;
            }
            if saved.elapsed() >= SAVE_INTERVAL {
                file.save()?;
                saved = Instant::now();
            }
            Ok(())
        });
        file.save()?;
        drop(spinner);
        result?;
        writeln!(out, "{}", super::summary(&file, before))?;
        if is_all_good { Ok(()) } else { Err(Reported.into()) }
    }

    fn import(&self, file: &mut BookFile, name: &str, record: &Record, usual: Option<Rule>) -> Result<()> {
        record.notes().iter().for_each(|text| note(name, text));
        let is_library = Format::from_path(name) == Some(Format::Lib);
        let rule = record.rule().or(usual).unwrap_or(if is_library { Rule::Renju } else { Rule::default() });
        match file.book_mut()?.import(record, rule, self.ply.unwrap_or(usize::MAX))? {
            0 => {}
            1 => warn(name, &format!("a line is cut off at a move that {rule} does not allow")),
            count => warn(name, &format!("{count} lines are cut off at a move that {rule} does not allow")),
        }
        Ok(())
    }
}
