//! Commands that run over several lines, up to `DONE`.

use super::command::Command;
use super::fields::{point, quote, stone};
use super::request::Request;
use super::stones::StoneList;
use super::yixin::{self, Yixin};
use fivefold_rules::{Point, Size};

enum Contents {
    Stones(fn(StoneList) -> Command, StoneList),
    Points(fn(Vec<Point>) -> Command, Vec<Point>),
    Moves(Request, Vec<Point>),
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
        if let Some(request) = Request::parse(word, rest) {
            let refused = |why| Contents::Skipped(Command::Malformed(format!("{word}: {why}")));
            let contents = request.map_or_else(refused, |request| Contents::Moves(request, Vec::new()));
            return Some(Self { word: word.to_owned(), contents, lines: 0 });
        }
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
            // Some hosts add each stone's owner, which the order tells anyway.
            Contents::Points(_, points) if self.word == "SWAP2BOARD" && line.split(',').count() == 3 => {
                stone(line).map(|(point, _)| points.push(point))
            }
            Contents::Points(_, points) | Contents::Moves(_, points) => {
                point(line).map(|point| points.push(point))
            }
            Contents::Skipped(_) => Ok(()),
        };
        if let Err(why) = added {
            self.fail(&format!("line {}: {why}", self.lines));
        }
    }

    /// Only the first fault is kept.
    pub fn fail(&mut self, why: &str) {
        self.contents = Contents::Skipped(match self.contents {
            Contents::Skipped(_) => return,
            // The GUI sends these unasked, whether or not there is a database.
            Contents::Moves(Request::Query(_), _) => Command::Yixin(Yixin::Ignored),
            _ => Command::Malformed(format!("{}: {why}", self.word)),
        });
    }

    pub fn close(self) -> Command {
        match self.contents {
            Contents::Stones(command, stones) => command(stones),
            Contents::Points(command, points) => command(points),
            Contents::Moves(request, moves) => Command::Yixin(Yixin::Request(request, moves)),
            Contents::Skipped(command) => command,
        }
    }
}
