//! Commands that run over several lines, up to `DONE`.

use super::command::Command;
use super::fields::{point, quote, stone};
use super::stones::StoneList;
use super::yixin::{self, Yixin};
use crate::game::{Point, Size};

enum Contents {
    Stones(fn(StoneList) -> Command, StoneList),
    Points(fn(Vec<Point>) -> Command, Vec<Point>),
    /// The command is settled, by a fault or by not being offered; its lines are only skipped.
    Skipped(Command),
}

pub struct Block {
    word: String,
    contents: Contents,
    lines: usize,
}

impl Block {
    /// The block that a line begins, if it does.
    pub fn open(word: &str, rest: &str) -> Option<Self> {
        let contents = match word {
            "BOARD" => Contents::Stones(Command::Board, Vec::new()),
            "YXBOARD" => Contents::Stones(|stones| Command::Yixin(Yixin::Board(stones)), Vec::new()),
            "SWAP2BOARD" => Contents::Points(Command::Swap2, Vec::new()),
            "YXBLOCK" => Contents::Points(|points| Command::Yixin(Yixin::Ban(points)), Vec::new()),
            "YXBLOCKUNDO" => Contents::Points(|points| Command::Yixin(Yixin::Unban(points)), Vec::new()),
            _ if yixin::has_unused_block(word) => Contents::Skipped(Command::parse(word, rest)?),
            _ => return None,
        };
        let mut block = Self { word: word.to_owned(), contents, lines: 0 };
        if !rest.is_empty() {
            block.fail(&format!("{} belongs on a line of its own", quote(rest)));
        }
        Some(block)
    }

    pub fn add(&mut self, line: &str) {
        self.lines = self.lines.saturating_add(1);
        let added = match &mut self.contents {
            _ if self.lines > Size::MAX_AREA => {
                return self.fail(&format!("more than {} stones", Size::MAX_AREA));
            }
            Contents::Stones(_, stones) => stone(line).map(|stone| stones.push(stone)),
            Contents::Points(_, points) => point(line).map(|point| points.push(point)),
            Contents::Skipped(_) => Ok(()),
        };
        if let Err(why) = added {
            self.fail(&format!("line {}: {why}", self.lines));
        }
    }

    /// Only the first fault is kept.
    pub fn fail(&mut self, why: &str) {
        if !matches!(self.contents, Contents::Skipped(_)) {
            self.contents = Contents::Skipped(Command::Malformed(format!("{}: {why}", self.word)));
        }
    }

    pub fn close(self) -> Command {
        match self.contents {
            Contents::Stones(command, stones) => command(stones),
            Contents::Points(command, points) => command(points),
            Contents::Skipped(command) => command,
        }
    }
}
