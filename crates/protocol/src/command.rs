//! Commands, and the reading of a single line.

use super::fields::{point, quote, size};
use super::settings::Setting;
use super::stones::StoneList;
use super::yixin::Yixin;
use fivefold_rules::{Point, Size};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    Start(Size),
    Restart,
    Begin,
    Turn(Point),
    Board(StoneList),
    Swap2(Vec<Point>),
    Yixin(Yixin),
    Takeback(Point),
    Play(Point),
    Set(Setting),
    About,
    Stop,
    End,
    /// To be answered with `ERROR` and this text.
    Malformed(String),
    /// Likewise, but `INFO` has no reply, so the error must wait.
    MalformedSetting(String),
    Unknown(String),
}

impl Command {
    pub fn asks_for_move(&self) -> bool {
        match self {
            Self::Yixin(command) => command.asks_for_move(),
            _ => matches!(self, Self::Begin | Self::Turn(_) | Self::Board(_) | Self::Swap2(_)),
        }
    }

    /// Reads a command of one line. `None` if the line needs no action.
    pub fn parse(word: &str, rest: &str) -> Option<Self> {
        let bare = |command| {
            if rest.is_empty() { Ok(command) } else { Err(format!("{} is not expected", quote(rest))) }
        };
        let parsed = match word {
            "START" | "RECTSTART" => size(rest).map(Self::Start),
            "RESTART" => bare(Self::Restart),
            "BEGIN" => bare(Self::Begin),
            "TURN" => point(rest).map(Self::Turn),
            "TAKEBACK" => point(rest).map(Self::Takeback),
            "PLAY" => point(rest).map(Self::Play),
            "ABOUT" => Ok(Self::About),
            "STOP" => Ok(Self::Stop),
            "END" => Ok(Self::End),
            "INFO" => match Setting::parse(rest) {
                Ok(setting) => Ok(Self::Set(setting?)),
                Err(why) => Ok(Self::MalformedSetting(why)),
            },
            _ => match Yixin::parse(word, rest) {
                Some(parsed) => parsed.map(Self::Yixin),
                None => Ok(Self::Unknown(quote(word))),
            },
        };
        Some(parsed.unwrap_or_else(|why| Self::Malformed(format!("{word}: {why}"))))
    }
}
