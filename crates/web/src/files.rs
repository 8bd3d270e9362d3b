//! Whole records: reading, writing and turning them.

use std::hash::{BuildHasher, RandomState};

use anyhow::{Context, Result, anyhow, bail};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Extras;
use super::flat::{FlatRecord, Opened};
use super::message::{self, Request, Text};
use super::position::{FOULS, shortened, title};
use fivefold_collections::Puzzle;
use fivefold_records::{Format, Node, Reader, Record, RecordError};
use fivefold_report::games::count;
use fivefold_rules::{Rule, Size, Symmetry, format_moves};

const MAX_LISTED_GAMES: usize = 200;
/// Of a game that has no title.
const LISTED_MOVES: usize = 8;

#[derive(Deserialize)]
pub struct Reading {
    pub name: String,
    rule: Option<Text<Rule>>,
    size: Option<Text<Size>>,
    encoding: Option<String>,
    /// For a record that states none.
    pub default_rule: Text<Rule>,
    /// Which of several, from 0.
    game: Option<usize>,
    /// Words that a listed game's title must hold.
    #[serde(default)]
    filter: String,
}

impl Reading {
    pub fn reader(&self) -> Result<Reader> {
        let reader = Reader::overruling(self.rule.map(|rule| rule.0), self.size.map(|size| size.0), None);
        Ok(self.encoding.iter().try_fold(reader, |reader, label| reader.encoding(label))?)
    }
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Read {
    One(Opened),
    Several {
        games: Vec<(usize, String)>,
        matches: usize,
    },
    /// As a study it would show its answers.
    Puzzles {
        puzzles: bool,
    },
}

pub fn read(request: Request) -> Result<Read> {
    let reading: Reading = request.keys()?;
    let kind = if reading.name.is_empty() { "game" } else { "game file" };
    read_as(&reading, request.file).map_err(|error| match error.downcast_ref() {
        // How a photo differs from text is of no use to a player.
        Some(RecordError::NotARecord(_)) if request.file.contains(&0) => anyhow!("it is not a {kind}"),
        Some(RecordError::NotARecord(cause)) => anyhow!("it is not a {kind}: {cause}"),
        _ => error,
    })
}

fn read_as(reading: &Reading, file: &[u8]) -> Result<Read> {
    let reader = reading.reader()?.file_name(&reading.name);
    let mut records = reader.read(file).skip(reading.game.unwrap_or(0)).peekable();
    let first = records.next().context("there is no such game")?;
    if reading.game.is_none() && first.as_ref().is_ok_and(Puzzle::has_answer) {
        return Ok(Read::Puzzles { puzzles: true });
    }
    if reading.game.is_none() && records.peek().is_some() {
        return list(std::iter::once(first).chain(records), &reading.filter);
    }
    let mut record = first?;
    let rule = reading.default_rule.0;
    let is_unstated = record.rule().is_none();
    if is_unstated {
        record.state_rule(rule);
    }
    let opened = opened(&record, None);
    if !is_unstated {
        return opened.map(Read::One);
    }
    let mut opened = opened.with_context(|| format!("under {rule}, as no rule is stated"))?;
    opened.notes.push(format!("no rule is stated, so this is {rule}"));
    Ok(Read::One(opened))
}

fn list(records: impl Iterator<Item = Result<Record, RecordError>>, filter: &str) -> Result<Read> {
    let filter = filter.to_lowercase();
    let mut games = Vec::new();
    let mut matches = 0;
    let mut has_sound_game = false;
    let mut first_error = None;
    for (at, record) in records.enumerate() {
        let text = record.as_ref().map_or_else(RecordError::to_string, summary);
        has_sound_game |= record.is_ok();
        first_error = first_error.or(record.err());
        let searched = text.to_lowercase();
        if filter.split_whitespace().all(|word| searched.contains(word)) {
            matches += 1;
            games.extend((matches <= MAX_LISTED_GAMES).then(|| (at, format!("{}. {text}", at + 1))));
        }
    }
    match first_error {
        Some(error) if !has_sound_game => Err(error.into()),
        _ => Ok(Read::Several { games, matches }),
    }
}

fn summary(record: &Record) -> String {
    let moves: Vec<_> = record.main_line().filter_map(|node| node.turn()?.1.point()).collect();
    let start = || format_moves(&moves[..moves.len().min(LISTED_MOVES)], " ");
    let name =
        record.root().other_properties().find(|property| property.0 == "GN").map(|name| shortened(name.1));
    let parts: Vec<_> = name.into_iter().chain([title(record)]).filter(|part| !part.is_empty()).collect();
    let title = if parts.is_empty() { start() } else { parts.join(", ") };
    format!("{title} ({})", count(moves.len(), "move"))
}

#[derive(Serialize)]
pub struct Input {
    /// New for each run. By it the page knows a reload, which must not undo the user's edits.
    id: String,
    /// Empty if it is not from a file.
    name: String,
    #[serde(flatten)]
    opened: Opened,
}

impl Extras {
    pub fn open(&mut self, name: &str, record: &Record, ply: Option<usize>) -> Result<()> {
        let id = format!("input-{:x}", RandomState::new().hash_one(0));
        self.input = Some(Input { id, name: name.to_owned(), opened: opened(record, ply)? });
        Ok(())
    }
}

/// Unless `ply` says where, a game opens at its end and a library at its start.
pub fn opened(record: &Record, ply: Option<usize>) -> Result<Opened> {
    let flat = FlatRecord::new(record)?;
    let notes = record.notes().to_vec();
    // Places count in the tree as the page has it.
    let record = flat.to_record()?;
    let is_library = record.main_line().any(|node| node.children().nth(1).is_some());
    let line: Vec<Node> = record.main_line().collect();
    let turns: Vec<_> = (0..line.len()).filter(|&at| line[at].turn().is_some()).collect();
    let at = match ply {
        Some(ply) if ply > turns.len() => {
            bail!("cannot stop at move {ply}: the game has only {}", turns.len())
        }
        Some(ply) => turns.get(ply).unwrap_or(&line.len()).saturating_sub(1),
        None if is_library => 0,
        None => line.len() - 1,
    };
    line[at].replayed(FOULS)?;
    Ok(Opened { record: flat, at, notes })
}

/// What the format has no room for, then the file.
pub fn write(request: Request) -> Result<Vec<u8>> {
    #[derive(Deserialize)]
    struct Writing {
        record: FlatRecord,
        format: String,
    }
    let Writing { record, format } = request.keys()?;
    let format = Format::from_path(format!("game.{format}")).context("no such format")?;
    let mut file = Vec::new();
    let lost = record.to_record()?.write(format, &mut file)?;
    Ok([message::result(lost), file].concat())
}

#[derive(Serialize)]
pub struct Transformed {
    record: FlatRecord,
    /// Where each point went.
    images: Map<String, Value>,
}

pub fn transform(request: Request) -> Result<Transformed> {
    #[derive(Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum How {
        Rotate,
        Mirror,
    }
    #[derive(Deserialize)]
    struct Turning {
        record: FlatRecord,
        how: How,
    }
    let Turning { record, how } = request.keys()?;
    let symmetry = match how {
        How::Rotate => Symmetry::Rotate90,
        How::Mirror => Symmetry::FlipHorizontal,
    };
    let record = record.to_record()?;
    let size = record.size();
    let images = size
        .points()
        .filter_map(|point| Some((point.to_string(), symmetry.apply(point, size)?.to_string().into())));
    Ok(Transformed { record: FlatRecord::new(&record.transformed(symmetry)?)?, images: images.collect() })
}
