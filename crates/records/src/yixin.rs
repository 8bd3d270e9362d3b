//! Yixin-Board's `.sav` and the `.pos` that it shares with `RenLib`. Both count rows from the top.

use super::error::excerpt;
use super::{Reader, Record, Result, encoding, lines, malformed};
use fivefold_rules::{Move, Point, Size};

const POS_SIDE: u8 = 15;
const POS_PASS: u8 = 0xF0;

/// A `.pos` file has no signature, and some are printable by chance. Opening lists in text go by that name too.
pub fn is_pos(bytes: &[u8], reader: &Reader) -> bool {
    let is_text = encoding::is_text(bytes);
    let is_new = |(at, byte): (usize, &u8)| *byte == POS_PASS || !bytes[1..=at].contains(byte);
    let fits = || read_pos(bytes).is_ok() && bytes[1..].iter().enumerate().all(is_new);
    if reader.has_extension("pos") { !is_text || fits() } else { !is_text && bytes.len() > 1 && fits() }
}

/// A count, then 15 x row + column for each move. Yixin-Board exchanges the two, which only mirrors the game.
pub fn read_pos(bytes: &[u8]) -> Result<Record> {
    let (&count, moves) = bytes.split_first().ok_or_else(|| malformed!("the file is empty"))?;
    if moves.len() != usize::from(count) {
        return Err(malformed!(
            "the first byte of a .pos file counts its moves, but {count} is not their number"
        ));
    }
    Record::from_moves(moves.iter().map(|&byte| match byte {
        POS_PASS => Ok(Move::Pass),
        _ if byte < POS_SIDE * POS_SIDE => {
            Ok(Point::new(byte % POS_SIDE, POS_SIDE - 1 - byte / POS_SIDE).into())
        }
        _ => Err(malformed!("the byte {byte} is no point of the board")),
    }))
}

fn sav_header(text: &str) -> Option<[usize; 3]> {
    let mut numbers = lines::all(text).map(|line| line.parse().ok());
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}

pub fn is_sav(text: &str) -> bool {
    sav_header(text).is_some()
}

/// Lines of the height, the width and the number of moves, then `row column` for each move.
pub fn read_sav(text: &str) -> Result<Record> {
    let [height, width, count] = sav_header(text).unwrap_or_default();
    let size = Size::new(width, height).map_err(|cause| malformed!("the header of a .sav file: {cause}"))?;
    let record = Record::from_moves(lines::all(text).skip(3).map(|line| {
        let Some(&[row, column]) = lines::numbers(line).as_deref() else {
            return Err(malformed!("{} is not a row and a column", excerpt(line)));
        };
        let point = lines::point_at(column, (height as i64 - 1).saturating_sub(row));
        let point = point.filter(|&point| size.contains(point)).map(Move::Place);
        point.ok_or_else(|| malformed!("{row} {column} is off the {size} board"))
    }))?;
    let found = record.main_line().count() - 1;
    if found != count {
        return Err(malformed!("the header counts {count} moves, but {found} follow"));
    }
    Ok(Record { size, ..record })
}
