//! The engines as the user gives them: in arguments, or in a TOML file.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;

use super::options::MAX_MS;
use fivefold_arena::{EngineConfig, command};
use fivefold_files as files;

const USUAL_TURN_MS: u64 = 1000;
const USUAL_MATCH_MS: u64 = 4000;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    pub name: Option<String>,
    pub command: String,
    #[serde(default)]
    info: BTreeMap<String, toml::Value>,
    /// `KEY=VALUE` from the command line.
    #[serde(skip)]
    pub more_info: Vec<String>,
    #[serde(alias = "turn-ms")]
    pub turn_ms: Option<u64>,
    #[serde(alias = "match-ms")]
    pub match_ms: Option<u64>,
    #[serde(alias = "increment-ms")]
    pub increment_ms: Option<u64>,
    pub nodes: Option<u64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EntryFile {
    #[serde(alias = "engines")]
    engine: Vec<Entry>,
}

pub fn is_entry_file(argument: &str) -> bool {
    let path = Path::new(argument);
    let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
    // A command may end in the name of the engine's own file.
    is_toml && (path.exists() || !argument.contains(' '))
}

impl Entry {
    pub fn unnamed(command: &str, info: &[String]) -> Self {
        Self { command: command.to_owned(), more_info: info.to_vec(), ..Self::default() }
    }

    /// From `NAME=COMMAND`, a command that is its own name, or a file of engines.
    pub fn named(argument: &str) -> Result<Vec<Self>> {
        if is_entry_file(argument) {
            let file: EntryFile =
                files::read(Path::new(argument), |bytes| read_toml(&fivefold_records::decode(bytes)))?;
            let named =
                |entry: Self| Self { name: entry.name.clone().or(Some(entry.command.clone())), ..entry };
            return Ok(file.engine.into_iter().map(named).collect());
        }
        let is_name = |start: &str| !start.contains(['/', '\\']) && !start.contains(" -");
        let (name, command) =
            argument.split_once('=').filter(|(start, _)| is_name(start)).unwrap_or((argument, argument));
        Ok(vec![Self { name: Some(name.trim().to_owned()), ..Self::unnamed(command, &[]) }])
    }

    pub fn into_config(mut self) -> Result<EngineConfig> {
        let command = self.command;
        if (self.turn_ms, self.match_ms, self.nodes) == (None, None, None) {
            self.turn_ms = Some(USUAL_TURN_MS);
            self.match_ms = Some(USUAL_MATCH_MS);
        }
        ensure!(self.increment_ms.is_none() || self.match_ms.is_some(), "--increment-ms needs --match-ms");
        let times = [self.turn_ms, self.match_ms, self.increment_ms];
        ensure!(times.into_iter().flatten().all(|ms| ms <= MAX_MS), "{command}: a time is over {MAX_MS} ms");
        ensure!(self.match_ms != Some(0) && self.nodes != Some(0), "{command}: a limit of 0 allows no move");
        let mut info = Vec::new();
        for (key, value) in self.info {
            info.push(match value {
                toml::Value::String(text) => format!("{key} {text}"),
                toml::Value::Integer(number) => format!("{key} {number}"),
                toml::Value::Float(number) => format!("{key} {number}"),
                toml::Value::Boolean(is_on) => format!("{key} {}", u8::from(is_on)),
                other => bail!("{command}: the setting {key} cannot be of type {}", other.type_str()),
            });
        }
        info.extend(self.more_info.iter().map(|pair| pair.replacen('=', " ", 1)));
        ensure!(
            !info.iter().any(|pair| pair.contains(['\r', '\n'])),
            "{command}: a setting has a line break"
        );
        Ok(EngineConfig {
            checksum: Some(command::checksum(&command).with_context(|| format!("cannot start {command:?}"))?),
            name: self.name,
            command,
            info,
            turn_ms: self.turn_ms,
            match_ms: self.match_ms,
            increment_ms: self.increment_ms.unwrap_or(0),
            nodes: self.nodes,
        })
    }
}

/// With an error that fits on one line.
fn read_toml(text: &str) -> Result<EntryFile> {
    toml::from_str(text).or_else(|error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        bail!("line {}: {}", before.split('\n').count(), error.message().trim())
    })
}
