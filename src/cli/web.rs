use std::ffi::OsString;
use std::io::Write;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;

use anyhow::{Context, Result};

use super::book::BookOption;
use super::input::Inputs;
use super::messages::{note, note_doubtful_encoding};
use super::options::EngineOptions;
use super::sources::Setting;
use fivefold_book::Book;
use fivefold_collections::Puzzle;
use fivefold_web::{Extras, Shelf, server};

/// A browser keeps what a page stores by its port, so the usual one must stay the same.
const USUAL_PORT: u16 = 5515;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  fivefold web\n  fivefold web game.sgf --ply 20\n  \
    fivefold web --rule renju --book mine.db")]
pub struct Args {
    /// What to show first: a move string such as h8i9j7, a game, a library, a collection or puzzles, or - for stdin
    #[arg(value_name = "INPUT")]
    sources: Vec<OsString>,
    #[command(flatten)]
    setting: Setting,
    /// Start after this many moves of the game
    #[arg(long, value_name = "N", requires = "sources")]
    ply: Option<usize>,
    #[command(flatten)]
    book: BookOption,
    /// Listen on this port of 127.0.0.1; 0 is any free one [default: 5515, or any if that is taken]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, and open no browser
    #[arg(long)]
    no_open: bool,
    /// Threads to search with [default: all processors but one]
    #[arg(long, value_name = "T", value_parser = clap::value_parser!(u16).range(1..=256))]
    threads: Option<u16>,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        let factory = self.engine.factory()?;
        let spare_processors = || std::thread::available_parallelism().map_or(1, |count| count.get() - 1);
        let threads = self.threads.map_or_else(spare_processors, usize::from);
        let new_engine = move || {
            let mut engine = factory();
            engine.set_threads(threads);
            engine
        };
        let book = self.book.open()?;
        // On another board than its own, a database would seem to be empty.
        self.setting.usual = book.as_ref().and_then(Book::usual_board).unzip();
        let mut extras = Extras::default();
        extras.book = book;
        if !self.sources.is_empty() {
            let file = Some(Path::new(&self.sources[0])).filter(|path| path.is_file());
            let stem = file.and_then(Path::file_stem).unwrap_or_default().to_string_lossy().into_owned();
            let inputs = Inputs::new(self.sources, self.setting, None, [None, None], None);
            open(&inputs, &stem, self.ply, &mut extras)?;
        } else if self.setting.rule.is_some()
            || self.setting.size.is_some()
            || self.setting.usual != (None, None)
        {
            extras.open("", &self.setting.empty_record()?, None)?;
        }

        let listener = listen(self.port)?;
        let url = format!("http://{}/", listener.local_addr()?);
        writeln!(out, "{url}")?;
        out.flush()?;
        if !self.no_open {
            // A browser in the terminal would hold the call until it quits.
            std::thread::spawn(move || {
                open::that(&url).map_err(|_| note(&url, "no browser opened; go there yourself"))
            });
        }
        server::serve(&listener, new_engine, extras);
        Ok(())
    }
}

/// One game is a study. Several are a collection, and so is a puzzle, whose answer a study would show.
fn open(inputs: &Inputs, stem: &str, ply: Option<usize>, extras: &mut Extras) -> Result<()> {
    let mut first = None;
    let mut shelf = None;
    inputs.for_each_of(ply.map(|_| "--ply"), &mut |name, record| {
        let record = match record {
            Err(error) if error.is::<std::io::Error>() => return Err(error.context(name.to_owned())),
            record => record,
        };
        record.iter().for_each(|record| note_doubtful_encoding(name, record));
        let is_puzzle = ply.is_none() && record.as_ref().is_ok_and(Puzzle::has_answer);
        if first.is_none() && shelf.is_none() && !is_puzzle {
            first = Some((name.to_owned(), record));
            return Ok(());
        }
        let shelf = shelf.get_or_insert_with(Shelf::default);
        first.take().into_iter().for_each(|(name, record): (String, _)| shelf.add(&name, record));
        shelf.add(name, record);
        Ok(())
    })?;
    if let Some(shelf) = shelf {
        return extras.open_collection(if stem.is_empty() { "The input" } else { stem }, shelf);
    }
    let (name, record) = first.context("there is no game in the input")?;
    record.and_then(|record| extras.open(stem, &record, ply)).context(name)
}

fn listen(port: Option<u16>) -> Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    match port {
        Some(port) => bind(port).with_context(|| format!("cannot listen on port {port}")),
        None => bind(USUAL_PORT).or_else(|_| bind(0)).context("cannot listen on 127.0.0.1"),
    }
}
