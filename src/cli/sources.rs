//! Where records come from: arguments, files, folders and lines of standard input.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

use super::lab::games::{is_selfplay, visit_selfplay};
use super::messages::note;
use fivefold_files::{self as files, Kind};
use fivefold_records::{self as record, Reader, Record, RecordError};
use fivefold_rules::{Color, Move, Point, Rule, Size};

const NAME_CHARS: usize = 60;
const MAX_LINE_BYTES: u64 = 1 << 20;
/// More than the reader takes of a file, so that it reports the limit itself.
const MAX_LOOKAHEAD_BYTES: u64 = 210_000_000;

#[derive(Clone, clap::Args)]
pub struct Setting {
    /// freestyle, standard, renju, caro (Gomocup's 9) or caro6 (its 8) [default: the file's, or freestyle]
    #[arg(long)]
    pub rule: Option<Rule>,
    /// A side from 5 to 22, or two such as 22x9 [default: the file's, or 15]
    #[arg(long)]
    pub size: Option<Size>,
    /// Of the text in files, such as gbk, big5 or windows-1251 [default: detected]
    #[arg(long, value_name = "LABEL", value_parser = parse_encoding)]
    pub encoding: Option<&'static Encoding>,
    /// Take only this game of the input, counted from 1 as `fivefold games` lists them
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub game: Option<u64>,
    /// A coprocess would wait for ever for the reply to a line that was skipped.
    #[arg(skip)]
    pub visits_every_line: bool,
    /// A position that is typed is its own name. A person needs only its start, and a program all of it.
    #[arg(skip)]
    pub keeps_whole_names: bool,
    /// For a record that states no rule or no size: a database's, or those of options that do not overrule.
    #[arg(skip)]
    pub usual: (Option<Rule>, Option<Size>),
    /// For a first look at an input that will be read again.
    #[arg(skip)]
    pub is_quiet: bool,
}

/// Ends the reading once the game that was asked for has been seen.
#[derive(Debug, thiserror::Error)]
#[error("the game has been found")]
struct Found;

/// A line of standard input that holds no position, and is no fault.
#[derive(Debug, thiserror::Error)]
#[error("a comment")]
pub struct CommentLine(pub String);

pub fn parse_encoding(label: &str) -> Result<&'static Encoding, RecordError> {
    let encoding = Encoding::for_label_no_replacement(label.as_bytes());
    encoding.ok_or_else(|| RecordError::UnknownEncoding(label.to_owned()))
}

/// Takes an input's name and its record, or why there is none. An error from it ends the batch.
pub type Visit<'a> = &'a mut dyn FnMut(&str, Result<Record>) -> Result<()>;

impl Setting {
    pub fn reader(&self) -> Reader {
        self.reader_of(self.encoding)
    }

    fn reader_of(&self, encoding: Option<&'static Encoding>) -> Reader {
        Reader::overruling(self.rule, self.size, encoding).usual_size(self.usual.1.unwrap_or_default())
    }

    /// From now on no rule or size overrules a record's, and these are for one that states none.
    pub fn only_fills_in(&mut self, rule: Option<Rule>, size: Option<Size>) {
        (self.rule, self.size, self.usual) = (None, None, (rule, size));
    }

    fn note(&self, name: &str, text: &str) {
        if !self.is_quiet {
            note(name, text);
        }
    }

    /// The record of a file that must hold just one, unless `--game` chooses.
    pub fn read_only_record(&self, path: &Path) -> Result<Record> {
        let mut found = None;
        self.for_each_in(path, &mut |_, record| {
            ensure!(
                found.replace(record?).is_none(),
                "the file holds more than one game; choose with --game"
            );
            Ok(())
        })?;
        found.context("the file holds no game")
    }

