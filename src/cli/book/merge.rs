use std::io::Write;
use std::path::PathBuf;

use anyhow::Result;
use encoding_rs::Encoding;

use crate::messages::warn;
use crate::options::spinner;
use crate::sources::parse_encoding;
use fivefold_book::BookFile;

#[derive(clap::Args)]
pub struct Args {
    /// The .db file to add to, which is made if there is none
    #[arg(value_name = "DATABASE")]
    path: PathBuf,
    /// The .db files to add, which are not changed
    #[arg(value_name = "OTHER", required = true)]
    others: Vec<PathBuf>,
    /// Of the text in the others, such as gbk, big5 or windows-1251 [default: detected]
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    encoding: Option<&'static Encoding>,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let spinner = spinner("merging");
        let mut file = BookFile::open_or_new(&self.path, None)?;
        let before = file.book_mut()?.count();
        for path in &self.others {
            let other = BookFile::open_as(path, self.encoding)?;
            let remarks = file.book_mut()?.merge_file(&other)?;
            remarks.iter().for_each(|text| warn(&path.display().to_string(), text));
        }
        file.save()?;
        drop(spinner);
        Ok(writeln!(out, "{}", super::summary(&file, before))?)
    }
}
