//! Answering for each input in turn, as text or as JSON.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::input::{Input, Inputs};
use super::messages;
use super::sources::CommentLine;
use fivefold_records::Record;
use fivefold_report::json::Reply;
use fivefold_report::plain;

/// Some input was bad, and has been reported.
#[derive(Debug, thiserror::Error)]
#[error("some input was bad")]
pub struct Reported;

pub struct Answer<J> {
    /// Whole lines.
    pub text: String,
    /// A shape from [`fivefold_report::json`].
    pub json: J,
}

#[derive(clap::Args)]
pub struct Format {
    /// Print one JSON object for each input, on one line
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// Answers every input, whose name is safe to print. `single` names the option, if any, that allows only one.
    pub fn answer_all<J: Serialize>(
        &self,
        inputs: &Inputs,
        single: Option<&str>,
        out: &mut impl Write,
        mut answer: impl FnMut(&str, Input) -> Result<Answer<J>>,
    ) -> Result<()> {
        self.answer_records(inputs, single, out, |name, record| {
            answer(&plain::line(name), inputs.load(name, record)?)
        })
    }

    /// The same for records that need not be legal games.
    pub fn answer_records<J: Serialize>(
        &self,
        inputs: &Inputs,
        single: Option<&str>,
        out: &mut impl Write,
        mut answer: impl FnMut(&str, Record) -> Result<Answer<J>>,
    ) -> Result<()> {
        let mut is_all_good = true;
        inputs.with_whole_names(self.json).for_each_of(single, &mut |name, record| {
            is_all_good &= self.print(name, record.and_then(|record| answer(name, record)), out)?;
            Ok(())
        })?;
        if is_all_good { Ok(()) } else { Err(Reported.into()) }
    }

    /// False if it was an error.
    pub fn print(
        &self,
        name: &str,
        answer: Result<Answer<impl Serialize>>,
        out: &mut impl Write,
    ) -> Result<bool> {
        let comment = answer.as_ref().err().and_then(|error| error.downcast_ref::<CommentLine>());
        if let Some(CommentLine(comment)) = comment {
            if self.json {
                print_json(name, json!({"comment": comment}), out)?;
            } else {
                writeln!(out, "{}", plain::line(comment))?;
            }
            out.flush()?;
            return Ok(true);
        }
        let is_good = answer.is_ok();
        match answer {
            Ok(answer) if self.json => print_json(name, answer.json, out)?,
            Ok(answer) => out.write_all(answer.text.as_bytes())?,
            Err(error) if self.json => print_json(name, json!({"error": format!("{name}: {error:#}")}), out)?,
            Err(error) => messages::error(&format!("{name}: {error:#}")),
        }
        out.flush()?;
        Ok(is_good)
    }
}

pub fn print_json(input: &str, answer: impl Serialize, out: &mut impl Write) -> Result<()> {
    write_json(&Reply { input, answer }, out)
}

/// One line, in one write.
pub fn write_json(value: &impl Serialize, out: &mut impl Write) -> Result<()> {
    let line = plain::json(&serde_json::to_string(value)?) + "\n";
    Ok(out.write_all(line.as_bytes())?)
}