    /// The records of one file, or of all of standard input as one.
    pub fn for_each_in(&self, path: &Path, visit: Visit) -> Result<()> {
        self.choosing(visit, |visit| match path.to_str() {
            Some("-") => visit_each("-", self.reader().read(io::stdin()), visit),
            _ => self.visit_file(path, visit),
        })
    }

    /// A position with no stones.
    pub fn empty_record(&self) -> Result<Record> {
        self.composed(Vec::new(), None)
    }

    pub fn composed(&self, stones: Vec<(Point, Color)>, to_move: Option<Color>) -> Result<Record> {
        let (rule, size) = self.usual;
        Ok(Record::composed(self.rule.or(rule), self.size.or(size).unwrap_or_default(), stones, to_move)?)
    }

    /// One record at a time, so that a batch of any length takes the same memory.
    pub fn for_each(&self, sources: &[OsString], visit: Visit) -> Result<()> {
        self.choosing(visit, |visit| self.visit_sources(sources, visit))
    }

    /// A file that was named, or that `is_found` in a folder, whatever `--game` says.
    pub fn visit_listed(&self, path: &Path, is_found: bool, visit: Visit) -> Result<()> {
        let visit: Visit = &mut |name, record| visit(name, record.map(|record| self.completed(record)));
        if is_found { self.visit_found(path, visit) } else { self.visit_file(path, visit) }
    }

    /// Hands `visit` all the records that `read` comes to, or the one that `--game` chooses.
    fn choosing(&self, visit: Visit, read: impl FnOnce(Visit) -> Result<()>) -> Result<()> {
        let mut count = 0;
        let result = read(&mut |name, record| {
            let record = record.map(|record| self.completed(record));
            let Some(wanted) = self.game else { return visit(name, record) };
            match record {
                Err(error) if error.is::<CommentLine>() => return Ok(()),
                // Without that file, the count would lead to a wrong game.
                Err(error) if error.is::<io::Error>() => return Err(error.context(name.to_owned())),
                _ => count += 1,
            }
            if count == wanted { visit(name, record).and(Err(Found.into())) } else { Ok(()) }
        });
        match (result, self.game) {
            (Err(error), _) if error.is::<Found>() => Ok(()),
            (Ok(()), Some(wanted)) => bail!("there is no game {wanted}: the input has {count}"),
            (result, _) => result,
        }
    }

    fn completed(&self, mut record: Record) -> Record {
        if let Some(rule) = record.rule().or(self.usual.0) {
            record.state_rule(rule);
        }
        record
    }

    fn visit_sources(&self, sources: &[OsString], visit: Visit) -> Result<()> {
        let typed = |source| OsString::as_os_str(source).to_str().filter(|text| !is_file_name(text));
        let words: Option<Vec<&str>> = sources.iter().map(typed).collect();
        if let Some(words) = words.filter(|words| words.len() > 1 && !words.contains(&"-")) {
            // The shell may have split a move string at its spaces.
            let text = words.join(" ");
            if words.iter().all(|word| is_one_move(word)) {
                return visit_each(&self.name_of(&text), self.reader().read_text(&text), visit);
            }
            if self.reader().read_text(&text).only().and_then(|record| record.game()).is_ok() {
                let count = words.len();
                self.note(
                    &self.name_of(&text),
                    &format!("read as {count} games; to give one, put it in quotes"),
                );
            }
        }
        for source in sources {
            let path = Path::new(source);
            match source.to_str() {
                Some("-") => self.visit_stdin(visit)?,
                Some(text) if text.trim().is_empty() => visit(text, self.empty_record())?,
                Some(text) if !is_file_name(text) => {
                    visit_each(&self.name_of(text), self.reader().read_text(text), visit)?;
                }
                _ if path.is_dir() => self.visit_folder(path, visit)?,
                _ => self.visit_file(path, visit)?,
            }
        }
        Ok(())
    }

