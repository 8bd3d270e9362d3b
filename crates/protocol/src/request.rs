//! Yixin-Board's commands that come with a list of moves or a file name: Soosorv's, and the database's.

use std::path::PathBuf;

use super::fields::{number, point, quote};
use fivefold_book::{Deletion, Entry, Selection};
use fivefold_rules::Point;

/// What is asked about the position that a block of moves gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// The step, and for steps 4 and 5 the number of offers.
    Soosorv(u8, usize),
    Query(Query),
    Edit(Edit),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Moves,
    MovesAndComment,
    Entry,
    Comment,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Entry { label: Option<u8>, value: Option<i16>, depth: Option<i16> },
    Comment(String),
    BoardText(Point, String),
    Delete,
    DeleteBelow(Deletion),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileRequest {
    Open(PathBuf),
    Import(PathBuf),
    Export(PathBuf),
    Merge(PathBuf),
}

/// Its comment is in quotes, may hold line breaks, and shares its last line with the first move.
pub const EDIT_COMMENT: &str = "YXEDITTEXTDATABASE";

impl Request {
    /// Reads the first line, if `word` is one of these commands.
    pub fn parse(word: &str, rest: &str) -> Option<Result<Self, String>> {
        let offers = |step| {
            let count = number(rest)?;
            let known = usize::try_from(count).ok().filter(|count| (1..=8).contains(count));
            Ok(Self::Soosorv(
                step,
                known.ok_or_else(|| format!("{count} is not a number of offers from 1 to 8"))?,
            ))
        };
        Some(match word {
            "YXSOOSORVSTEP2" => Ok(Self::Soosorv(2, 0)),
            "YXSOOSORVSTEP3" => Ok(Self::Soosorv(3, 0)),
            "YXSOOSORVSTEP4" => offers(4),
            "YXSOOSORVSTEP5" => offers(5),
            "YXSOOSORVSTEP6" => Ok(Self::Soosorv(6, 0)),
            "YXQUERYDATABASEALL" => Ok(Self::Query(Query::Moves)),
            "YXQUERYDATABASEALLT" => Ok(Self::Query(Query::MovesAndComment)),
            "YXQUERYDATABASEONE" => Ok(Self::Query(Query::Entry)),
            "YXQUERYDATABASETEXT" => Ok(Self::Query(Query::Comment)),
            "YXEDITTVDDATABASE" => entry_edit(rest).map(Self::Edit),
            EDIT_COMMENT => Ok(Self::Edit(Edit::Comment(rest.to_owned()))),
            "YXEDITLABELDATABASE" => {
                let (place, text) = rest.split_once(char::is_whitespace).unwrap_or((rest, ""));
                point(place).map(|place| Self::Edit(Edit::BoardText(place, text.to_owned())))
            }
            "YXDELETEDATABASEONE" => Ok(Self::Edit(Edit::Delete)),
            "YXDELETEDATABASEALL" => deletion(rest).map(|deletion| Self::Edit(Edit::DeleteBelow(deletion))),
            _ => return None,
        })
    }
}

impl FileRequest {
    /// How to make the request from the name on the next line, if `word` is one of these commands.
    pub fn named(word: &str) -> Option<fn(PathBuf) -> Self> {
        match word {
            "YXSETDATABASE" => Some(Self::Open),
            "YXLIBTODB" => Some(Self::Import),
            "YXDBTOLIB" => Some(Self::Export),
            "YXDBMERGE" => Some(Self::Merge),
            _ => None,
        }
    }
}

fn entry_edit(text: &str) -> Result<Edit, String> {
    let numbers = text.split_whitespace().map(number).collect::<Result<Vec<_>, _>>()?;
    let [mask, label, value, depth] = numbers[..] else {
        return Err(format!("expected a mask, a label, a value and a depth, got {}", quote(text)));
    };
    let field = |bit: i64, name: &str, number: i64, most: i16| match i16::try_from(number) {
        _ if mask & bit == 0 => Ok(None),
        Ok(number) if (-most..=most).contains(&number) => Ok(Some(number)),
        _ => Err(format!("{number} is not a {name} from -{most} to {most}")),
    };
    let label = field(1, "label", label, 127)?.map(|label| match label as u8 {
        result @ (b'W' | b'L' | b'D' | b'X') => result.to_ascii_lowercase(),
        other => other,
    });
    let value = field(2, "value", value, i16::MAX)?;
    Ok(Edit::Entry { label, value, depth: field(4, "depth", depth, Entry::MAX_DEPTH)? })
}

fn deletion(text: &str) -> Result<Deletion, String> {
    let text = text.to_ascii_lowercase();
    let (word, plies) = text.split_once(char::is_whitespace).unwrap_or((&text, ""));
    let selection = match (word.trim_end_matches("recursive"), plies.trim()) {
        ("", "") => Selection::All,
        ("w", "") => Selection::Wins,
        ("l", "") => Selection::Losses,
        ("wl", "") => Selection::WinsAndLosses,
        ("nonwl", "") => Selection::Others,
        ("wld", "") => Selection::Decided,
        ("nonwld", "") => Selection::Undecided,
        ("wlnostep", "") => Selection::Uncounted,
        ("wlinstep", plies) => Selection::Within(number(plies)?.clamp(0, u32::MAX.into()) as u32),
        _ => {
            return Err(format!(
                "{} is not w, l, wl, nonwl, wld, nonwld, wlnostep or wlinstep n",
                quote(&text)
            ));
        }
    };
    Ok(Deletion { selection, is_recursive: word.ends_with("recursive") })
}
