//! The protocol with one running engine, over all its games.

use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::process::{EngineProcess, Host};
use super::replies::{
    after_word, is_about, is_chatter, is_error, is_unknown, quoted, read_pair, resembles_a_move,
};

const START_LIMIT: Duration = Duration::from_secs(10);
/// The first wait for an answer to `ABOUT`. Each later one is twice as long.
const FIRST_WAIT: Duration = Duration::from_millis(2);
/// From its own move to its next command, for an engine that cannot show when it listens again.
const PAUSE: Duration = Duration::from_millis(25);
/// A garbled move is taken for the reply once this much silence has followed it.
const SILENCE_AFTER_GARBLED: Duration = Duration::from_secs(1);

/// An engine's complaint about the rule or a setting. No game under it would mean anything.
#[derive(Debug, thiserror::Error)]
#[error("it refuses the rule or a setting: {}", quoted(.0))]
pub struct Refusal(String);

pub struct Connection {
    pub process: EngineProcess,
    /// Its answer to `ABOUT`, if it gives one.
    about: Option<String>,
    has_started: bool,
    /// When it last answered a request.
    replied_at: Option<Instant>,
    /// It needs each stone's owner in `SWAP2BOARD`.
    pub wants_owners: bool,
}

impl Connection {
    pub fn open(command: &str, name: &str, host: &Host) -> Result<Self> {
        let process = EngineProcess::launch(command, name, host)?;
        Ok(Self { process, about: None, has_started: false, replied_at: None, wants_owners: false })
    }

    /// Sends `command`, which starts a game, and then the `settings`.
    pub fn start(&mut self, command: String, settings: &[String]) -> Result<()> {
        if self.has_started {
            self.wait_until_listening()?;
            self.process.discard_output();
        } else {
            self.process.send(&["ABOUT".to_owned()]);
        }
        self.process.send(&[command]);
        self.expect_consent().context("at START")?;
        self.has_started = true;
        self.process.send(settings);
        match self.wait_until_listening()? {
            Some(complaint) => bail!(Refusal(complaint)),
            None => Ok(()),
        }
    }

    fn expect_consent(&mut self) -> Result<()> {
        let deadline = Instant::now() + START_LIMIT;
        let mut is_about_due = !self.has_started;
        while let Some(line) = self.process.receive(deadline)? {
            if line.eq_ignore_ascii_case("OK") {
                return Ok(());
            } else if is_about(&line) {
                self.about = Some(line);
                is_about_due = false;
            } else if is_about_due
                && (is_unknown(&line) || is_error(&line) && line.to_uppercase().contains("ABOUT"))
            {
                is_about_due = false;
            } else if is_error(&line) || is_unknown(&line) {
                bail!("it answered {}", quoted(&line));
            }
        }
        bail!("no reply in {} ms", START_LIMIT.as_millis())
    }

    /// Some engines drop whatever comes just after their move, so this asks `ABOUT` until it is answered.
    /// Returns the first `ERROR` that came meanwhile.
    pub fn wait_until_listening(&mut self) -> Result<Option<String>> {
        // Embryo's fault lasts about 10 ms, and an answer may not show that it is over.
        let needs_pause = self.about.as_ref().is_none_or(|about| about.contains("Embryo"));
        if let Some(replied_at) = self.replied_at.filter(|_| needs_pause) {
            thread::sleep(PAUSE.saturating_sub(replied_at.elapsed()));
        }
        let mut complaint = None;
        let mut wait = FIRST_WAIT;
        while self.about.is_some() && wait < START_LIMIT / 2 {
            self.process.send(&["ABOUT".to_owned()]);
            let deadline = Instant::now() + wait;
            while let Some(line) = self.process.receive(deadline)? {
                if is_about(&line) {
                    return Ok(complaint);
                }
                complaint = complaint.or(is_error(&line).then_some(line));
            }
            wait *= 2;
        }
        self.about = None;
        Ok(complaint)
    }

    /// The first line that `read` accepts. Others are skipped, as Gomocup's judge does, but explain a failure.
    /// `max_silence` is the longest silence after a line that has no place in the protocol.
    pub fn expect<T>(
        &mut self,
        limit: Duration,
        max_silence: Duration,
        mut read: impl FnMut(&str) -> Option<T>,
    ) -> Result<T> {
        let began = Instant::now();
        let mut deadline = began + limit;
        let mut stray: Option<String> = None;
        loop {
            let line = match (self.process.receive(deadline), &stray) {
                (Ok(Some(line)), _) => line,
                (_, Some(stray)) if resembles_a_move(stray) => {
                    bail!("it answered {}, not x,y", quoted(stray))
                }
                (Ok(None), None) => bail!("no reply in {} ms", limit.as_millis()),
                (Ok(None), Some(stray)) => {
                    bail!("no move in {} ms, after {}", (deadline - began).as_millis(), quoted(stray))
                }
                (Err(error), None) => return Err(error),
                (Err(error), Some(stray)) => bail!("{error}, after {}", quoted(stray)),
            };
            if let Some(reply) = read(&line) {
                self.replied_at = Some(Instant::now());
                return Ok(reply);
            }
            // The protocol has a complaint about a setting wait for the first request.
            if is_error(&line) && self.replied_at.is_none() {
                bail!(Refusal(line));
            }
            if let Some((x, y)) = after_word("SUGGEST", &line).and_then(read_pair) {
                self.process.send(&[format!("PLAY {x},{y}")]);
            }
            deadline = began + limit;
            if !is_chatter(&line) {
                let silence = if resembles_a_move(&line) { SILENCE_AFTER_GARBLED } else { max_silence };
                deadline = deadline.min(Instant::now() + silence);
                stray = Some(line);
            }
        }
    }
}