    /// Its first line, cut where a move ends.
    fn name_of(&self, text: &str) -> String {
        let line = text.trim().lines().next().unwrap_or_default();
        let start: String = line.chars().take(NAME_CHARS).collect();
        if self.keeps_whole_names || start == text.trim() {
            return text.to_owned();
        }
        let is_in_a_move = line[start.len()..].starts_with(|c: char| c.is_ascii_digit());
        let before_move =
            start.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix(char::is_alphabetic);
        format!("{}…", before_move.filter(|_| is_in_a_move).unwrap_or(&start))
    }

    fn visit_file(&self, path: &Path, visit: Visit) -> Result<()> {
        let name = path.display().to_string();
        let mut file = match File::open(path) {
            Ok(file) => BufReader::new(file),
            Err(error) => return visit(&name, Err(error.into())),
        };
        if is_selfplay(&mut file) {
            return visit_selfplay(&name, file, self, visit);
        }
        visit_each(&name, self.reader().file_name(path).read(file), visit)
    }

    fn visit_folder(&self, folder: &Path, visit: Visit) -> Result<()> {
        let folder_name = folder.display().to_string();
        let mut has_records = false;
        for found in files::find_records(folder) {
            let path = match found {
                Ok(path) => path,
                Err(error) => {
                    visit(&folder_name, Err(error))?;
                    continue;
                }
            };
            self.visit_found(&path, &mut |name, record| {
                has_records = true;
                visit(name, record)
            })?;
        }
        if has_records {
            Ok(())
        } else {
            visit(&folder_name, Err(anyhow!("the folder holds no game record")))
        }
    }

    fn visit_found(&self, path: &Path, visit: Visit) -> Result<()> {
        self.visit_file(path, &mut |name, record| {
            let error = record.as_ref().err().and_then(anyhow::Error::downcast_ref);
            if matches!(error, Some(RecordError::NotARecord(_))) && !files::has_record_extension(path) {
                self.note(name, "skipped, since it is not a game record");
                return Ok(());
            }
            visit(name, record)
        })
    }

    fn visit_stdin(&self, visit: Visit) -> Result<()> {
        let mut input = self.decoded_stdin()?;
        let reader = self.reader_of(self.encoding.and(Some(encoding_rs::UTF_8)));
        let mut start = read_line(&mut input)?;
        // A terminal would wait for a second end of input.
        if start.is_empty() {
            return Ok(());
        }
        if is_selfplay(&mut &start[..]) {
            return visit_selfplay("stdin", start.chain(input), self, visit);
        }
        if starts_a_file(&start) {
            return visit_each("stdin", reader.read(start.chain(input)), visit);
        }
        let is_malformed =
            |first: Option<&Result<_, _>>| matches!(first, Some(Err(RecordError::Malformed(_))));
        if start.trim_ascii_start().starts_with(b"(") && is_malformed(reader.read(&start[..]).next().as_ref())
        {
            // Only the rest tells SGF of several lines from a batch whose first line is bad.
            (&mut input).take(MAX_LOOKAHEAD_BYTES).read_to_end(&mut start).context("stdin")?;
            let mut records = reader.read(&start[..]).peekable();
            if !is_malformed(records.peek()) {
                return visit_each("stdin", records, visit);
            }
        }
        self.visit_lines(start.chain(input), &reader, visit)
    }

