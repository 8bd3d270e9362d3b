use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::book::BookFile;
use crate::cli::options::spinner;

#[derive(clap::Args)]
pub struct Args {
    /// The .db file to add to, which is made if there is none
    #[arg(value_name = "DATABASE")]
    path: PathBuf,
    /// The .db files to add, which are not changed
    #[arg(value_name = "OTHER", required = true)]
    others: Vec<PathBuf>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let spinner = spinner("merging");
        let mut file = BookFile::open_or_new(&self.path)?;
        let before = file.book_mut()?.count();
        for path in &self.others {
            let other = BookFile::open(path)?;
            file.book_mut()?.merge(other.book()).with_context(|| path.display().to_string())?;
        }
        file.save()?;
        drop(spinner);
        Ok(writeln!(out, "{}", super::summary(&file, before))?)
    }
}
