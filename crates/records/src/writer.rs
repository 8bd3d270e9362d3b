//! Writing a record, and saying what the format has no room for.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;

use super::property::{self, COMMENT, HOTSPOT, LABEL, MOVE_TIME, NODE_NAME, RESULT, RULE, TO_MOVE};
use super::{GameResult, Info, Node, Record, RecordError, Result, moves, piskvork, renlib, sgf};
use fivefold_rules::{Color, Move, Rule, Size};

/// How many names of lost properties a warning lists.
const MAX_NAMES: usize = 12;

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The main line as a move string, such as `h8i9j7`.
    Moves,
    /// Piskvork's `.psq`: the main line with the size, rule, players, winner and times.
    Psq,
    /// SGF, which holds all of a record.
    Sgf,
    /// `RenLib`'s `.lib`: the tree with its comments and labels, on 15x15.
    Lib,
}

impl Format {
    /// The format that a file's extension stands for.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        let formats = [("moves", Self::Moves), ("psq", Self::Psq), ("sgf", Self::Sgf), ("lib", Self::Lib)];
        formats.into_iter().find(|(name, _)| extension.eq_ignore_ascii_case(name)).map(|(_, format)| format)
    }

    /// Such as "a .psq file".
    pub const fn noun(self) -> &'static str {
        match self {
            Self::Moves => "a move string",
            Self::Psq => "a .psq file",
            Self::Sgf => "SGF",
            Self::Lib => "a .lib file",
        }
    }
}

impl Record {
    /// Writes all that the format can hold, and returns the rest in words, such as "3 comments".
    ///
    /// # Errors
    /// If `out` fails, or the format would give other positions. Nothing has been written in the second case.
    pub fn write(&self, format: Format, mut out: impl Write) -> Result<Vec<String>> {
        if matches!(format, Format::Moves | Format::Psq) && !self.is_plain_game() {
            return Err(RecordError::Unwritable(format!(
                "{} cannot hold a composed position; use SGF",
                format.noun()
            )));
        }
        let mut lost = Vec::new();
        match format {
            Format::Sgf => return sgf::write(self, &mut out).map(|()| lost),
            Format::Moves => out.write_all(moves::write(self).as_bytes())?,
            Format::Psq => out.write_all(piskvork::write_psq(self).as_bytes())?,
            Format::Lib => {
                let bytes;
                (bytes, lost) = renlib::write(self)?;
                out.write_all(&bytes)?;
            }
        }
        lost.extend(self.lost_of_tree(format));
        lost.extend(self.lost_of_heading(format));
        lost.extend(self.lost_properties(format));
        Ok(lost)
    }

    /// Whether the main line is moves by turns from an empty board, Black's first.
    fn is_plain_game(&self) -> bool {
        let movers = self.main_line().filter_map(Node::turn).map(|(color, _)| color);
        let mut start = self.main_line().take_while(|node| node.turn().is_none());
        self.main_line().all(|node| node.setup().next().is_none())
            && start.all(|node| node.stated_mover() != Some(Color::White))
            && movers.zip(Color::BOTH.into_iter().cycle()).all(|(mover, due)| mover == due)
    }

    fn lost_of_tree(&self, format: Format) -> Vec<String> {
        if format == Format::Lib {
            return Vec::new();
        }
        let counts = [
            (self.nodes().filter_map(Node::next_sibling).count(), "variation"),
            (self.nodes().filter_map(Node::comment).count(), "comment"),
            (self.nodes().flat_map(Node::labels).count(), "label"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        let mut lost: Vec<_> = counts
            .map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }))
            .collect();
        let first_pass = self.main_line().filter_map(Node::turn).position(|(_, turn)| turn == Move::Pass);
        if let Some(index) = first_pass.filter(|_| format == Format::Psq) {
            lost.push(format!("the pass at move {} and all after it", index + 1));
        }
        lost
    }

    fn lost_of_heading(&self, format: Format) -> Vec<String> {
        let is_psq = format == Format::Psq;
        let longest_name =
            Info::PLAYERS.into_iter().filter_map(|player| self.info(player)).map(str::len).max();
        let has_winner = matches!(self.result(), Some(GameResult::Win(_)));
        let implied_rule = if format == Format::Lib { Rule::Renju } else { Rule::default() };
        let parts = [
            (longest_name.is_some() && !is_psq, "the players"),
            (longest_name > Some(piskvork::MAX_NAME_BYTES) && is_psq, "the end of a long name"),
            (self.info(Info::Date).is_some(), "the date"),
            (self.info(Info::Event).is_some(), "the event"),
            (self.info(Info::Round).is_some(), "the round"),
            (self.info(Info::Place).is_some(), "the place"),
            (self.root().value(RESULT).is_some() && !(is_psq && has_winner), "the result"),
            (self.rule.is_some_and(|rule| rule != implied_rule) && !is_psq, "the rule"),
            (self.size != Size::default() && !is_psq, "the size"),
        ];
        parts.into_iter().filter(|part| part.0).map(|part| part.1.to_owned()).collect()
    }

    fn lost_properties(&self, format: Format) -> Vec<String> {
        let mut names = BTreeSet::new();
        for node in self.nodes() {
            let lost = node.properties().filter(|&(name, _)| !is_accounted_for(name, node, format));
            names.extend(lost.map(|(name, _)| name));
            if names.len() > MAX_NAMES {
                break;
            }
        }
        let named =
            [(MOVE_TIME, "the times"), (property::OFFERS, "the offers"), (property::SWAPS, "the swaps")];
        let mut lost: Vec<_> = named
            .into_iter()
            .filter(|(name, _)| names.remove(name))
            .map(|(_, words)| words.to_owned())
            .collect();
        if !names.is_empty() {
            let names: Vec<_> = names.into_iter().take(MAX_NAMES).collect();
            lost.push(format!("SGF's {}", names.join(" ")));
        }
        lost
    }
}

/// Whether a property is written, is reported in other words, or only tells a program how to show the file.
fn is_accounted_for(name: &str, node: Node, format: Format) -> bool {
    let has_point = node.turn().is_some_and(|(_, turn)| turn != Move::Pass);
    match name {
        COMMENT | LABEL | TO_MOVE | "AB" | "AW" | "AE" | "ST" | "PM" | "FG" => true,
        _ if [property::RENLIB_FLAG, property::RENLIB_ENCODING].contains(&name) => true,
        "PB" | "PW" | "DT" | "EV" | "RO" | "PC" | RESULT | RULE => node.parent().is_none(),
        MOVE_TIME => format == Format::Psq,
        HOTSPOT => format == Format::Lib,
        NODE_NAME => format == Format::Lib && !has_point,
        _ => false,
    }
}