    /// Lines can be told apart only once UTF-16, which PowerShell writes, is decoded.
    fn decoded_stdin(&self) -> Result<Box<dyn BufRead>> {
        let mut input = BufReader::new(io::stdin());
        let Some(&first) = input.fill_buf().context("stdin")?.first() else {
            return Ok(Box::new(io::empty()));
        };
        // The decoder waits for the three bytes of a byte-order mark, which a blank first line lacks.
        if self.encoding.is_none() && first < 0xEF {
            return Ok(Box::new(input));
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        Ok(Box::new(BufReader::new(
            decoder.encoding(self.encoding).utf8_passthru(true).strip_bom(true).build(input),
        )))
    }

    fn visit_lines(&self, mut input: impl BufRead, reader: &Reader, visit: Visit) -> Result<()> {
        for number in 1u64.. {
            let line = read_line(&mut input)?;
            let name = format!("stdin, line {number}");
            if line.is_empty() {
                break;
            }
            if line.len() as u64 > MAX_LINE_BYTES && !line.ends_with(b"\n") {
                visit(&name, Err(anyhow!("the line is longer than {} MB", MAX_LINE_BYTES >> 20)))?;
                input.skip_until(b'\n').context("stdin")?;
                continue;
            }
            // A pasted diagram may stand below blank lines or a title.
            if starts_diagram(&line) {
                return visit_each("stdin", reader.read(line.chain(input)), visit);
            }
            match line.trim_ascii() {
                [] | [b'#', ..] if !self.visits_every_line => {}
                [] => visit(&name, self.empty_record())?,
                text @ [b'#', ..] => {
                    visit(&name, Err(CommentLine(String::from_utf8_lossy(text).into()).into()))?
                }
                _ => visit_each(&name, reader.read(&line[..]), visit)?,
            }
        }
        Ok(())
    }
}

/// Stops one byte past the limit.
fn read_line(input: impl BufRead) -> Result<Vec<u8>> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line).context("stdin")?;
    Ok(line)
}

/// The files that reading `sources` would open.
pub fn paths(sources: &[OsString]) -> Vec<PathBuf> {
    let expand = |source: &OsString| match Path::new(source) {
        _ if source == "-" => vec!["/dev/stdin".into()],
        folder if folder.is_dir() => files::find_records(folder).into_iter().flatten().collect(),
        file => vec![file.to_owned()],
    };
    sources.iter().flat_map(expand).collect()
}

fn visit_each(
    name: &str,
    records: impl Iterator<Item = Result<Record, RecordError>>,
    visit: Visit,
) -> Result<()> {
    let mut records = records.zip(1..).peekable();
    while let Some((record, number)) = records.next() {
        let is_alone = number == 1 && records.peek().is_none();
        let name = if is_alone { name.to_owned() } else { format!("{name}, game {number}") };
        visit(&name, record.map_err(with_hint))?;
    }
    Ok(())
}

pub fn with_hint(error: RecordError) -> anyhow::Error {
    match error {
        RecordError::UnknownRule(_) => anyhow!("{error}; choose one with --rule"),
        // Unwrapped, so that a closed pipe is recognised.
        RecordError::Io(error) => error.into(),
        other => other.into(),
    }
}

/// Whether the line can only be the first of a format that never fits on one.
fn starts_a_file(line: &[u8]) -> bool {
    let line = line.trim_ascii();
    let is_whole_game = line.starts_with(b"(") || (line.starts_with(b"[") && !line.ends_with(b"]"));
    let starts_json = line == b"[" || (line.starts_with(b"[") && line.ends_with(b"\","));
    line.starts_with(b"<?xml") || starts_json || (Kind::of(line) == Some(Kind::Record) && !is_whole_game)
}

fn starts_diagram(line: &[u8]) -> bool {
    str::from_utf8(line).is_ok_and(record::starts_diagram)
}

fn is_one_move(word: &str) -> bool {
    word.trim_end_matches(',').parse::<Move>().is_ok()
}

/// A missing file must be reported as one, and not as a bad move.
fn is_file_name(text: &str) -> bool {
    let path = Path::new(text);
    let extension = path.extension().and_then(|end| end.to_str());
    let has_extension = extension.is_some_and(|end| end.bytes().all(|byte| byte.is_ascii_alphabetic()));
    let is_record = text.starts_with(['(', '[', '{', '<'])
        || ["1/2", "#/", "=[", "://", "?mv", "\n"].iter().any(|sign| text.contains(sign));
    path.exists() || (!is_record && (has_extension || text.contains(['/', '\\'])))
}
