//! Reading a collection. Its files are read on all cores, and its games added in their order.

use std::cell::RefCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::spool::Spool;
use crate::batch::Reported;
use crate::messages::{self, note, warn};
use crate::options::spinner;
use crate::sources::{self, Setting};
use fivefold_collections::{CollectedGame, Collection, Filter, Scanned, Selection};
use fivefold_files as files;
use fivefold_records::{Format, Record};
use fivefold_report::games::count;

/// So many files are read at once, or games of one file.
const BATCH: usize = 256;
/// A file with more games is not held whole beside others.
const MAX_GAMES_OF_A_BATCHED_FILE: usize = 64;
/// Of each kind of message about single games. The rest are counted.
const MAX_MESSAGES: usize = 5;
const MAX_NAMES: usize = 8;

pub struct Loaded {
    pub collection: Collection,
    /// By each game's index: its number among all the records of the input, which `--game` takes.
    pub numbers: Vec<u64>,
    /// The inputs, as one name.
    pub name: String,
    spool: Option<RefCell<Spool>>,
    /// The number of the last record.
    records: u64,
    notes: usize,
    skipped: usize,
    /// A whole argument could not be read.
    has_bad_input: bool,
}

/// What is kept of a record.
struct Read {
    game: Scanned,
    notes: Vec<String>,
    sgf: Vec<u8>,
}

type Named<T> = Vec<(String, Result<T>)>;

enum Batch {
    Scanned(Named<Read>),
    /// One thread reads a large file, so it leaves the rest of the work to the other.
    Records(Named<Record>),
}

impl Batch {
    fn scanned(self, keeps_records: bool) -> Named<Read> {
        match self {
            Self::Scanned(games) => games,
            Self::Records(records) => {
                records.into_iter().map(|(name, record)| (name, scan(record, keeps_records))).collect()
            }
        }
    }
}

fn scan(record: Result<Record>, keeps_records: bool) -> Result<Read> {
    let record = record?;
    let game = Scanned::new(&record)?;
    let mut sgf = Vec::new();
    if keeps_records {
        record.write(Format::Sgf, &mut sgf)?;
    }
    Ok(Read { game, notes: record.notes().to_vec(), sgf })
}

impl Loaded {
    pub fn read(sources: &[OsString], setting: &Setting, keeps_records: bool) -> Result<Self> {
        let name = match sources {
            [only] => only.to_string_lossy().into_owned(),
            _ => format!("{} inputs", sources.len()),
        };
        let spinner = spinner("reading");
        let mut this = Self {
            collection: Collection::new(),
            numbers: Vec::new(),
            name,
            spool: keeps_records.then(Spool::new).transpose()?.map(RefCell::new),
            records: setting.game.map_or(0, |number| number - 1),
            notes: 0,
            skipped: 0,
            has_bad_input: false,
        };
        let (sender, batches) = mpsc::sync_channel(2);
        std::thread::scope(|scope| {
            let reading = scope.spawn(move || Source { setting, keeps_records, sender }.read(sources));
            for (name, read) in batches.into_iter().flat_map(|batch| batch.scanned(keeps_records)) {
                let is_argument =
                    read.is_err() && (name == "stdin" || sources.iter().any(|source| *source == *name));
                this.add(&name, read, is_argument)?;
            }
            reading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        drop(spinner);
        this.report_the_rest()?;
        Ok(this)
    }

    fn add(&mut self, name: &str, read: Result<Read>, is_argument: bool) -> Result<()> {
        self.records += 1;
        match read {
            Ok(Read { game, notes, sgf }) => {
                for text in notes {
                    self.notes += 1;
                    if self.notes <= MAX_MESSAGES {
                        note(name, &text);
                    }
                }
                if self.collection.insert(game, name) {
                    self.numbers.push(self.records);
                    self.spool.iter_mut().try_for_each(|spool| spool.get_mut().push(&sgf))?;
                }
            }
            Err(error) if is_argument || error.is::<std::io::Error>() => {
                self.has_bad_input = true;
                messages::error(&format!("{name}: {error:#}"));
            }
            Err(error) => {
                self.skipped += 1;
                if self.skipped <= MAX_MESSAGES {
                    warn(name, &format!("skipped: {error:#}"));
                }
            }
        }
        Ok(())
    }

    fn report_the_rest(&self) -> Result<()> {
        let name = &self.name;
        if self.notes > MAX_MESSAGES {
            note(name, &format!("{} more notes; `fivefold judge` gives them all", self.notes - MAX_MESSAGES));
        }
        if self.skipped > MAX_MESSAGES {
            warn(
                name,
                &format!("{} are skipped in all; `fivefold judge` names them", count(self.skipped, "game")),
            );
        }
        if self.collection.repeats() > 0 {
            note(name, &format!("{} left out", count(self.collection.repeats(), "repeated game")));
        }
        ensure!(!self.collection.is_empty() || !self.has_bad_input, Reported);
        ensure!(!self.collection.is_empty(), "{name}: there is no game in the input");
        Ok(())
    }

    /// With a note where a name fits no player, or several.
    pub fn select(&self, filter: &Filter) -> Selection<'_> {
        let selection = self.collection.select(filter);
        let asked = [
            ("--player", &filter.player, selection.players()),
            ("--opponent", &filter.opponent, selection.opponents()),
        ];
        for (option, query, names) in asked {
            let Some(query) = query else { continue };
            match names.len() {
                0 => note(option, &format!("no player's name holds {query:?}")),
                1 => {}
                all @ 2..=MAX_NAMES => note(option, &format!("{all} names match: {}", names.join("; "))),
                all => note(option, &format!("{all} names match, such as {}", names[..MAX_NAMES].join("; "))),
            }
        }
        selection
    }

    /// For a command whose verdicts depend on the rule.
    pub fn note_unstated_rules(&self, selection: &Selection) {
        let unstated = selection.games().filter(|game| game.rule().is_none()).count();
        if unstated > 0 {
            let games = count(unstated, "game");
            note(
                &self.name,
                &format!("no rule is stated in {games}, so it is freestyle; choose with --rule"),
            );
        }
    }

    /// All that its record holds, as SGF.
    pub fn sgf(&self, game: CollectedGame) -> Result<String> {
        self.spool.as_ref().context("the records were not kept")?.borrow_mut().get(game.index())
    }

    pub fn has_skipped(&self) -> bool {
        self.skipped > 0
    }

    /// How the command ends, once it has answered.
    pub fn status(&self) -> Result<()> {
        if self.has_bad_input { Err(Reported.into()) } else { Ok(()) }
    }
}

/// The reading side, which sends its games in their order.
struct Source<'a> {
    setting: &'a Setting,
    keeps_records: bool,
    sender: mpsc::SyncSender<Batch>,
}

