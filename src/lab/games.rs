//! The file format of self-play games.
//!
//! A file is a run of records, each whole in itself, so files merge by concatenation. Little-endian:
//!
//! | Bytes | Field |
//! |---|---|
//! | 4, 1 | `FFSP`, format version |
//! | 1, 1, 1 | Gomocup rule code, width, height |
//! | 8, 4 | the run's seed, the game's index in it |
//! | 1 | result: 0 draw, 1 Black won, 2 White won |
//! | 1, 2 | the number of opening stones, the number of turns |
//! | 2 each | opening stones, as `22 * y + x` |
//! | 4 each | turns: the best move (9 bits), the move played (9), the score (14, signed) |
//! | 4 | CRC-32 of the record so far |
//!
//! A score is the mover's. A win in `n` plies is `8000 - n`, and a loss the negative of that.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::game::{Color, Game, Point, Rule, Size};
use crate::search::Score;

const MAGIC: &[u8] = b"FFSP";
const VERSION: u8 = 1;
const HEADER_LEN: usize = 24;
const WIN: i32 = 8000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub best: Point,
    /// Now and then another move, so that the data holds the sequels of mistakes.
    pub played: Point,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub rule: Rule,
    pub size: Size,
    pub seed: u64,
    pub index: u32,
    pub winner: Option<Color>,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
}

