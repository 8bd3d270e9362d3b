use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use super::batch::{self, Answer, Reported};
use super::input::Inputs;
use super::messages::{self, warn};
use super::sources::with_hint;
use fivefold_files::{self as files, Kind, Output, Outputs};
use fivefold_records::{Format, Fouls, Record, RecordError};
use fivefold_report::json::Rendering;
use fivefold_report::plain;

#[derive(Clone, Copy, clap::ValueEnum)]
enum Target {
    /// A move string such as h8i9j7
    Moves,
    /// Piskvork's format
    Psq,
    /// The only one that holds everything
    Sgf,
    /// A library of variations, comments and labels
    Lib,
}

impl From<Target> for Format {
    fn from(target: Target) -> Self {
        match target {
            Target::Moves => Self::Moves,
            Target::Psq => Self::Psq,
            Target::Sgf => Self::Sgf,
            Target::Lib => Self::Lib,
        }
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold convert game.psq\n  fivefold convert study.lib -o study.sgf\n  \
    fivefold convert h8i9j7 --rule renju -o game.sgf"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    /// The format to write [default: by the output's extension, or moves]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    to: Option<Target>,
    /// Write to this file, not to stdout
    #[arg(long, short, value_name = "FILE", conflicts_with = "json")]
    output: Option<PathBuf>,
    #[command(flatten)]
    format: batch::Format,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let by_name = self.output.as_ref().and_then(Format::from_path);
        let format = self.to.map(Format::from).or(by_name).unwrap_or(Format::Moves);
        if let Some(path) = &self.output {
            let output = Outputs::new(self.inputs.paths()).check(path, Kind::Record)?;
            if !(output.is_stdout() && io::stdout().is_terminal()) {
                return self.save(&output, format);
            }
        }
        let is_for_reading = self.format.json || io::stdout().is_terminal();
        if !is_for_reading {
            let single = (format == Format::Lib).then_some("--to lib");
            return self.write_each(format, single, Path::new("/dev/stdout").is_file(), out).1;
        }
        ensure!(format != Format::Lib, "a .lib file is not text; give --output");
        self.format.answer_records(&self.inputs, None, out, |name, record| {
            let mut bytes = Vec::new();
            self.write(name, record, format, &mut bytes)?;
            let text = String::from_utf8(bytes)?;
            Ok(Answer { json: Rendering::Text(text.trim_end().to_owned()), text: plain::lines(&text) })
        })
    }

    fn save(&self, output: &Output, format: Format) -> Result<()> {
        let path = output.name();
        if self.to.is_none() && format == Format::Moves && files::has_record_extension(path) {
            let name = path.display().to_string();
            ensure!(!path.is_file(), "{name}: that format is only read; to replace the file, give --to");
            warn(&name, "that format is only read, so this will be a move string");
        }
        // From `-o *.sgf` the shell makes an output and many inputs, and the first game would be gone.
        let single = if matches!(format, Format::Moves | Format::Sgf) {
            (path.is_file() && self.inputs.go_on_after(path))
                .then_some("an --output that exists, with inputs just after it,")
        } else {
            Some("--output")
        };
        output.write_with(|out| match self.write_each(format, single, output.is_file(), out) {
            // A few bad games do not cost a database the rest.
            (1.., Err(error)) if error.is::<Reported>() => Ok(Err(error)),
            (_, result) => result.map(Ok),
        })?
    }

    /// Also says how many were written.
    fn write_each(
        &self,
        format: Format,
        single: Option<&str>,
        is_file: bool,
        out: &mut dyn Write,
    ) -> (u64, Result<()>) {
        let mut written = 0;
        let mut is_all_good = true;
        let mut visit = |name: &str, record: Result<Record>| {
            let write = if is_file || format == Format::Lib { Self::write } else { Self::write_plain };
            match record.map(|record| write(self, name, record, format, out)) {
                Ok(Ok(())) => written += 1,
                // It is the output that failed, and no later game will fare better.
                Ok(Err(error)) if error.is::<io::Error>() => return Err(error),
                Ok(Err(error)) | Err(error) => {
                    messages::error(&format!("{name}: {error:#}"));
                    is_all_good = false;
                }
            }
            Ok(())
        };
        let result = self.inputs.for_each_of(single, &mut visit);
        (written, result.and_then(|()| if is_all_good { Ok(()) } else { Err(Reported.into()) }))
    }

    fn write_plain(&self, name: &str, record: Record, format: Format, out: &mut dyn Write) -> Result<()> {
        let mut bytes = Vec::new();
        self.write(name, record, format, &mut bytes)?;
        write_text(name, &String::from_utf8(bytes)?, false, out)
    }

    fn write(&self, name: &str, mut record: Record, format: Format, out: &mut dyn Write) -> Result<()> {
        let rule = record.rule().unwrap_or_default();
        let is_study = || record.nodes().any(|node| node.comment().is_some() || node.children().count() > 1);
        match record.replay(rule, self.inputs.ply, Fouls::StandUnlessLast, &mut Vec::new()) {
            Ok(_) => {}
            // Years of study are worth more than their first line, and a tree holds it as it is.
            Err(error @ RecordError::IllegalMove { .. })
                if matches!(format, Format::Sgf | Format::Lib) && is_study() =>
            {
                warn(name, &format!("the main line is against the rules: {error}"));
            }
            Err(error) => bail!(error),
        }
        if let Some(plies) = self.inputs.ply {
            record.truncate(plies)?;
        }
        let lost = record.write(format, out).map_err(with_hint)?;
        if format != Format::Moves {
            messages::note_doubtful_encoding(name, &record);
        }
        if !lost.is_empty() {
            warn(name, &format!("{} cannot hold {}", format.noun(), lost.join(", ")));
        }
        Ok(())
    }
}

/// Writes the text of a record. A pipe may end at a terminal, which control characters would drive.
pub fn write_text(name: &str, text: &str, is_file: bool, out: &mut dyn Write) -> Result<()> {
    let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
    if is_file || !text.contains(is_unsafe) {
        return Ok(out.write_all(text.as_bytes())?);
    }
    warn(name, "control characters are written as \u{FFFD}; only a file gets them as they are");
    Ok(out.write_all(text.replace(is_unsafe, "\u{FFFD}").as_bytes())?)
}
