//! An engine's process, seen from the host's side.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

const MAX_LINE_BYTES: u64 = 1 << 14;
/// How long an engine may take to leave after `END`.
const EXIT_GRACE: Duration = Duration::from_millis(200);

/// Both pipes are served by threads, so that an engine that neither reads nor writes cannot hang the match.
pub struct EngineProcess {
    child: Child,
    to_engine: Sender<String>,
    from_engine: Receiver<String>,
}

impl EngineProcess {
    pub fn launch(command: &str) -> Result<Self> {
        // A backslash would be read as an escape.
        let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
        let words = shell_words::split(&command)?;
        let (program, arguments) = words.split_first().context("the command is empty")?;
        let mut child = Command::new(program)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).context("no pipes")?;
        let (to_engine, unsent) = mpsc::channel::<String>();
        std::thread::spawn(move || unsent.iter().try_for_each(|text| input.write_all(text.as_bytes())));
        let (received, from_engine) = mpsc::sync_channel(64);
        std::thread::spawn(move || {
            let mut output = BufReader::new(output);
            let mut line = Vec::new();
            while (&mut output).take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|count| count > 0)
                && received.send(String::from_utf8_lossy(&line).trim().to_ascii_uppercase()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Self { child, to_engine, from_engine })
    }

    /// A failure shows when the reply is awaited.
    pub fn send(&self, lines: &[String]) {
        let _ = self.to_engine.send(lines.join("\n") + "\n");
    }

    /// The first line, in capitals, that `read` accepts. Others are skipped, as Gomocup's judge does.
    pub fn expect<T>(&self, limit: Duration, read: impl Fn(&str) -> Option<T>) -> Result<T> {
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
            if line.starts_with("ERROR") {
                last_error = format!(", after {:?}", line.chars().take(100).collect::<String>());
            }
        }
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.send(&["END".to_owned()]);
        let _ = self.expect(EXIT_GRACE, |_| None::<()>);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
