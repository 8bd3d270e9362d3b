//! Piskvork's two formats, which have a line `x,y,ms` for each move.
//!
//! A `.psq` file has a header, moves counted from 1, two names and a trailer.
//! A `.rec` file has two names, then moves counted from 0.

use std::fmt::Write;

use super::error::excerpt;
use super::limits::MAX_TURNS;
use super::property::MOVE_TIME;
use super::{GameResult, Info, Node, Reader, Record, Result, lines, malformed, moves};
use fivefold_rules::{Color, Move, Rule, Size};

const SIGNATURE: &str = "Piskvorky";
/// Piskvork takes any other name line for the path of an engine, and makes that engine the player.
const HUMAN: &str = "homo-";
/// The rest of a longer line would become Piskvork's next name.
pub const MAX_NAME_BYTES: usize = 200;
/// A `.rec` file states no size.
const REC_SIDE: usize = 20;
const USUAL_MOVES: usize = 64;

pub fn is_psq(text: &str) -> bool {
    text.get(..SIGNATURE.len()).is_some_and(|start| start.eq_ignore_ascii_case(SIGNATURE))
}

pub fn read_psq(text: &str, reader: &Reader) -> Result<Record> {
    let mut lines = lines::all(text);
    let header: Vec<_> = lines.next().unwrap_or_default()[SIGNATURE.len()..].splitn(4, [',', ';']).collect();
    let size = header[0].trim().parse().map_err(|cause| malformed!("the header: {cause}"))?;
    // A line of digits and commas is meant as a move, however wrong it is.
    let is_move = |line: &&str| {
        (line.starts_with(|c: char| c.is_ascii_digit() || c == '-') && line.bytes().any(|byte| byte == b','))
            || lines::numbers(line).is_some_and(|numbers| numbers.len() > 1)
    };
    let mut lines = lines.peekable();
    let mut moves = Vec::with_capacity(USUAL_MOVES);
    moves.extend(std::iter::from_fn(|| lines.next_if(is_move)).take(MAX_TURNS + 1));
    let rest: Vec<_> = lines.take(MAX_TURNS).collect();
    let cut = match rest[..] {
        [] => take_cut_line(&mut moves),
        // The smaller numbers end files that are whole.
        [line] => Some(line).filter(|line| line.parse::<u8>().is_ok_and(|number| number > 2)),
        _ => None,
    };
    // Only a file that a match has ended goes on after its moves.
    let forfeit = if rest.is_empty() { None } else { take_forfeit(&mut moves, 1, size) };
    let mut record = Record { size, ..read_moves(&moves, 1)? };
    record.notes.extend(cut.map(cut_note));
    if moves.is_empty() && rest.first().is_some_and(|line| moves::starts_with_move(line)) {
        return Err(malformed!("move 1: {} is not x,y,time", excerpt(rest[0])));
    }
    if let Some(line) = rest.iter().take(3).find(|line| read_move(line, 1).is_ok()) {
        let number = moves.len() + 1;
        return Err(malformed!(
            "move {number}: {} is not x,y,time, yet {} follows",
            excerpt(rest[0]),
            excerpt(line)
        ));
    }
    if rest.iter().any(|line| is_psq(line)) {
        return Err(malformed!("a second game follows the first, and a .psq file holds only one"));
    }
    if let [first, second, ..] = rest[..]
        && first.parse::<i64>().is_err()
    {
        set_names(&mut record, [first, second], header.get(2).is_some_and(|slot| slot.trim() == "1"))?;
    }
    if let Some((result, league)) = rest.last().and_then(|line| line.split_once(',')) {
        read_trailer(&mut record, result.trim(), league.trim(), reader.file_stem())?;
    }
    forfeit.map_or(Ok(()), |why| record_forfeit(&mut record, &why))?;
    Ok(record)
}

/// The last line, if it lacks the time that all others have: `10,1` may be the start of `10,12,500`.
fn take_cut_line<'a>(moves: &mut Vec<&'a str>) -> Option<&'a str> {
    let (last, earlier) = moves.split_last()?;
    let numbers = lines::numbers(last)?.len();
    let is_cut = numbers < 2 || (numbers == 2 && !last.ends_with(','));
    if is_cut && earlier.iter().all(|line| is_timed(line)) { moves.pop() } else { None }
}

fn is_timed(line: &str) -> bool {
    lines::numbers(line).is_some_and(|numbers| numbers.len() == 3)
}