impl Record {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend([VERSION, self.rule.code(), self.size.width() as u8, self.size.height() as u8]);
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend(self.index.to_le_bytes());
        bytes.extend([self.winner.map_or(0, |color| color.index() as u8 + 1), self.opening.len() as u8]);
        bytes.extend((self.turns.len() as u16).to_le_bytes());
        bytes.extend(self.opening.iter().flat_map(|&point| (pack_point(point) as u16).to_le_bytes()));
        bytes.extend(self.turns.iter().flat_map(|turn| turn.pack().to_le_bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// The record at the start of `bytes` and its length, or `None` if it is cut short.
    fn read(bytes: &[u8]) -> Result<Option<(Self, usize)>> {
        ensure!(bytes.iter().zip(MAGIC).all(|(a, b)| a == b), "not Fivefold self-play data");
        let Some(header) = bytes.first_chunk::<HEADER_LEN>() else { return Ok(None) };
        ensure!(header[4] == VERSION, "self-play format {} is not known to this release", header[4]);
        let field = |at: usize, len: usize| {
            bytes[at..at + len].iter().rev().fold(0, |all, &byte| all << 8 | u64::from(byte))
        };
        let turns_at = HEADER_LEN + 2 * usize::from(header[21]);
        let end = turns_at + 4 * field(22, 2) as usize;
        if bytes.len() < end + 4 {
            // A damaged length must not pass for a cut, or resuming would drop the games after it.
            ensure!(!bytes[1..].windows(MAGIC.len()).any(|window| window == MAGIC), "damaged: wrong length");
            return Ok(None);
        }
        ensure!(u64::from(crc32fast::hash(&bytes[..end])) == field(end, 4), "damaged: wrong checksum");
        let record = Self {
            rule: Rule::from_code(header[5]).context("unknown rule")?,
            size: Size::new(header[6].into(), header[7].into())?,
            seed: field(8, 8),
            index: field(16, 4) as u32,
            winner: usize::from(header[20]).checked_sub(1).and_then(|color| Color::BOTH.get(color).copied()),
            opening: (HEADER_LEN..turns_at).step_by(2).map(|at| unpack_point(field(at, 2) as u32)).collect(),
            turns: (turns_at..end).step_by(4).map(|at| Turn::unpack(field(at, 4) as u32)).collect(),
        };
        record.check_moves()?;
        Ok(Some((record, end + 4)))
    }

    fn check_moves(&self) -> Result<()> {
        let mut board = self.start()?.board().clone();
        for turn in &self.turns {
            ensure!(board.is_empty(turn.best), "the best move {} is not an empty point", turn.best);
            board.place(turn.played, Color::Black)?;
        }
        Ok(())
    }

    /// The position of the first turn.
    pub fn start(&self) -> Result<Game> {
        Ok(Game::from_moves(self.rule, self.size, &self.opening)?)
    }

    /// One game in twenty is kept from training, the same ones in every run.
    pub fn is_held_out(&self) -> bool {
        self.index % 20 == 19
    }
}

impl Turn {
    fn pack(self) -> u32 {
        let score = match self.score {
            Score::Estimate(value) => value,
            Score::Win(plies) => WIN - plies as i32,
            Score::Loss(plies) => plies as i32 - WIN,
        };
        pack_point(self.best) | pack_point(self.played) << 9 | (score as u32) << 18
    }

    fn unpack(bits: u32) -> Self {
        let score = match bits as i32 >> 18 {
            value if value.abs() < WIN - 1000 => Score::Estimate(value),
            value if value > 0 => Score::Win(WIN.abs_diff(value)),
            value => Score::Loss(WIN.abs_diff(-value)),
        };
        Self { best: unpack_point(bits), played: unpack_point(bits >> 9), score }
    }
}

fn pack_point(point: Point) -> u32 {
    22 * u32::from(point.y) + u32::from(point.x)
}

fn unpack_point(bits: u32) -> Point {
    Point::new((bits % 512 % 22) as u8, (bits % 512 / 22) as u8)
}

/// The whole records in `bytes` and their length, which falls short if the last record is cut.
pub fn read_whole_records(bytes: &[u8]) -> Result<(Vec<Record>, usize)> {
    let (mut records, mut at) = (Vec::new(), 0);
    while let Some((record, len)) =
        Record::read(&bytes[at..]).with_context(|| format!("game {}, byte {at}", records.len() + 1))?
    {
        records.push(record);
        at += len;
    }
    Ok((records, at))
}

pub fn read_file(path: &Path) -> Result<Vec<Record>> {
    let read = || {
        let bytes = fs::read(path)?;
        let (records, len) = read_whole_records(&bytes)?;
        if len < bytes.len() {
            bail!(
                "truncated after {} whole games; resuming `selfplay` on it drops the cut one",
                records.len()
            );
        }
        Ok(records)
    };
    read().with_context(|| path.display().to_string())
}

pub fn read_files(paths: &[PathBuf]) -> Result<Vec<Record>> {
    Ok(paths.iter().map(|path| read_file(path)).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &[u8] = include_bytes!("../../tests/fixtures/v1.games");

    #[test]
    fn version_1_opens_whole() {
        let (records, len) = read_whole_records(VERSION_1).unwrap();
        assert_eq!((records.len(), len), (3, VERSION_1.len()));
        let Record { rule, size, seed, index, winner, opening, turns } = &records[1];
        let summary = format!(
            "{rule} {size} {seed} {index} {winner:?} {} {} {} {}",
            opening[0],
            turns.len(),
            turns[0].best,
            turns[0].score
        );
        assert_eq!(summary, "renju 9x12 7 1 None d1 69 e7 39");
        assert_eq!(records.iter().flat_map(Record::to_bytes).collect::<Vec<_>>(), VERSION_1);
    }

    #[test]
    fn turns_keep_their_extremes() {
        for score in
            [Score::Estimate(-3001), Score::Estimate(3001), Score::Win(1), Score::Win(200), Score::Loss(2)]
        {
            let turn = Turn { best: Point::new(21, 21), played: Point::new(0, 21), score };
            assert_eq!(Turn::unpack(turn.pack()), turn);
        }
    }

    #[test]
    fn a_cut_loses_one_game_and_damage_loses_none_unnoticed() {
        for len in 0..VERSION_1.len() {
            let (records, whole) = read_whole_records(&VERSION_1[..len]).unwrap();
            assert_eq!(records.iter().flat_map(Record::to_bytes).collect::<Vec<_>>(), VERSION_1[..whole]);
            let mut damaged = VERSION_1.to_vec();
            damaged[len] ^= 0x10;
            // A longer length in the last record cannot be told from a cut.
            assert!(
                read_whole_records(&damaged)
                    .map_or(true, |(records, _)| records.len() == 2 && len > whole && whole > 0),
                "{len}"
            );
        }
    }
}
