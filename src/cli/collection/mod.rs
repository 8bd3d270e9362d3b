//! What the commands on many games share: their options, their reading, and work on all cores.

mod filters;
mod load;
mod spool;
mod work;

pub use filters::Filters;
pub use load::Loaded;
pub use work::Jobs;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::sources::{self, Setting};
use fivefold_collections::Filter;
use fivefold_rules::{Rule, Size};

/// A collection, and which of its games are wanted.
#[derive(clap::Args)]
#[command(
    mut_arg("rule", |arg| arg.help("Only games under this rule, and those that state none")),
    mut_arg("size", |arg| arg.help("Only games on this board, and those that state none"))
)]
pub struct Games {
    /// Game files, folders or move strings; or - for one game on each line of stdin
    #[arg(value_name = "INPUT", required = true)]
    sources: Vec<OsString>,
    #[command(flatten)]
    pub setting: Setting,
    #[command(flatten)]
    pub filters: Filters,
}

impl Games {
    /// The files that no output may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        sources::paths(&self.sources)
    }

    pub fn filter(&self) -> Filter {
        Filter { rule: self.setting.rule, size: self.setting.size, ..self.filters.filter() }
    }

    /// `usual_board` is for records that state none, where no option does.
    pub fn load(&self, usual_board: Option<(Rule, Size)>, keeps_records: bool) -> Result<Loaded> {
        self.filters.check()?;
        let mut setting = self.setting.clone();
        let (rule, size) = usual_board.unzip();
        setting.only_fills_in(self.setting.rule.or(rule), self.setting.size.or(size));
        Loaded::read(&self.sources, &setting, keeps_records)
    }
}