fn cut_note(line: &str) -> String {
    format!("the file is cut short in its last line, {}, which is skipped", excerpt(line))
}

/// Gomocup keeps the move that lost a game by being no move. This takes it off, and says what is wrong with it.
fn take_forfeit(moves: &mut Vec<&str>, origin: i64, size: Size) -> Option<String> {
    let (last, earlier) = moves.split_last().filter(|(last, _)| is_timed(last))?;
    let point_of = |line: &str| read_move(line, origin).ok()?.0.point().filter(|&point| size.contains(point));
    let why = match point_of(last) {
        None => format!("{} is off the board", excerpt(last)),
        Some(point) if earlier.iter().any(|line| point_of(line) == Some(point)) => {
            format!("{point} is occupied")
        }
        Some(_) => return None,
    };
    moves.pop();
    Some(why)
}

fn record_forfeit(record: &mut Record, why: &str) -> Result<()> {
    let played = record.main_line().count() - 1;
    let loser = Color::BOTH[played % 2];
    record.notes.push(format!("move {}: {why}, so {loser} forfeits, and the move is skipped", played + 1));
    record.set_result(record.result().or(Some(GameResult::Win(!loser))))
}

/// Gomocup's judge ends with a digit and the league, which is the only word on the rule.
///
/// Its digit is no colour, but the last of an archive's name such as `0_3_12_1` is. In our own files,
/// whose league is in small letters, the digit is the colour of the winner if there is one.
fn read_trailer(record: &mut Record, digit: &str, league: &str, file_stem: &str) -> Result<()> {
    if digit.parse::<u8>().is_err() {
        return Ok(());
    }
    let name = league.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_fastgame = name.eq_ignore_ascii_case("fastgame");
    record.rule = league.parse().or_else(|_| name.parse()).ok().or(is_fastgame.then_some(Rule::Freestyle));
    let winner = |digit| match digit {
        "1" => Some(GameResult::Win(Color::Black)),
        "2" => Some(GameResult::Win(Color::White)),
        _ => None,
    };
    let parts: Vec<_> = file_stem.split('_').collect();
    let is_archived = parts.len() == 4 && parts.iter().all(|part| part.parse::<u32>().is_ok());
    record.set_result(if league.starts_with(|c: char| c.is_ascii_lowercase()) {
        winner(digit)
    } else if is_archived {
        winner(parts[3]).or((parts[3] == "0").then_some(GameResult::Draw))
    } else {
        None
    })
}

pub fn is_rec(text: &str, reader: &Reader) -> bool {
    if is_psq(text) {
        return false;
    }
    let (names, moves) = split_rec(text);
    let is_name = |line: &&str| !line.starts_with(['#', '(', '[']) && !is_psq(line);
    let is_move = |line: &&str| line.contains(',') && read_move(line, 0).is_ok();
    // Offsets can have a title of two lines as well, but they have no times.
    let fits = if reader.has_extension("rec") {
        moves.first().is_some_and(|line| read_move(line, 0).is_ok())
    } else {
        names.len() == 2 && moves.iter().all(is_move) && moves.iter().any(|line| is_timed(line))
    };
    fits && names.len() <= 2 && names.iter().all(is_name)
}

fn split_rec(text: &str) -> (Vec<&str>, Vec<&str>) {
    let is_name = |line: &&str| lines::numbers(line).is_none_or(|numbers| numbers.len() < 2);
    let names: Vec<_> = lines::all(text).take_while(is_name).take(3).collect();
    let moves = lines::all(text).skip(names.len()).take(MAX_TURNS + 1).collect();
    (names, moves)
}

pub fn read_rec(text: &str, reader: &Reader) -> Result<Record> {
    let (names, mut moves) = split_rec(text);
    // Times are optional here, so only a line with no end can be cut.
    let cut =
        if text.ends_with(lines::is_blank) || moves.len() < 2 { None } else { take_cut_line(&mut moves) };
    let largest = Size::new(Size::MAX_SIDE, Size::MAX_SIDE).expect("within the range of sides");
    let forfeit = take_forfeit(&mut moves, 0, largest);
    let mut record = read_moves(&moves, 0)?;
    record.notes.extend(cut.map(cut_note));
    forfeit.map_or(Ok(()), |why| record_forfeit(&mut record, &why))?;
    let points = record.main_line().filter_map(|node| node.turn()?.1.point());
    let side = points.map(|point| usize::from(point.x.max(point.y)) + 1).fold(REC_SIDE, usize::max);
    let side = side.min(Size::MAX_SIDE);
    record.size = Size::new(side, side).expect("within the range of sides");
    // Tournament games are named like `0102AIBe02`, and the second player begins the even ones.
    let stem = reader.file_stem().as_bytes();
    let is_numbered = stem.len() == 10 && stem[..4].iter().chain(&stem[8..]).all(u8::is_ascii_digit);
    let is_second_first = is_numbered && stem[9].is_multiple_of(2);
    match names[..] {
        [first, second] => set_names(&mut record, [first, second], is_second_first)?,
        [name] => record.notes.push(format!("the one name {} could be either player's", excerpt(name))),
        _ => {}
    }
    Ok(record)
}