/// Ends the reading of a file that has too many games for a batch, or whose games nobody takes.
#[derive(Debug, thiserror::Error)]
#[error("the reading was stopped")]
struct Stopped;

impl Source<'_> {
    fn read(&self, sources: &[OsString]) -> Result<()> {
        let kinds = || sources.iter().map(|source| std::fs::metadata(source).ok().filter(|_| source != "-"));
        if self.setting.game.is_some()
            || !kinds().all(|kind| kind.is_some_and(|kind| kind.is_file() || kind.is_dir()))
        {
            return self.stream(|visit| self.setting.for_each(sources, visit));
        }
        for run in sources.chunk_by(|a, b| !Path::new(a).is_dir() && !Path::new(b).is_dir()) {
            let first = Path::new(&run[0]);
            if !first.is_dir() {
                self.read_files(&run.iter().map(PathBuf::from).collect::<Vec<_>>(), false)?;
                continue;
            }
            match files::find_records(first).into_iter().collect::<Result<Vec<_>>>() {
                Ok(paths) if paths.iter().any(|path| files::has_record_extension(path)) => {
                    self.read_files(&paths, true)?
                }
                // The usual way reports what is wrong with the folder.
                _ => self.stream(|visit| self.setting.for_each(run, visit))?,
            }
        }
        Ok(())
    }

    fn read_files(&self, paths: &[PathBuf], is_folder: bool) -> Result<()> {
        let visit_file =
            |path: &Path, visit: sources::Visit| self.setting.visit_listed(path, is_folder, visit);
        let read_small = |path: &PathBuf| {
            let mut batch = Vec::new();
            let visited = visit_file(path, &mut |name, record| {
                batch.push((name.to_owned(), scan(record, self.keeps_records)));
                if batch.len() > MAX_GAMES_OF_A_BATCHED_FILE { Err(Stopped.into()) } else { Ok(()) }
            });
            visited.ok().map(|()| batch)
        };
        let is_large =
            |path: &PathBuf| paths.len() <= BATCH && path.metadata().is_ok_and(|file| file.len() > 1 << 20);
        for paths in paths.chunks(BATCH) {
            let batches: Vec<_> =
                paths.par_iter().map(|path| if is_large(path) { None } else { read_small(path) }).collect();
            let mut ready = Vec::new();
            for (path, batch) in paths.iter().zip(batches) {
                if let Some(batch) = batch {
                    ready.extend(batch);
                } else {
                    self.send(Batch::Scanned(std::mem::take(&mut ready)))?;
                    self.stream(|visit| visit_file(path, visit))?;
                }
            }
            self.send(Batch::Scanned(ready))?;
        }
        Ok(())
    }

    fn stream(&self, visit_all: impl FnOnce(sources::Visit) -> Result<()>) -> Result<()> {
        let mut batch = Vec::new();
        visit_all(&mut |name, record| {
            batch.push((name.to_owned(), record));
            if batch.len() == BATCH { self.send(Batch::Records(std::mem::take(&mut batch))) } else { Ok(()) }
        })?;
        self.send(Batch::Records(batch))
    }

    fn send(&self, batch: Batch) -> Result<()> {
        Ok(self.sender.send(batch).map_err(|_| Stopped)?)
    }
}
