//! The queue between the reading thread and the session, and what its contents mean for a running search.

use std::collections::VecDeque;
use std::io::{ErrorKind, Read};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::command::Command;
use super::parser::Parser;
use super::settings::Setting;
use super::yixin::Yixin;
use crate::clock::Instant;

/// Reading pauses while this many commands wait.
const CAPACITY: usize = 4096;
/// A command is in the same burst as a move request if the reader waited less than this between them.
const BURST_GAP: Duration = Duration::from_millis(30);

pub struct Letter {
    pub command: Command,
    pub arrived: Instant,
    /// It came after the burst of the last move request, so its sender saw that request go unanswered.
    pub is_late: bool,
}

/// What the waiting input asks of the running search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Urge {
    None,
    MoveNow,
    Quit,
}

#[derive(Default)]
struct Queue {
    letters: VecDeque<Letter>,
    is_closed: bool,
}

#[derive(Default)]
pub struct Inbox {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// Lets a search poll without taking the lock.
    has_news: AtomicBool,
}

impl Inbox {
    /// Reads until `END` or the end of `input`.
    pub fn fill_from(&self, mut input: impl Read) {
        let (mut parser, mut buffer, mut commands) = (Parser::default(), vec![0; 1 << 16], Vec::new());
        // Only time spent waiting for the sender counts: a full queue must not split a burst.
        let mut waited = BURST_GAP;
        loop {
            let began = Instant::now();
            let count = match input.read(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                result => result.unwrap_or(0),
            };
            waited += began.elapsed();
            match count {
                0 => parser.finish(&mut commands),
                _ => parser.feed(&buffer[..count], &mut commands),
            }
            let arrived = Instant::now();
            let is_last = count == 0 || commands.contains(&Command::End);
            let letters = commands.drain(..).map(|command| {
                if command.asks_for_move() {
                    waited = Duration::ZERO;
                }
                Letter { command, arrived, is_late: waited >= BURST_GAP }
            });
            self.deliver(letters, is_last);
            if is_last {
                return;
            }
        }
    }

    pub fn deliver(&self, letters: impl Iterator<Item = Letter>, is_last: bool) {
        let mut queue = self.lock();
        for letter in letters {
            while queue.letters.len() >= CAPACITY {
                self.announce();
                queue = self.changed.wait(queue).unwrap_or_else(PoisonError::into_inner);
            }
            queue.letters.push_back(letter);
        }
        queue.is_closed = is_last;
        self.announce();
    }

    /// The next command, once there is one; `None` at the end of the input.
    pub fn take(&self) -> Option<Letter> {
        let waiting =
            self.changed.wait_while(self.lock(), |queue| queue.letters.is_empty() && !queue.is_closed);
        let letter = waiting.unwrap_or_else(PoisonError::into_inner).letters.pop_front();
        self.announce();
        letter
    }

    /// Whether [`Inbox::take`] would return at once.
    pub fn has_more(&self) -> bool {
        let queue = self.lock();
        queue.is_closed || !queue.letters.is_empty()
    }

    /// What has changed for the running search. An endless one stops when nothing could stop it later.
    pub fn urge(&self, is_endless: bool) -> Urge {
        if !self.has_news.swap(false, Relaxed) {
            return Urge::None;
        }
        let queue = self.lock();
        let letters = || queue.letters.iter();
        if letters().any(|letter| letter.is_late && letter.command == Command::End) {
            return Urge::Quit;
        }
        let next_request = letters().position(|letter| letter.command.asks_for_move());
        let is_hurried = letters().enumerate().any(|(at, letter)| match letter.command {
            Command::Stop | Command::Yixin(Yixin::Stop) => {
                letter.is_late || next_request.is_none_or(|next| at < next)
            }
            // Between two requests of a script it is only the limit for the second.
            Command::Set(Setting::TurnTime(0)) => letter.is_late || next_request.is_none(),
            _ => false,
        });
        let is_deaf = queue.is_closed || queue.letters.len() >= CAPACITY;
        if is_hurried || (is_endless && is_deaf) { Urge::MoveNow } else { Urge::None }
    }

    fn announce(&self) {
        self.has_news.store(true, Relaxed);
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
