//! From a stream of bytes to commands, in bounded memory.

use super::command::{Command, first_word, quote, stone};
use super::stones::Owner;
use crate::game::{Point, Size};

pub const MAX_LINE_BYTES: usize = 4096;

/// A `BOARD` block so far, or its first fault. It is read to its end either way.
type Block = Result<Vec<(Point, Owner)>, String>;

#[derive(Default)]
pub struct Parser {
    line: Vec<u8>,
    is_too_long: bool,
    block: Option<Block>,
}

impl Parser {
    /// Adds the commands that `bytes` complete to `commands`.
    pub fn feed(&mut self, bytes: &[u8], commands: &mut Vec<Command>) {
        for &byte in bytes {
            match byte {
                b'\n' | b'\r' => self.end_line(commands),
                // Without these, the UTF-16 that PowerShell writes is plain ASCII.
                0 | 0xFE | 0xFF => {}
                _ if self.line.len() < MAX_LINE_BYTES => self.line.push(byte),
                _ => self.is_too_long = true,
            }
        }
    }

    /// The input has ended.
    pub fn finish(&mut self, commands: &mut Vec<Command>) {
        self.end_line(commands);
        self.abandon_block(commands);
    }

    fn end_line(&mut self, commands: &mut Vec<Command>) {
        let bytes = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&bytes);
        let line = text.trim_start_matches('\u{FEFF}').trim();
        if std::mem::take(&mut self.is_too_long) {
            let why = format!("the line {} is too long: the limit is {MAX_LINE_BYTES} bytes", quote(line));
            match &mut self.block {
                Some(block) => add_stone(block, Err(why)),
                None => commands.push(Command::Malformed(why)),
            }
        } else if !line.is_empty() {
            self.read_line(line, commands);
        }
    }

    fn read_line(&mut self, line: &str, commands: &mut Vec<Command>) {
        let (word, rest) = first_word(line);
        // A block that lacks its DONE must not swallow the rest of the input.
        if matches!(word.as_str(), "END" | "START" | "RECTSTART" | "RESTART" | "BOARD") {
            self.abandon_block(commands);
        }
        match (&mut self.block, word.as_str()) {
            (Some(_), "DONE") => {
                commands.extend(self.block.take().map(|block| block.map_or_else(bad_block, Command::Board)));
            }
            (Some(block), _) => add_stone(block, stone(line)),
            (None, "BOARD") if rest.is_empty() => self.block = Some(Ok(Vec::new())),
            (None, "BOARD") => {
                self.block = Some(Err(format!("{} belongs on a line of its own", quote(rest))));
            }
            (None, _) => commands.extend(Command::parse(&word, rest)),
        }
    }

    fn abandon_block(&mut self, commands: &mut Vec<Command>) {
        commands.extend(self.block.take().map(|_| bad_block("the block has no DONE")));
    }
}

fn add_stone(block: &mut Block, stone: Result<(Point, Owner), String>) {
    let Ok(stones) = block else { return };
    match stone {
        Ok(stone) if stones.len() < Size::MAX_AREA => stones.push(stone),
        Ok(_) => *block = Err(format!("more than {} stones", Size::MAX_AREA)),
        Err(why) => *block = Err(format!("line {}: {why}", stones.len() + 1)),
    }
}

fn bad_block(why: impl std::fmt::Display) -> Command {
    Command::Malformed(format!("BOARD: {why}"))
}
