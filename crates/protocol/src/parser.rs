//! From a stream of bytes to commands, in bounded memory.

use std::io::Read;
use std::path::PathBuf;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::block::Block;
use super::command::Command;
use super::fields::{first_word, quote};
use super::quoted::Quoted;
use super::request::{EDIT_COMMENT, FileRequest};
use super::yixin::{self, Yixin};

pub const MAX_LINE_BYTES: usize = 4096;

/// The same input as UTF-8, if it starts with a byte-order mark. PowerShell writes UTF-16 with one.
pub fn decoded(input: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input)
}

#[derive(Default)]
pub struct Parser {
    line: Vec<u8>,
    is_too_long: bool,
    block: Option<Block>,
    /// The next line is the name of a file that is not used.
    skips_line: bool,
    /// The next line is the name of a file for this.
    file_request: Option<fn(PathBuf) -> FileRequest>,
    comment: Option<Quoted>,
}

impl Parser {
    /// Adds the commands that `bytes` complete to `commands`.
    pub fn feed(&mut self, bytes: &[u8], commands: &mut Vec<Command>) {
        for &byte in bytes {
            if let Some(comment) = &mut self.comment {
                if let Some(text) = comment.push(byte) {
                    self.comment = None;
                    self.block = Block::open(EDIT_COMMENT, &text);
                }
                continue;
            }
            match byte {
                b'"' if self.line.trim_ascii().eq_ignore_ascii_case(EDIT_COMMENT.as_bytes()) => {
                    self.line.clear();
                    self.abandon_block(commands);
                    self.comment = Some(Quoted::default());
                }
                b'\n' | b'\r' => self.end_line(commands),
                _ if self.line.len() < MAX_LINE_BYTES => self.line.push(byte),
                _ => self.is_too_long = true,
            }
        }
    }

    /// The input has ended.
    pub fn finish(&mut self, commands: &mut Vec<Command>) {
        self.end_line(commands);
        self.abandon_block(commands);
        if self.comment.take().is_some() {
            commands.push(Command::Malformed(format!("{EDIT_COMMENT}: the comment has no closing quote")));
        }
    }

    fn end_line(&mut self, commands: &mut Vec<Command>) {
        let bytes = std::mem::take(&mut self.line);
        let text = String::from_utf8_lossy(&bytes);
        // A host written in C may send the zero that ends its string.
        let line = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
        let is_too_long = std::mem::take(&mut self.is_too_long);
        if (is_too_long || !line.is_empty()) && std::mem::take(&mut self.skips_line) {
            return;
        }
        if is_too_long {
            self.file_request = None;
            let why = format!("the line {} is too long: the limit is {MAX_LINE_BYTES} bytes", quote(line));
            match &mut self.block {
                Some(block) => block.fail(&why),
                None => commands.push(Command::Malformed(why)),
            }
        } else if !line.is_empty() {
            self.read_line(line, commands);
        }
    }

    fn read_line(&mut self, line: &str, commands: &mut Vec<Command>) {
        if let Some(request) = self.file_request.take() {
            return commands.push(Command::Yixin(Yixin::File(request(line.into()))));
        }
        let (word, rest) = first_word(line);
        let opened = Block::open(&word, rest);
        // A block that lacks its DONE must not swallow the rest of the input.
        if opened.is_some() || matches!(word.as_str(), "END" | "START" | "RECTSTART" | "RESTART") {
            self.abandon_block(commands);
        }
        match &mut self.block {
            Some(_) if word == "DONE" => commands.extend(self.block.take().map(Block::close)),
            Some(block) => block.add(line),
            None if opened.is_some() => self.block = opened,
            None if FileRequest::named(&word).is_some() && rest.is_empty() => {
                self.file_request = FileRequest::named(&word)
            }
            None if FileRequest::named(&word).is_some() => {
                commands.push(Command::Malformed(format!(
                    "{word}: the file's name belongs on a line of its own"
                )));
            }
            None => {
                self.skips_line = yixin::has_file_name(&word);
                commands.extend(Command::parse(&word, rest));
            }
        }
    }

    fn abandon_block(&mut self, commands: &mut Vec<Command>) {
        if let Some(mut block) = self.block.take() {
            block.fail("the block has no DONE");
            commands.push(block.close());
        }
    }
}
