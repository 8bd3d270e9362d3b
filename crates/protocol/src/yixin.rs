//! The words of Yixin-Board's dialect.

use super::fields::number;
use super::request::{FileRequest, Request};
use super::stones::StoneList;
use fivefold_rules::Point;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Yixin {
    ShowInfo,
    Board(StoneList),
    ShowForbid,
    Stop,
    /// Search with this many lines.
    Analyze(usize),
    Ban(Vec<Point>),
    Unban(Vec<Point>),
    UnbanAll,
    /// This many stones that bring the score near this.
    Balance(usize, i32),
    /// The step of Swap2, from 1 to 3.
    Swap2(u8),
    /// About the position after these moves.
    Request(Request, Vec<Point>),
    File(FileRequest),
    SaveDatabase,
    ClearHash,
    /// The user asked for something that the engine lacks.
    NotOffered(String),
    /// The GUI sends it unasked, and needs no answer.
    Ignored,
}

impl Yixin {
    pub fn asks_for_move(&self) -> bool {
        self.is_opening_step() || matches!(self, Self::Analyze(_) | Self::Balance(..))
    }

    pub fn is_opening_step(&self) -> bool {
        matches!(self, Self::Swap2(_) | Self::Request(Request::Soosorv(..), _))
    }

    /// Reads a command of one line, or the first line of one that is not offered.
    pub fn parse(word: &str, rest: &str) -> Option<Result<Self, String>> {
        let argument = |default: i64| if rest.is_empty() { Ok(default) } else { number(rest) };
        let balance =
            |stones| argument(0).map(|target| Self::Balance(stones, target.clamp(-3000, 3000) as i32));
        let command = match word {
            "YXSHOWINFO" => Ok(Self::ShowInfo),
            "YXSHOWFORBID" => Ok(Self::ShowForbid),
            "YXSTOP" => Ok(Self::Stop),
            "YXNBEST" => argument(1).map(|lines| Self::Analyze(lines.clamp(1, 1000) as usize)),
            "YXSEARCHDEFEND" => Ok(Self::Analyze(usize::MAX)),
            "YXBLOCKRESET" => Ok(Self::UnbanAll),
            "YXBALANCEONE" => balance(1),
            "YXBALANCETWO" => balance(2),
            "YXSWAP2STEP1" => Ok(Self::Swap2(1)),
            "YXSWAP2STEP2" => Ok(Self::Swap2(2)),
            "YXSWAP2STEP3" => Ok(Self::Swap2(3)),
            "YXSOOSORVSTEP1" => Ok(Self::Request(Request::Soosorv(1, 0), Vec::new())),
            "YXSAVEDATABASE" => Ok(Self::SaveDatabase),
            "YXHASHCLEAR" => Ok(Self::ClearHash),
            _ if listed(UNASKED, word) => Ok(Self::Ignored),
            _ if [ALONE, WITH_BLOCK, WITH_FILE_NAME].iter().any(|list| listed(list, word)) => {
                Ok(Self::NotOffered(word.to_ascii_lowercase()))
            }
            _ => return None,
        };
        Some(command)
    }
}

pub fn has_unused_block(word: &str) -> bool {
    listed(WITH_BLOCK, word)
}

pub fn has_file_name(word: &str) -> bool {
    listed(WITH_FILE_NAME, word)
}

fn listed(list: &str, word: &str) -> bool {
    word.strip_prefix("YX")
        .is_some_and(|name| list.split_whitespace().any(|each| each.eq_ignore_ascii_case(name)))
}

// Commands that are not offered, less their `yx`.
const UNASKED: &str = "blockpathreset draw resign";
const ALONE: &str = "showhashusage forbid dbcheck dbfix printfeature";
const WITH_BLOCK: &str = "blockpath blockpathundo setbestmovedatabase clearbestmovedatabase";
const WITH_FILE_NAME: &str = "hashdump hashload dbtopos dbtotxt dbtotxtall txttodb dbsplit";
