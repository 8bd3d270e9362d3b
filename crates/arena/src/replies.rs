//! What an engine's lines mean.

use anyhow::{Result, anyhow};

use fivefold_rules::Point;

/// The rest of a line that starts with `word`, in any letter case.
pub fn after_word<'a>(word: &str, line: &'a str) -> Option<&'a str> {
    line.split_at_checked(word.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(word))
        .map(|(_, rest)| rest)
}

pub fn quoted(line: &str) -> String {
    format!("{:?}", line.chars().take(200).collect::<String>())
}

pub fn is_error(line: &str) -> bool {
    after_word("ERROR", line).is_some()
}

/// Whether the line says that a command is not known.
pub fn is_unknown(line: &str) -> bool {
    ["UNKNOWN", "ERROR UNKNOWN"].iter().any(|word| after_word(word, line).is_some())
}

/// Whether the line answers `ABOUT`.
pub fn is_about(line: &str) -> bool {
    line.split(',')
        .filter_map(|field| field.split_once('='))
        .any(|(key, _)| key.trim().eq_ignore_ascii_case("name"))
}

/// Whether an engine may say this at any time.
pub fn is_chatter(line: &str) -> bool {
    ["MESSAGE", "DEBUG", "SUGGEST"].iter().any(|word| after_word(word, line).is_some()) || is_about(line)
}

/// Whether the line is a point in some other form, such as `4 0`, `(4,0)`, `4,0,1` or `h8`.
pub fn resembles_a_move(line: &str) -> bool {
    let letters = line.chars().filter(|each| each.is_alphabetic()).count();
    let numbers = line.split(|each: char| !each.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let lengths: Vec<usize> = numbers.map(str::len).collect();
    matches!((letters, lengths.len()), (0, 2 | 3) | (1, 1)) && lengths.iter().all(|&length| length <= 2)
}

/// On the engine's own scale, and for its own side.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ReportedScore {
    pub text: String,
    /// A proven result is as large as can be.
    pub value: i32,
}

impl ReportedScore {
    /// From a message such as `depth 9 ev 35` or `Depth 9 | Eval -M12`.
    pub fn read(line: &str) -> Option<Self> {
        let message = after_word("MESSAGE", line).or(after_word("DEBUG", line))?;
        let mut words = message.split([' ', '\t', '=', ':', '|', ',']).filter(|word| !word.is_empty());
        words.find(|word| {
            ["ev", "eval", "evaluation", "score"].iter().any(|key| word.eq_ignore_ascii_case(key))
        })?;
        let text = words.next()?;
        let proven = || {
            after_word("M", text.trim_start_matches(['+', '-']))?.parse::<u16>().ok()?;
            Some(if text.starts_with('-') { -i32::MAX } else { i32::MAX })
        };
        Some(Self { text: text.to_owned(), value: text.parse().ok().or_else(proven)? })
    }
}

pub fn read_pair(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once(',')?;
    x.trim().parse().ok().zip(y.trim().parse().ok())
}

/// `None` unless the line is a list of pairs.
pub fn read_points(line: &str) -> Option<Result<Vec<Point>>> {
    let tight = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let pairs = tight.split_whitespace().map(read_pair).collect::<Option<Vec<_>>>()?;
    Some(pairs.into_iter().map(to_point).collect())
}

pub fn to_point((x, y): (i64, i64)) -> Result<Point> {
    let (column, row) =
        u8::try_from(x).ok().zip(u8::try_from(y).ok()).ok_or_else(|| anyhow!("{x},{y} is off the board"))?;
    Ok(Point::new(column, row))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scores_are_read_in_several_dialects() {
        let value = |line| ReportedScore::read(line).map(|score| score.value);
        assert_eq!(value("MESSAGE depth 12-25 ev 35 n 81234"), Some(35));
        assert_eq!(value("MESSAGE Depth 5-18 | Eval -M22 | Time 1ms"), Some(-i32::MAX));
        assert_eq!(value("debug depth=3, score=+M1"), Some(i32::MAX));
        assert_eq!(["MESSAGE eval is good", "MESSAGE level 3", "ev 35"].map(value), [None; 3]);
    }

    #[test]
    fn a_garbled_move_is_told_from_other_output() {
        assert!(["4 0", "(4,0)", "4;10", "4,0,1", "H8"].into_iter().all(resembles_a_move));
        assert!(!["12", "depth 4 0", "4 123456", "---", "OK"].into_iter().any(resembles_a_move));
    }
}
