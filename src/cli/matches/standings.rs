//! Printing and saving standings, for a tournament and for `elo`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::batch::write_json;
use fivefold_arena::standings::{Anchor, Table, formats};
use fivefold_files::{Kind, Output, Outputs};

#[derive(clap::Args)]
pub struct StandingsOptions {
    /// Give this engine that rating, or 0 [default: the mean is 0]
    #[arg(long, value_name = "NAME[=ELO]", value_parser = parse_anchor)]
    pub anchor: Option<Anchor>,
    /// Write the standings to this CSV file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write them to this page, on which each game can be replayed
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

pub struct StandingsFiles {
    csv: Option<Output>,
    html: Option<Output>,
}

impl StandingsOptions {
    pub fn are_given(&self) -> bool {
        self.anchor.is_some() || self.csv.is_some() || self.html.is_some()
    }

    pub fn check_anchor<'a>(&self, names: impl Iterator<Item = &'a str>) -> Result<()> {
        let Some(Anchor { name, .. }) = &self.anchor else { return Ok(()) };
        let names: Vec<_> = names.collect();
        ensure!(names.contains(&&**name), "--anchor: no engine is called {name:?}; there are {names:?}");
        Ok(())
    }

    pub fn files(&self, outputs: &mut Outputs) -> Result<StandingsFiles> {
        let mut check =
            |path: &Option<PathBuf>| path.as_ref().map(|path| outputs.check(path, Kind::Report)).transpose();
        Ok(StandingsFiles { csv: check(&self.csv)?, html: check(&self.html)? })
    }
}

impl StandingsFiles {
    /// Prints the tables too, unless a file is standard output.
    pub fn write(&self, tables: &[Table], as_json: bool, out: &mut impl Write) -> Result<()> {
        let is_out_taken = self.csv.iter().chain(&self.html).any(Output::is_stdout);
        for (at, table) in tables.iter().enumerate().filter(|_| !is_out_taken) {
            if as_json {
                write_json(table, out)?;
            } else {
                let gap = if at > 0 { "\n" } else { "" };
                write!(out, "{gap}{}\n{}", formats::ratings(table), formats::crosstable(table))?;
            }
        }
        if let Some(file) = &self.csv {
            file.write(&formats::csv(tables)?)?;
        }
        self.html.iter().try_for_each(|file| file.write(formats::html(tables).as_bytes()))
    }
}

fn parse_anchor(text: &str) -> Result<Anchor> {
    let with_rating =
        text.rsplit_once('=').and_then(|(name, elo)| Some((name, elo.trim().parse::<f64>().ok()?)));
    let (name, elo) = with_rating.unwrap_or((text, 0.0));
    ensure!(elo.abs() <= 1e6, "that is no rating");
    Ok(Anchor { name: name.trim().to_owned(), elo })
}
