//! Links that hold a game. Nothing is fetched.

use super::error::excerpt;
use super::{Node, Reader, Record, RecordError, Result, malformed, moves};
use fivefold_rules::{Game, Move, Point, Rule};

/// The site's name stands within this many bytes of the start.
const SITE_BYTES: usize = 100;
const PORTAL_SIDE: u32 = 15;

/// The part of a link that holds the moves.
pub enum Link<'a> {
    /// `https://gomocalc.com/#/h8i9`
    Gomocalc(&'a str),
    /// `https://renjuportal.com/board?mvs=7786`, and `mv` on the older site.
    RenjuPortal(&'a str),
}

impl<'a> Link<'a> {
    pub fn find(line: &'a str) -> Option<Self> {
        let after = |separator: &str, name: &str| {
            let (site, rest) = line.split_once(separator)?;
            (site.len() < SITE_BYTES && site.to_ascii_lowercase().contains(name)).then_some(rest)
        };
        if let Some(rest) = after("#/", "gomocalc") {
            return Some(Self::Gomocalc(rest.split('?').next()?.trim_end_matches('/')));
        }
        let mut parameters =
            after("?", "renjuportal")?.split(['&', '#']).filter_map(|pair| pair.split_once('='));
        let is_moves = |name: &str| name.eq_ignore_ascii_case("mvs") || name.eq_ignore_ascii_case("mv");
        parameters.find(|(name, _)| is_moves(name)).map(|(_, digits)| Self::RenjuPortal(digits))
    }

    pub fn read(self, reader: &Reader) -> Result<Record> {
        match self {
            Self::Gomocalc(text) => read_gomocalc(text, reader),
            Self::RenjuPortal(digits) => {
                let record = Record::from_moves(digits.as_bytes().chunks(2).map(read_portal_move))?;
                Ok(Record { rule: Some(Rule::Renju), ..record })
            }
        }
    }
}

/// As the site does, this skips a point that is taken and stops at a five.
fn read_gomocalc(text: &str, reader: &Reader) -> Result<Record> {
    let listed = Record::from_moves(moves::parse_word(text))?;
    let size = reader.unstated_size();
    let mut game = Game::new(reader.rule.unwrap_or_default(), size);
    let mut notes = Vec::new();
    for (_, turn) in listed.main_line().filter_map(Node::turn) {
        if game.outcome().is_some() {
            notes.push(format!("the game is over before {turn}, so the rest of the link is skipped"));
            break;
        } else if turn.point().is_some_and(|point| game.stone(point).is_some()) {
            notes.push(format!("the link repeats {turn}, which is skipped"));
        } else {
            let number = game.history().len() + 1;
            game.play_move(turn).map_err(|cause| RecordError::IllegalMove { number, cause })?;
        }
    }
    Ok(Record { size, notes, ..Record::from_moves(game.history().iter().copied().map(Ok))? })
}

/// The column and the row from the top, each a hexadecimal digit from 0.
fn read_portal_move(digits: &[u8]) -> Result<Move> {
    let digit = |at: usize| char::from(*digits.get(at)?).to_digit(PORTAL_SIDE);
    let point = digit(0).zip(digit(1)).map(|(x, y)| Point::new(x as u8, (PORTAL_SIDE - 1 - y) as u8).into());
    point.ok_or_else(|| {
        malformed!("{} is not two digits from 0 to e", excerpt(&String::from_utf8_lossy(digits)))
    })
}
