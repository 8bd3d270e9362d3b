//! The collections that pages have open. They are too large to send with each question, so the latest few are kept.

use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Extras;
use super::files::Reading;
use super::message::{Request, Text};
use fivefold_collections::{Collection, Filter, Puzzle};
use fivefold_records::{Format, Node, Record};
use fivefold_rules::Rule;

/// One of games and one of puzzles, for two tabs. A page whose collection has gone sends it again.
const MAX_KEPT: usize = 4;
/// The properties of a root that a collection gives back.
const COLLECTED: [&str; 7] = ["PB", "PW", "EV", "RO", "DT", "RE", "RU"];

static KEPT: Mutex<VecDeque<Arc<Shelf>>> = Mutex::new(VecDeque::new());

/// A collection, with what else its records hold but for the times of moves.
#[derive(Default)]
pub struct Shelf {
    id: String,
    name: String,
    pub(super) collection: Collection,
    rest: HashMap<usize, Rest>,
    skipped: usize,
    first_error: Option<String>,
    has_puzzles: bool,
}

enum Rest {
    /// The other properties of the root, with a zero after each name and each value.
    Heading(Box<str>),
    /// All of it, as SGF.
    Whole(Box<str>),
}

impl Shelf {
    /// A record that is an error is counted.
    pub fn add(&mut self, source: &str, record: Result<Record>) {
        if let Err(error) = record.and_then(|record| self.try_add(source, &record)) {
            self.skipped += 1;
            self.first_error.get_or_insert_with(|| format!("{source}: {error:#}"));
        }
    }

    fn try_add(&mut self, source: &str, record: &Record) -> Result<()> {
        let is_plain = |node: Node| node.children().nth(1).is_none() && !node.sets_up();
        let has_text =
            |node: Node| node.comment().is_some() || node.other_properties().any(|own| own.0 != "MT");
        let root = record.root();
        let comment = root.comment().map(|comment| ("C", comment));
        let heading = || root.other_properties().chain(comment).filter(|own| !COLLECTED.contains(&own.0));
        let is_whole = !record.main_line().all(is_plain)
            || record.main_line().skip(1).any(has_text)
            || heading().any(|(_, value)| value.contains('\0'));
        let rest = if is_whole {
            let mut sgf = Vec::new();
            record.write(Format::Sgf, &mut sgf)?;
            Some(Rest::Whole(String::from_utf8(sgf)?.into()))
        } else {
            let text: String = heading().flat_map(|(name, value)| [name, "\0", value, "\0"]).collect();
            (!text.is_empty()).then(|| Rest::Heading(text.into()))
        };
        if self.collection.add(record, source)? {
            self.rest.extend(rest.map(|rest| (self.collection.len() - 1, rest)));
            self.has_puzzles |= Puzzle::has_answer(record);
        }
        Ok(())
    }

    /// Whether its comments or marks may name points, so that it cannot be turned.
    pub(super) fn is_annotated(&self, index: usize) -> bool {
        matches!(self.rest.get(&index), Some(Rest::Whole(_)))
    }

    pub(super) fn record(&self, index: usize) -> Result<Record> {
        let game = self.collection.get(index).context("there is no such game")?;
        let heading = match self.rest.get(&index) {
            Some(Rest::Whole(sgf)) => return Ok(sgf.parse()?),
            Some(Rest::Heading(text)) => text.split_terminator('\0').collect(),
            None => Vec::new(),
        };
        let mut record = game.record()?;
        for [name, value] in heading.as_chunks().0 {
            record.add_property(record.root().id(), name, value)?;
        }
        Ok(record)
    }

    fn finish(self, id: String, name: &str) -> Result<Arc<Self>> {
        if self.collection.is_empty() {
            bail!("{}", self.first_error.as_deref().unwrap_or("there is no game"));
        }
        Ok(Arc::new(Self { id, name: name.to_owned(), ..self }))
    }

    fn about(&self) -> Value {
        let all = self.collection.select(&Filter::default());
        let sizes: Vec<_> = all.sizes().into_iter().map(|known| known.0).collect();
        let games_under =
            |rule| all.games().filter(|game| (game.rule(), game.size()) == (Some(rule), sizes[0])).count();
        let rule = Rule::ALL.into_iter().rev().max_by_key(|&rule| games_under(rule)).unwrap_or_default();
        json!({
            "id": self.id,
            "name": self.name,
            "games": self.collection.len(),
            "repeats": self.collection.repeats(),
            "skipped": self.skipped,
            "first_error": self.first_error,
            "has_puzzles": self.has_puzzles,
            "rule": Text(rule),
            "sizes": sizes.into_iter().map(Text).collect::<Vec<_>>(),
        })
    }
}

impl Extras {
    /// Gives the page a collection to start with.
    pub fn open_collection(&mut self, name: &str, shelf: Shelf) -> Result<()> {
        self.collection = Some(shelf.finish("given".to_owned(), name)?);
        Ok(())
    }
}

pub fn given(extras: &Extras) -> Option<Value> {
    extras.collection.as_ref().map(|shelf| shelf.about())
}

/// Reads files that follow each other in the request.
pub fn open(request: Request) -> Result<Value> {
    #[derive(Deserialize)]
    struct Files {
        /// Each one's name and length.
        files: Vec<(String, usize)>,
    }
    let Files { files } = request.keys()?;
    let reading: Reading = request.keys()?;
    let mut shelf = Shelf::default();
    let mut bytes = request.file;
    for (name, length) in &files {
        let file;
        (file, bytes) = bytes.split_at_checked(*length).context("a file is cut short")?;
        let mut records = reading.reader()?.file_name(name).read(file).zip(1..).peekable();
        while let Some((mut record, number)) = records.next() {
            record
                .iter_mut()
                .for_each(|record| record.state_rule(record.rule().unwrap_or(reading.default_rule.0)));
            let is_alone = number == 1 && records.peek().is_none();
            let source = if is_alone { name.clone() } else { format!("{name}, game {number}") };
            shelf.add(&source, record.map_err(Into::into));
        }
    }
    // The same files get the same name, so that a page never meets another's collection under its own.
    let mut hasher = DefaultHasher::new();
    (request.json, request.file).hash(&mut hasher);
    let shelf = shelf.finish(format!("{:x}", hasher.finish()), &reading.name)?;
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.retain(|old| old.id != shelf.id);
    kept.truncate(MAX_KEPT - 1);
    kept.push_front(Arc::clone(&shelf));
    drop(kept);
    Ok(shelf.about())
}

/// What `answer` says of the collection that the request names, or null if that is no longer kept.
pub fn ask(request: Request, extras: &Extras, answer: fn(Request, &Shelf) -> Result<Value>) -> Result<Value> {
    #[derive(Deserialize)]
    struct Named {
        collection: String,
    }
    let Named { collection } = request.keys()?;
    let kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    let shelf = kept.iter().chain(&extras.collection).find(|shelf| shelf.id == collection).cloned();
    drop(kept);
    shelf.map_or(Ok(Value::Null), |shelf| answer(request, &shelf))
}
