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
use fivefold_core::clock::Instant;

/// Reading pauses while this many commands wait.
const CAPACITY: usize = 4096;
/// A command is in the same burst as a move request if the reader waited less than this between them.
const BURST_GAP: Duration = Duration::from_millis(30);

pub struct QueuedCommand {
    pub command: Command,
    pub arrived: Instant,
    /// It came after the burst of the last move request, so its sender saw that request go unanswered.
    pub is_late: bool,
}

/// What the waiting input asks of the running search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    None,
    MoveNow,
    Quit,
}

#[derive(Default)]
struct State {
    commands: VecDeque<QueuedCommand>,
    is_closed: bool,
}

#[derive(Default)]
pub struct CommandQueue {
    state: Mutex<State>,
    changed: Condvar,
    /// Lets a search poll without taking the lock.
    has_changed: AtomicBool,
}

impl CommandQueue {
    /// Reads until `END` or the end of `input`.
    pub fn fill_from(&self, mut input: impl Read) {
        let mut parser = Parser::default();
        let mut buffer = vec![0; 1 << 16];
        let mut commands = Vec::new();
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
            let stamped = commands.drain(..).map(|command| {
                if command.asks_for_move() {
                    waited = Duration::ZERO;
                }
                QueuedCommand { command, arrived, is_late: waited >= BURST_GAP }
            });
            self.push(stamped, is_last);
            if is_last {
                return;
            }
        }
    }

    pub fn push(&self, commands: impl Iterator<Item = QueuedCommand>, is_last: bool) {
        let mut state = self.lock();
        for queued in commands {
            while state.commands.len() >= CAPACITY {
                self.notify();
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
            state.commands.push_back(queued);
        }
        state.is_closed = is_last;
        self.notify();
    }

    /// The next command, once there is one; `None` at the end of the input.
    pub fn take(&self) -> Option<QueuedCommand> {
        let waiting =
            self.changed.wait_while(self.lock(), |state| state.commands.is_empty() && !state.is_closed);
        let queued = waiting.unwrap_or_else(PoisonError::into_inner).commands.pop_front();
        self.notify();
        queued
    }

    /// Takes all that waits.
    pub fn take_waiting(&self) -> Vec<Command> {
        self.lock().commands.drain(..).map(|queued| queued.command).collect()
    }

    /// Whether [`CommandQueue::take`] would return at once.
    pub fn has_more(&self) -> bool {
        let state = self.lock();
        state.is_closed || !state.commands.is_empty()
    }

    /// What has changed for the running search. An endless one stops when nothing could stop it later.
    pub fn interrupt(&self, is_endless: bool) -> Interrupt {
        if !self.has_changed.swap(false, Relaxed) {
            return Interrupt::None;
        }
        let state = self.lock();
        let waiting = || state.commands.iter();
        if waiting().any(|queued| queued.is_late && queued.command == Command::End) {
            return Interrupt::Quit;
        }
        let next_request = waiting().position(|queued| queued.command.asks_for_move());
        let is_told_to_stop = waiting().enumerate().any(|(at, queued)| match queued.command {
            Command::Stop | Command::Yixin(Yixin::Stop) => {
                queued.is_late || next_request.is_none_or(|next| at < next)
            }
            // Between two requests of a script it is only the limit for the second.
            Command::Set(Setting::TurnTime(0)) => queued.is_late || next_request.is_none(),
            _ => false,
        });
        let is_input_blocked = state.is_closed || state.commands.len() >= CAPACITY;
        if is_told_to_stop || (is_endless && is_input_blocked) { Interrupt::MoveNow } else { Interrupt::None }
    }

    fn notify(&self) {
        self.has_changed.store(true, Relaxed);
        self.changed.notify_all();
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
