//! An engine's process, seen from the host's side.

use std::collections::VecDeque;
use std::io::{BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use super::command;
use super::log::{Direction, Log};
use super::replies::{is_about, quoted};

const MAX_LINE_BYTES: usize = 1 << 14;
/// How long an engine may take to leave after `END`, saving its files. Piskvork allows 0.7 s.
const EXIT_GRACE: Duration = Duration::from_secs(1);
const EXIT_POLL: Duration = Duration::from_millis(2);
const INTERRUPT_POLL: Duration = Duration::from_millis(50);
/// Lines that may wait to be read.
const BACKLOG: usize = 64;
/// Of each stream, shown with a forfeit.
const LINES_KEPT: usize = 4;

/// What the processes of a match share.
#[derive(Clone)]
pub struct Host {
    pub log: Option<Arc<Log>>,
    /// Ends every wait.
    pub is_interrupted: Arc<AtomicBool>,
}

/// Each pipe is served by a thread, so that an engine that neither reads nor writes cannot hang the match.
pub struct EngineProcess {
    child: Child,
    to_engine: Sender<String>,
    from_engine: Receiver<String>,
    is_interrupted: Arc<AtomicBool>,
    has_closed_output: bool,
    last_lines: VecDeque<String>,
    last_errors: Arc<Mutex<VecDeque<String>>>,
    error_reader: JoinHandle<()>,
}

impl EngineProcess {
    /// `name` marks its lines in the log.
    pub fn launch(command: &str, name: &str, host: &Host) -> Result<Self> {
        let mut process = command::to_process(command)?;
        let mut child =
            process.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut input, output), errors) = pipes.context("no pipes")?;
        let logger = |direction: Direction| {
            let log = host.log.clone();
            let name = format!("{name}:{}", child.id());
            move |text: &String| log.iter().for_each(|log| log.add(&name, direction, text))
        };

        let (to_engine, unsent) = mpsc::channel::<String>();
        let mut commands = unsent.into_iter().inspect(logger(Direction::Input));
        thread::spawn(move || commands.try_for_each(|text| input.write_all(text.as_bytes())));

        let (received, from_engine) = mpsc::sync_channel(BACKLOG);
        let mut replies = lines(output).inspect(logger(Direction::Output));
        thread::spawn(move || replies.try_for_each(|line| received.send(line)));

        let last_errors = Arc::<Mutex<VecDeque<String>>>::default();
        let kept = last_errors.clone();
        let errors = lines(errors).inspect(logger(Direction::Error));
        let error_reader = thread::spawn(move || {
            errors.for_each(|line| keep(&mut kept.lock().unwrap_or_else(PoisonError::into_inner), line));
        });
        Ok(Self {
            child,
            to_engine,
            from_engine,
            is_interrupted: host.is_interrupted.clone(),
            has_closed_output: false,
            last_lines: VecDeque::new(),
            last_errors,
            error_reader,
        })
    }

    /// A failure shows when the reply is awaited.
    pub fn send(&self, lines: &[String]) {
        let _ = self.to_engine.send(lines.join("\n") + "\n");
    }

    /// Drops what the engine has said unasked.
    pub fn discard_output(&self) {
        self.from_engine.try_iter().take(BACKLOG).for_each(drop);
    }

    /// The next line, unless `deadline` comes first.
    pub fn receive(&mut self, deadline: Instant) -> Result<Option<String>> {
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            ensure!(!self.is_interrupted.load(Relaxed), "interrupted");
            match self.from_engine.recv_timeout(left.min(INTERRUPT_POLL)) {
                Ok(line) => {
                    if !is_about(&line) {
                        keep(&mut self.last_lines, line.clone());
                    }
                    return Ok(Some(line));
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    self.has_closed_output = true;
                    bail!("it exited");
                }
            }
        }
        Ok(None)
    }

    /// What may explain a failure: its last output, its last lines on standard error, and its exit status.
    pub fn evidence(&mut self) -> Vec<String> {
        if self.has_closed_output {
            self.wait_for(|process| process.has_exited() && process.error_reader.is_finished());
        }
        let status = self.child.try_wait().ok().flatten().map(|status| status.to_string());
        let errors = self.last_errors.lock().unwrap_or_else(PoisonError::into_inner);
        let output = self.last_lines.iter().map(|line| format!("output: {}", quoted(line)));
        let errors = errors.iter().map(|line| format!("standard error: {}", quoted(line)));
        output.chain(errors).chain(status).collect()
    }

    /// In bytes, where the system tells it. Processes that the engine has started do not count.
    pub fn peak_memory(&self) -> Option<u64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).ok()?;
        let kilobytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"))?;
        Some(kilobytes.trim().parse::<u64>().ok()? << 10)
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    fn wait_for(&mut self, is_done: impl Fn(&mut Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) && began.elapsed() < EXIT_GRACE {
            self.discard_output();
            thread::sleep(EXIT_POLL);
        }
    }
}

impl Drop for EngineProcess {
    fn drop(&mut self) {
        self.send(&["END".to_owned()]);
        self.wait_for(Self::has_exited);
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn keep(last: &mut VecDeque<String>, line: String) {
    if last.len() == LINES_KEPT {
        last.pop_front();
    }
    last.push_back(line);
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
