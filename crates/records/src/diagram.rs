//! A board drawn in text, as `fivefold show` and other programs print it.

use super::error::excerpt;
use super::{NodeId, Record, Result, lines, malformed};
use fivefold_rules::{Color, Game, Point, Rule, Size};

/// No row is longer, whatever stands between its points.
const MAX_ROW_BYTES: usize = 400;
/// The narrowest board.
const MIN_SIDE: usize = 5;
const FOUL: char = '*';

struct Row {
    number: Option<usize>,
    cells: Vec<char>,
    /// The column of the stone that is marked as the last move.
    marked: Option<usize>,
}

impl Row {
    fn parse(line: &str) -> Option<Self> {
        let line = content(line).filter(|line| !is_border(line))?;
        let drawn = line.trim_start_matches(|c: char| c.is_ascii_digit());
        let cells = drawn.trim_end_matches(|c: char| c.is_ascii_digit());
        let number = line[..line.len() - drawn.len()].parse().or_else(|_| drawn[cells.len()..].parse()).ok();
        let mut row = Self { number, cells: Vec::new(), marked: None };
        for c in cells.chars().filter(|&c| !c.is_whitespace()) {
            match c {
                '>' | '(' | '[' => row.marked = Some(row.cells.len()),
                '<' | ')' | ']' | '|' | '│' | '─' | ':' => {}
                _ if stone(c).is_some() || is_empty(c) => row.cells.push(c),
                _ => return None,
            }
        }
        (row.cells.len() >= MIN_SIDE).then_some(row)
    }

    /// Without a number or a stone, a row of dashes may as well be a line above or below the board.
    fn is_dashes(&self) -> bool {
        self.number.is_none() && self.cells.iter().all(|&c| c == '-')
    }
}

fn stone(c: char) -> Option<Color> {
    match c {
        'X' | 'x' | 'B' | 'b' | '●' | '@' => Some(Color::Black),
        'O' | 'o' | 'W' | 'w' | '○' | '◯' => Some(Color::White),
        _ => None,
    }
}

fn is_empty(c: char) -> bool {
    c == FOUL || ".,+-_·・＋┌┬┐├┼┤└┴┘".contains(c)
}

/// Go programs start each line with `$$`.
fn content(line: &str) -> Option<&str> {
    (line.len() <= MAX_ROW_BYTES).then(|| lines::trim(line.trim_start_matches("$$")))
}

fn is_border(line: &str) -> bool {
    let inside = line.trim_matches(['+', '|', '┌', '┐', '└', '┘']);
    let is_framed = inside.len() < line.len() && inside.contains('-');
    !inside.is_empty() && inside.chars().all(|c| c == '=' || c == '─' || (is_framed && "- ".contains(c)))
}

/// `a b c d e`, or the same in numbers.
fn names_columns(line: &str) -> bool {
    let names: String = content(line).unwrap_or_default().split_whitespace().take(MIN_SIDE).collect();
    let is_numbers = ["01234", "12345"].contains(&names.as_str()) && line.contains(' ');
    is_numbers || (names.to_ascii_lowercase().starts_with("abcde") && !names.contains(char::is_numeric))
}

fn is_frame(line: &str) -> bool {
    names_columns(line) || content(line).is_some_and(|line| line.is_empty() || is_border(line))
}

/// Whether a line can be the first of nothing but a diagram. A typing slip such as `xxxxx` is not.
pub fn is_first_line(line: &str) -> bool {
    let line = lines::trim(line);
    let is_drawn = line.contains([' ', '+', '|']) || line.matches('.').count() >= MIN_SIDE;
    is_drawn && (is_frame(line) || Row::parse(line).is_some())
}

pub fn is_start(text: &str) -> bool {
    let rows = lines::content(text).take(2 * MIN_SIDE).skip_while(|line| is_frame(line));
    rows.take(3).map_while(Row::parse).count() == 3
}

