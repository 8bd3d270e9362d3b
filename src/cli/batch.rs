//! Answering for each input in turn, as text or as JSON.

use std::fmt;
use std::io::{self, Write};

use anyhow::Result;
use serde_json::{Value, json};

use super::input::{Input, Inputs};
use crate::engine::Score;
use crate::game::{Color, Point};

/// Some input was bad, and has been reported.
#[derive(Debug)]
pub struct Reported;

impl fmt::Display for Reported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("some input was bad")
    }
}

impl std::error::Error for Reported {}

pub struct Answer {
    /// Whole lines.
    pub text: String,
    /// An object.
    pub json: Value,
}

#[derive(clap::Args)]
pub struct Format {
    /// Print one JSON object for each input, on one line
    #[arg(long)]
    pub json: bool,
}

impl Format {
    /// Answers every input. `single` names the option, if any, that allows only one.
    pub fn answer_all(
        &self,
        inputs: &Inputs,
        single: Option<&str>,
        out: &mut impl Write,
        mut answer: impl FnMut(&str, Input) -> Result<Answer>,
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
    pub fn print(&self, name: &str, answer: Result<Answer>, out: &mut impl Write) -> Result<bool> {
        let is_good = answer.is_ok();
        match answer {
            Ok(answer) if !self.json => out.write_all(answer.text.as_bytes())?,
            Err(error) if !self.json => drop(writeln!(io::stderr(), "error: {name}: {error:#}")),
            _ => {
                let fields = answer.map_or_else(
                    |error| json!({ "error": format!("{name}: {error:#}") }),
                    |answer| answer.json,
                );
                let mut object = serde_json::Map::from_iter([("input".to_owned(), name.into())]);
                object.extend(fields.as_object().cloned().unwrap_or_default());
                out.write_all(format!("{}\n", Value::Object(object)).as_bytes())?;
            }
        }
        out.flush()?;
        Ok(is_good)
    }
}

pub fn points(points: &[Point]) -> Value {
    points.iter().map(Point::to_string).collect()
}

pub fn color(color: Color) -> &'static str {
    ["black", "white"][color.index()]
}

/// Rounded, so that it prints short.
pub fn win_rate(score: Score) -> f64 {
    (f64::from(score.win_rate()) * 1000.0).round() / 1000.0
}

pub fn milliseconds(time: std::time::Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
