use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::Place;
use crate::options::{EngineOptions, SearchOptions, count};
use fivefold_book::{BookFile, Grower, SAVE_INTERVAL};
use fivefold_files as files;
use fivefold_report::book;
use fivefold_rules::format_moves;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, each search gets 1s. Ctrl-C saves and stops; the same command goes on \
    from there.\n\nExample:\n  fivefold book grow mine.db h8i9j6 --rule renju --positions 500"
)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    /// Searches to make, each of which adds up to three moves
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = count())]
    positions: u64,
    #[command(flatten)]
    search: SearchOptions,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), Duration::from_secs(1));
        let mut file = BookFile::open_or_new(&self.place.path, self.place.setting.encoding)?;
        let before = file.book_mut()?.count();
        let (_, root) = self.place.game(file.book())?;
        root.ensure_ongoing()?;
        let mut grower = Grower::new(file.book(), &root)?;
        let is_stopped = Arc::new(AtomicBool::new(false));
        let stop = Arc::clone(&is_stopped);
        // The process then ends in the usual way, once this thread has saved and said so.
        let _hook = files::before_termination(move || {
            stop.store(true, Relaxed);
            files::wait_if_terminating();
        })?;

        let style = ProgressStyle::with_template("{bar:20} {pos}/{len}, {eta} left  {wide_msg}")?;
        let progress =
            ProgressBar::new(self.positions).with_style(style).with_finish(ProgressFinish::AndClear);
        let mut saved = Instant::now();
        let mut searched = 0;
        while searched < self.positions
            && let Some(line) =
                grower.step(file.book_mut()?, &mut engine, &limits, &mut || is_stopped.load(Relaxed))?
        {
            searched += 1;
            progress.set_message(format_moves(&[root.moves(), &line].concat(), " "));
            progress.inc(1);
            if saved.elapsed() >= SAVE_INTERVAL {
                file.save()?;
                saved = Instant::now();
            }
        }
        file.save()?;
        drop(progress);

        let is_decided = searched < self.positions && !is_stopped.load(Relaxed);
        let ending = if is_decided { "; nothing is left to decide" } else { "" };
        writeln!(
            out,
            "{}, after {searched} searches under {}{ending}",
            super::summary(&file, before),
            root.rule()
        )?;
        Ok(write!(out, "{}", book::Position::new(file.book(), &root).text())?)
    }
}