fn set_names(record: &mut Record, mut names: [&str; 2], is_second_first: bool) -> Result<()> {
    if is_second_first {
        names.reverse();
    }
    for (player, name) in Info::PLAYERS.into_iter().zip(names) {
        let name = match name.strip_prefix(HUMAN) {
            Some("1" | "2") => "",
            human => human.unwrap_or(name),
        };
        record.set_info(player, name)?;
    }
    Ok(())
}

fn read_moves(lines: &[&str], origin: i64) -> Result<Record> {
    let mut times = Vec::with_capacity(lines.len());
    let timed = lines.iter().map(|line| read_move(line, origin).inspect(|(_, time)| times.push(*time)));
    let mut record = Record::from_moves(timed.map(|timed| Ok(timed?.0)))?;
    record.set_move_times(times)?;
    Ok(record)
}

fn read_move(line: &str, origin: i64) -> Result<(Move, i64)> {
    let (x, y, time) = match lines::numbers(line).as_deref() {
        Some(&[x, y]) => (x, y, 0),
        Some(&[x, y, time]) => (x, y, time),
        _ => return Err(malformed!("{} is not x,y,time", excerpt(line))),
    };
    let point = lines::point_at(x.saturating_sub(origin), y.saturating_sub(origin));
    Ok((point.ok_or_else(|| malformed!("{x},{y} is off the board"))?.into(), time))
}

impl Record {
    /// Milliseconds for each move of the main line, from the first.
    pub fn set_move_times(&mut self, times: impl IntoIterator<Item = i64>) -> Result<()> {
        let moves: Vec<_> = self.main_line().filter(|node| node.turn().is_some()).map(Node::id).collect();
        for (node, time) in moves.into_iter().zip(times).filter(|&(_, time)| time > 0) {
            self.tree.remove_values(node, |name, _| name == MOVE_TIME);
            self.tree.add_value(node, MOVE_TIME, itoa::Buffer::new().format(time))?;
        }
        Ok(())
    }
}

/// Writes up to the first pass. `0:0` in the header and both name lines say that people played.
pub fn write_psq(record: &Record) -> String {
    let mut text = format!("{SIGNATURE} {}, 0:0, 0\n", record.size);
    let moves = record.main_line().filter_map(|node| Some((node, node.turn()?.1)));
    for (node, point) in moves.map_while(|(node, turn)| Some((node, turn.point()?))) {
        let time: u32 = node.value(MOVE_TIME).and_then(|time| time.parse().ok()).unwrap_or(0);
        let _ = writeln!(text, "{},{},{time}", u32::from(point.x) + 1, u32::from(point.y) + 1);
    }
    for (player, unnamed) in Info::PLAYERS.into_iter().zip(["1", "2"]) {
        let name = record.info(player).map_or(unnamed.to_owned(), |name| {
            let fitting = name.char_indices().take_while(|(at, c)| at + c.len_utf8() <= MAX_NAME_BYTES);
            // The space keeps a name from passing for Piskvork's number of a nameless player.
            let space = matches!(name, "1" | "2").then_some(' ');
            space.into_iter().chain(fitting.map(|(_, c)| if c.is_control() { ' ' } else { c })).collect()
        });
        let _ = writeln!(text, "{HUMAN}{name}");
    }
    let on_board = || record.game().ok()?.outcome()?.winner().map(GameResult::Win);
    let digit = match record.result().or_else(on_board) {
        Some(GameResult::Win(color)) => color.index() + 1,
        _ => 0,
    };
    let league = record.rule.map_or("unstated".to_owned(), |rule| rule.to_string());
    let _ = writeln!(text, "-1\n{digit},{league}");
    text
}
