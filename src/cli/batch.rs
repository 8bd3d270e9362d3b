//! Answering for each input in turn, as text or as JSON.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use super::input::{Input, Inputs};
use crate::report::json::{Failure, Reply};

/// Some input was bad, and has been reported.
#[derive(Debug, thiserror::Error)]
#[error("some input was bad")]
pub struct Reported;

pub struct Answer<J> {
    /// Whole lines.
    pub text: String,
    /// A shape from [`crate::report::json`].
    pub json: J,
}

#[derive(clap::Args)]
pub struct Format {
    /// Print one JSON object for each input, on one line
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// Answers every input. `single` names the option, if any, that allows only one.
    pub fn answer_all<J: Serialize>(
        &self,
        inputs: &Inputs,
        single: Option<&str>,
        out: &mut impl Write,
        mut answer: impl FnMut(&str, Input) -> Result<Answer<J>>,
    ) -> Result<()> {
        let mut is_all_good = true;
        let mut visit = |name: &str, input: Result<Input>| {
            is_all_good &= self.print(name, input.and_then(|input| answer(name, input)), out)?;
            Ok(())
        };
        match single.map(|option| inputs.only(option)).transpose()? {
            Some((name, input)) => visit(&name, input)?,
            None => inputs.for_each(&mut visit)?,
        }
        if is_all_good { Ok(()) } else { Err(Reported.into()) }
    }

    /// False if it was an error.
    pub fn print(
        &self,
        name: &str,
        answer: Result<Answer<impl Serialize>>,
        out: &mut impl Write,
    ) -> Result<bool> {
        let is_good = answer.is_ok();
        match answer {
            Ok(answer) if self.json => print_json(name, answer.json, out)?,
            Ok(answer) => out.write_all(answer.text.as_bytes())?,
            Err(error) if self.json => {
                print_json(name, Failure { error: format!("{name}: {error:#}") }, out)?
            }
            Err(error) => drop(writeln!(io::stderr(), "error: {name}: {error:#}")),
        }
        out.flush()?;
        Ok(is_good)
    }
}

fn print_json(input: &str, answer: impl Serialize, out: &mut impl Write) -> Result<()> {
    let line = serde_json::to_string(&Reply { input, answer })? + "\n";
    Ok(out.write_all(line.as_bytes())?)
}