/// Takes the next diagram off `text`, with the lines below it.
pub fn read_next(text: &mut &str) -> Option<Result<Record>> {
    let mut take_if = |is_wanted: &dyn Fn(&str) -> bool| {
        let start = lines::first_content(text).filter(|start| is_wanted(start))?;
        *text = start;
        lines::take(text)
    };
    let line_of = |text: &str, is: fn(&str) -> bool| lines::content(text).next().is_some_and(is);
    while take_if(&|text| line_of(text, is_frame)).is_some() {}
    let mut rows = Vec::new();
    while let Some(line) = take_if(&|text| line_of(text, |line| Row::parse(line).is_some())) {
        // Two lines of dashes may frame the largest board; one more row than that is refused below.
        if rows.len() < Size::MAX_SIDE + 3 {
            rows.extend(Row::parse(line));
        }
    }
    if rows.is_empty() {
        return None;
    }
    let mut caption = None;
    while let Some(line) = take_if(&|text| !is_start(text)) {
        caption = caption.or(Some(line).filter(|line| !is_frame(line)));
    }
    Some(read(rows, caption.unwrap_or_default()))
}

fn read(mut rows: Vec<Row>, caption: &str) -> Result<Record> {
    if !rows.iter().any(|row| row.cells.contains(&'-') && !row.is_dashes())
        && !rows.iter().all(Row::is_dashes)
    {
        rows.retain(|row| !row.is_dashes());
    }
    let size = turn_upright(&mut rows, caption)?;
    let cell = |point: Point| rows[usize::from(point.y)].cells[usize::from(point.x)];
    let stones: Vec<_> = size.points().filter_map(|point| Some((point, stone(cell(point))?))).collect();
    let is_marked = |stone: &&(Point, Color)| rows[usize::from(stone.0.y)].marked == Some(stone.0.x.into());
    let marked: Vec<_> = stones.iter().filter(is_marked).copied().collect();

    let caption = caption.to_lowercase();
    let is_to_move =
        |color: &Color| caption.starts_with(&format!("{} to ", color.to_string().to_lowercase()));
    let stated = Color::BOTH.into_iter().find(is_to_move);
    let mut record = match marked[..] {
        // As a move, it can be a foul.
        [(last, color)] if stated != Some(color) => {
            let earlier = stones.iter().copied().filter(|stone| stone.0 != last);
            let mut record = Record::composed(None, size, earlier, Some(color))?;
            record.tree.add_child(NodeId::ROOT, Some((color, last.into())))?;
            record
        }
        _ => Record::composed(None, size, stones.iter().copied(), stated)?,
    };

    // Other programs draw star points with the sign that we use for a foul.
    let fouls: Vec<_> = size.points().filter(|&point| cell(point) == FOUL).collect();
    let renju = Game::from_stones(Rule::Renju, size, stones, Color::Black);
    let shows_fouls = !fouls.is_empty() && renju.is_ok_and(|game| game.forbidden_points() == fouls);
    let names_foul =
        caption.starts_with("white wins") && ["double", "overline"].iter().any(|foul| caption.contains(foul));
    let named_rule = caption.rsplit_once(" under ").and_then(|(_, name)| name.parse().ok());
    record.rule = named_rule.or((shows_fouls || names_foul).then_some(Rule::Renju));
    Ok(record)
}

/// Puts row 1 first. Without numbers it is the bottom one.
fn turn_upright(rows: &mut [Row], caption: &str) -> Result<Size> {
    let width = rows[0].cells.len();
    if let Some(at) = rows.iter().position(|row| row.cells.len() != width) {
        let found = rows[at].cells.len();
        return Err(malformed!(
            "line {} of the diagram has {found} points, and the first has {width}",
            at + 1
        ));
    }
    if rows[0].number >= rows[rows.len() - 1].number {
        rows.reverse();
    }
    let is_whole = match rows[0].number {
        Some(first @ (0 | 1)) => rows.iter().zip(first..).all(|(row, number)| row.number == Some(number)),
        Some(_) => false,
        None => rows.len() == width,
    };
    // A stray sign in a row ends the diagram there.
    let is_broken_off =
        caption.starts_with(|c: char| c.is_ascii_digit()) && caption.matches('.').count() >= MIN_SIDE;
    if !is_whole || is_broken_off {
        let next =
            if caption.is_empty() { String::new() } else { format!("; {} is no row", excerpt(caption)) };
        return Err(malformed!("the diagram lacks some rows: it has {} of {width} points{next}", rows.len()));
    }
    Size::new(width, rows.len()).map_err(|cause| malformed!("the diagram: {cause}"))
}
