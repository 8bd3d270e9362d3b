//! The positions that a subcommand is given: move strings, files, lines of standard input, or stone lists.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::files;
use crate::game::{Color, Game, Point, Rule, Size, parse_moves};
use crate::record::{self, Fouls, Record};

const MAX_FILE_BYTES: u64 = 32 << 20;
const MAX_LINE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Inputs {
    /// A move string such as h8i9j7; game files; or - for one position on each line of stdin
    #[arg(value_name = "INPUT", required_unless_present_any = ["black", "white"], conflicts_with_all = ["black", "white", "to_move"])]
    sources: Vec<OsString>,
    #[command(flatten)]
    setting: Setting,
    /// Stop after this many moves of the game
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// Black's stones in a composed position
    #[arg(long, value_name = "POINTS")]
    black: Option<String>,
    /// White's stones in a composed position
    #[arg(long, value_name = "POINTS")]
    white: Option<String>,
    /// Who moves in a composed position [default: White if Black has more stones]
    #[arg(long, ignore_case = true, value_parser = ["black", "white"])]
    to_move: Option<String>,
    #[arg(skip = Fouls::Lose)]
    pub fouls: Fouls,
}

#[derive(clap::Args)]
pub struct Setting {
    /// freestyle, standard, renju, caro (Gomocup's 9) or caro6 (its 8) [default: the file's, or freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// A side from 5 to 22, or two such as 22x9 [default: the file's, or 15]
    #[arg(long)]
    size: Option<Size>,
}

impl Setting {
    pub fn applied_to(&self, record: Record) -> Record {
        Record { rule: self.rule.or(record.rule), size: self.size.or(record.size), ..record }
    }
}

pub struct Input {
    pub game: Game,
    pub names: [String; 2],
}

/// Takes an input's name and its game, or why there is none. An error from it ends the batch.
type Visit<'a> = &'a mut dyn FnMut(&str, Result<Input>) -> Result<()>;

impl Inputs {
    /// One game at a time, so that a batch of any length takes the same memory.
    pub fn for_each(&self, visit: Visit) -> Result<()> {
        let words: Option<Vec<&str>> = self.sources.iter().map(|source| source.to_str()).collect();
        if self.sources.is_empty() {
            return visit("the composed position", self.composed().and_then(|record| self.load(record)));
        } else if let Some(words) =
            words.filter(|words| words.len() > 1 && words.iter().all(|word| is_one_move(word)))
        {
            // The shell split a move string at its spaces.
            return self.visit_text(&words.join(" "), &words.join(" "), visit);
        }
        for source in &self.sources {
            match source.to_str() {
                Some("-") => self.visit_lines(visit)?,
                Some(text) if !is_file_name(text) => {
                    self.visit_text(&text.chars().take(60).collect::<String>(), text, visit)?;
                }
                _ => self.visit_file(Path::new(source), visit)?,
            }
        }
        Ok(())
    }

    /// For an output file, which can hold only one.
    pub fn only(&self, option: &str) -> Result<(String, Result<Input>)> {
        let mut found = None;
        self.for_each(&mut |name, input| {
            ensure!(found.is_none(), "{option} takes one game, but there are more");
            found = Some((name.to_owned(), input));
            Ok(())
        })?;
        found.context("there is no game in the input")
    }

    /// Refuses an output that would replace an input.
    pub fn protect_from(&self, output: Option<&PathBuf>) -> Result<()> {
        let redirected =
            self.sources.iter().any(|source| source == "-").then(|| OsString::from("/dev/stdin"));
        output.map_or(Ok(()), |output| {
            files::ensure_distinct(output, &self.sources.iter().chain(&redirected).collect::<Vec<_>>())
        })
    }

    fn visit_file(&self, path: &Path, visit: Visit) -> Result<()> {
        let name = path.display().to_string();
        match read_text(path) {
            Ok(text) => self.visit_text(&name, &text, visit),
            Err(error) => visit(&name, Err(error)),
        }
    }

    fn visit_lines(&self, visit: Visit) -> Result<()> {
        let mut input = BufReader::new(
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(io::stdin()),
        );
        for number in 1u64.. {
            let mut line = Vec::new();
            if (&mut input).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line).context("stdin")? == 0 {
                break;
            }
            let name = format!("stdin, line {number}");
            let text = record::decode(&line);
            if line.len() as u64 > MAX_LINE_BYTES && !line.ends_with(b"\n") {
                visit(&name, Err(anyhow!("the line is longer than {} MB", MAX_LINE_BYTES >> 20)))?;
                input.skip_until(b'\n').context("stdin")?;
            } else if !text.trim().is_empty() && !text.trim_start().starts_with('#') {
                self.visit_text(&name, &text, visit)?;
            }
        }
        Ok(())
    }

    fn visit_text(&self, name: &str, text: &str, visit: Visit) -> Result<()> {
        let mut records = record::read(text, self.setting.size.unwrap_or_default()).zip(1..).peekable();
        while let Some((record, number)) = records.next() {
            let name = if number == 1 && records.peek().is_none() {
                name.to_owned()
            } else {
                format!("{name}, game {number}")
            };
            visit(&name, record.map_err(Into::into).and_then(|record| self.load(record)))?;
        }
        Ok(())
    }

    fn composed(&self) -> Result<Record> {
        let mut record = Record::default();
        for (list, color) in [&self.black, &self.white].into_iter().zip(Color::BOTH) {
            let points = parse_moves(list.as_deref().unwrap_or_default())
                .with_context(|| format!("{color}'s stones"))?;
            record.setup.extend(points.into_iter().map(|point| (point, color)));
        }
        record.first = self.to_move.as_deref().map(str::parse).transpose()?;
        Ok(record)
    }

    fn load(&self, record: Record) -> Result<Input> {
        let record = self.setting.applied_to(record);
        Ok(Input { game: record.game(self.ply, self.fouls)?, names: record.names })
    }
}

pub fn read_text(path: &Path) -> Result<String> {
    let text = record::decode(&files::read_bytes(path, MAX_FILE_BYTES)?).into_owned();
    if text.trim().is_empty() {
        bail!("the file is empty");
    }
    Ok(text)
}

fn is_one_move(word: &str) -> bool {
    word.trim_end_matches(',').parse::<Point>().is_ok() && !Path::new(word).exists()
}

/// A missing file must be reported as one, and not as a bad move.
fn is_file_name(text: &str) -> bool {
    let path = Path::new(text);
    let has_extension = path
        .extension()
        .and_then(|end| end.to_str())
        .is_some_and(|end| end.bytes().all(|byte| byte.is_ascii_alphabetic()));
    path.exists()
        || (!text.starts_with(['(', '['])
            && !text.contains("1/2")
            && (has_extension || text.contains(['/', '\\'])))
}
