//! An engine's process, seen from the host's side.

use std::ffi::OsString;
use std::io::{BufReader, Read, Write};
use std::path::{self, Path};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

const MAX_LINE_BYTES: usize = 1 << 14;
/// How long an engine may take to leave after `END`, saving its files. Piskvork allows 0.7 s.
const EXIT_GRACE: Duration = Duration::from_secs(1);
const EXIT_POLL: Duration = Duration::from_millis(2);
/// Lines that may wait to be read.
const BACKLOG: usize = 64;

/// Both pipes are served by threads, so that an engine that neither reads nor writes cannot hang the match.
pub struct EngineProcess {
    child: Child,
    to_engine: Sender<String>,
    from_engine: Receiver<String>,
}

impl EngineProcess {
    pub fn launch(command: &str) -> Result<Self> {
        let mut child =
            program(command)?.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let (to_engine, unsent) = mpsc::channel::<String>();
        std::thread::spawn(move || unsent.iter().try_for_each(|text| input.write_all(text.as_bytes())));
        let (received, from_engine) = mpsc::sync_channel(BACKLOG);
        std::thread::spawn(move || lines(output).try_for_each(|line| received.send(line)));
        Ok(Self { child, to_engine, from_engine })
    }

    /// A failure shows when the reply is awaited.
    pub fn send(&self, lines: &[String]) {
        let _ = self.to_engine.send(lines.join("\n") + "\n");
    }

    /// Drops what the engine has said unasked.
    pub fn discard_output(&self) {
        self.from_engine.try_iter().take(BACKLOG).for_each(drop);
    }

    /// The first line that `read` accepts. Others are skipped, as Gomocup's judge does.
    pub fn expect<T>(&self, limit: Duration, mut read: impl FnMut(&str) -> Option<T>) -> Result<T> {
        let began = Instant::now();
        let mut last_error = String::new();
        loop {
            let line =
                match limit.checked_sub(began.elapsed()).map(|left| self.from_engine.recv_timeout(left)) {
                    Some(Ok(line)) => line,
                    Some(Err(RecvTimeoutError::Disconnected)) => bail!("it exited{last_error}"),
                    _ => bail!("no reply in {} ms{last_error}", limit.as_millis()),
                };
            if let Some(reply) = read(&line) {
                return Ok(reply);
            }
            if after_word("ERROR", &line).is_some() {
                last_error = format!(", after {}", quoted(&line));
            }
        }
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.send(&["END".to_owned()]);
        let began = Instant::now();
        while matches!(self.child.try_wait(), Ok(None)) && began.elapsed() < EXIT_GRACE {
            self.discard_output();
            std::thread::sleep(EXIT_POLL);
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The rest of a line that starts with `word`, in any letter case.
pub fn after_word<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    line.split_at_checked(word.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(word))
        .map(|(_, rest)| rest)
}

pub fn quoted(line: &str) -> String {
    format!("{:?}", line.chars().take(100).collect::<String>())
}

/// A program that is given by its path runs in its own folder, where engines look for their files.
fn program(command: &str) -> Result<Command> {
    // A backslash would be read as an escape.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
    let words = shell_words::split(&command)?;
    let (name, arguments) = words.split_first().context("the command is empty")?;
    if !name.contains('/') {
        let mut program = Command::new(name);
        program.args(arguments);
        return Ok(program);
    }
    let path = path::absolute(name)?;
    let mut program = Command::new(&path);
    program.current_dir(path.parent().unwrap_or(&path)).args(arguments.iter().map(|word| anchored(word)));
    Ok(program)
}

/// An argument, or the value of an option, that names a file here must name the same one from another folder.
fn anchored(word: &str) -> OsString {
    let value_start = word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1);
    let (option, value) = word.split_at(value_start);
    let path = Path::new(value);
    let is_path = path.is_file() || (path.is_dir() && value.contains('/'));
    match path::absolute(path) {
        Ok(path) if is_path => [option.as_ref(), path.as_os_str()].into_iter().collect(),
        _ => word.into(),
    }
}

/// The lines that are not blank. Any of CR, LF and both ends one.
fn lines(output: impl Read) -> impl Iterator<Item = String> {
    let mut bytes = BufReader::new(output).bytes().map_while(Result::ok).peekable();
    let next_line = move || {
        bytes.peek()?;
        let line: Vec<_> =
            bytes.by_ref().take_while(|byte| !b"\r\n".contains(byte)).take(MAX_LINE_BYTES).collect();
        Some(String::from_utf8_lossy(&line).trim().to_owned())
    };
    std::iter::from_fn(next_line).filter(|line| !line.is_empty())
}
