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
//! | 4 each | turns |
//! | 20 each | in version 3 only: a teacher's [`Opinion`] of each turn's position |
//! | 4 | CRC-32 of the record so far |
//!
//! A turn is the best move (9 bits), the move played (9) and the score (14, signed).
//! In version 2 it has six more bytes, which are skipped: they name runners-up, which teach a network nothing.
//!
//! A score is the mover's. A win in `n` plies is `8000 - n`, and a loss the negative of that.

mod opinion;
mod reader;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, bail, ensure};

use fivefold_core::search::Score;
use fivefold_rules::{Color, Game, Point, Rule, Size};
pub use opinion::{MAX_MOVES, Opinion};
pub use reader::{Reader, read_files};

const MAGIC: &[u8] = b"FFSP";
const HEADER_LEN: usize = 24;
const CHECKSUM_LEN: usize = 4;
const WIN: i32 = 8000;

#[derive(Clone, Debug, PartialEq, Eq)]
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
    /// One for each turn, or none.
    pub opinions: Vec<Opinion>,
}

/// A sound record, kept as small as it is in a file.
pub struct PackedRecord(Box<[u8]>);

impl PackedRecord {
    /// `bytes` must be as long as their header says.
    fn new(bytes: &[u8]) -> Result<Self> {
        let (body, checksum) = bytes.split_at(bytes.len() - CHECKSUM_LEN);
        ensure!(crc32fast::hash(body).to_le_bytes() == checksum, "wrong checksum");
        Record::parse(bytes)?.check_moves()?;
        Ok(Self(bytes.into()))
    }

    pub fn unpack(&self) -> Record {
        Record::parse(&self.0).expect("it parsed when it was packed")
    }

    pub fn checksum(&self) -> &[u8] {
        &self.0[self.0.len() - CHECKSUM_LEN..]
    }

    pub fn turn_count(&self) -> usize {
        turn_count(&self.0)
    }

    /// One game in twenty is kept from training, the same ones in every run.
    pub fn is_held_out(&self) -> bool {
        number(&self.0[16..20]) % 20 == 19
    }
}

impl Record {
    pub const MAX_OPENING: usize = u8::MAX as usize;

    pub fn to_bytes(&self) -> Vec<u8> {
        let version = if self.opinions.is_empty() { 1 } else { 3 };
        let mut bytes = MAGIC.to_vec();
        bytes.extend([version, self.rule.code(), self.size.width() as u8, self.size.height() as u8]);
        bytes.extend(self.seed.to_le_bytes());
        bytes.extend(self.index.to_le_bytes());
        bytes.extend([self.winner.map_or(0, |color| color.index() as u8 + 1), self.opening.len() as u8]);
        bytes.extend((self.turns.len() as u16).to_le_bytes());
        bytes.extend(self.opening.iter().flat_map(|&point| pack_point(point).to_le_bytes()));
        self.turns.iter().for_each(|turn| turn.write(&mut bytes));
        bytes.extend(self.opinions.iter().flat_map(|opinion| opinion.bytes()));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    #[cfg(test)]
    pub fn pack(&self) -> PackedRecord {
        PackedRecord::new(&self.to_bytes()).unwrap()
    }

    /// The length of the record that begins with `header`.
    fn len(header: &[u8; HEADER_LEN]) -> Result<usize> {
        let opening_len = 2 * usize::from(header[21]);
        let opinion_len = if header[4] == 3 { Opinion::LEN } else { 0 };
        let turns_len = (Turn::len(header[4])? + opinion_len) * turn_count(header);
        Ok(HEADER_LEN + opening_len + turns_len + CHECKSUM_LEN)
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let (header, moves) = bytes[..bytes.len() - CHECKSUM_LEN].split_at(HEADER_LEN);
        let (opening, rest) = moves.split_at(2 * usize::from(header[21]));
        let (turns, opinions) = rest.split_at(Turn::len(header[4])? * turn_count(header));
        Ok(Self {
            rule: Rule::from_code(header[5]).context("unknown rule")?,
            size: Size::new(header[6].into(), header[7].into())?,
            seed: number(&header[8..16]),
            index: number(&header[16..20]) as u32,
            winner: usize::from(header[20]).checked_sub(1).and_then(|color| Color::BOTH.get(color).copied()),
            opening: opening.chunks(2).map(|point| unpack_point(number(point))).collect(),
            turns: turns.chunks(Turn::len(header[4])?).map(Turn::parse).collect(),
            opinions: opinions.as_chunks().0.iter().map(Opinion::parse).collect(),
        })
    }

    fn check_moves(&self) -> Result<()> {
        let mut board = self.start()?.board().clone();
        for turn in &self.turns {
            ensure!(board.is_empty(turn.best), "the move {} is not on an empty point", turn.best);
            board.place(turn.played, Color::Black)?;
        }
        Ok(())
    }

    /// The position of the first turn.
    pub fn start(&self) -> Result<Game> {
        Ok(Game::from_moves(self.rule, self.size, &self.opening)?)
    }
}

impl Turn {
    fn len(version: u8) -> Result<usize> {
        match version {
            1 | 3 => Ok(4),
            2 => Ok(10),
            _ => bail!("self-play format {version} is not known to this release"),
        }
    }

    fn write(&self, bytes: &mut Vec<u8>) {
        let score = match self.score {
            Score::Estimate(value) => value,
            Score::Win(plies) => WIN - plies as i32,
            Score::Loss(plies) => plies as i32 - WIN,
        };
        let moves = u32::from(pack_point(self.best)) | u32::from(pack_point(self.played)) << 9;
        bytes.extend((moves | (score as u32) << 18).to_le_bytes());
    }

    fn parse(bytes: &[u8]) -> Self {
        let bits = number(&bytes[..4]);
        let score = match bits as i32 >> 18 {
            value if value.abs() < WIN - 1000 => Score::Estimate(value),
            value if value > 0 => Score::Win(WIN.abs_diff(value)),
            value => Score::Loss(WIN.abs_diff(-value)),
        };
        Self { best: unpack_point(bits), played: unpack_point(bits >> 9), score }
    }
}

fn turn_count(header: &[u8]) -> usize {
    number(&header[22..24]) as usize
}

/// Little-endian.
fn number(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |all, &byte| all << 8 | u64::from(byte))
}

fn pack_point(point: Point) -> u16 {
    22 * u16::from(point.y) + u16::from(point.x)
}

fn unpack_point(bits: u64) -> Point {
    Point::new((bits % 512 % 22) as u8, (bits % 512 / 22) as u8)
}
