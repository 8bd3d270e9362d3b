//! Results as the labels of a tree, which has no field for them. `docs/book.md` lists the spellings.
//!
//! Rapfi reads `W15` as a win with the game's 15th move, and so we write it. Its own export writes a win in
//! 15 plies that way, with any text just before it.

use std::collections::HashSet;

use super::entry::{SURE, a_ply_later};
use super::{BookMove, Entry};
use fivefold_engine::Score;
use fivefold_records::{Node, Record};
use fivefold_rules::{Game, Point, Rule};

/// The longest count that a value can hold.
const MAX_PLIES: usize = 499;
/// Rapfi takes every label that starts with one of these for a result.
const RAPFIS_INITIALS: [char; 6] = ['W', 'L', 'a', 'c', 'v', 'm'];
/// No result is spelled with more.
const MAX_MARK_BYTES: usize = 7;

/// Who wrote a tree's labels.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    /// Small letters and a bare `W` or `L` are only names.
    Plain,
    Library,
    RapfisExport,
}

/// What a label says of its move, for the side that makes it.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// Whether it wins or loses, and the count as it is written.
    Result(bool, Option<usize>),
    Draw,
    Score(i32),
    Percent(u8),
    /// `x` or `!`.
    Flag(u8),
}

impl Dialect {
    pub fn of(record: &Record) -> Self {
        if !record.is_library {
            return Self::Plain;
        }
        // The file does not say, so the labels that only one kind of writer makes are counted.
        let mut evidence = i64::from(lists_all_mirrors(record));
        let mut stack = vec![(record.root(), 1)];
        while let Some((node, move_number)) = stack.pop() {
            for (_, label) in node.labels() {
                let mark = Mark::parse(label, Self::Library).or_else(|| Some(split_suffix(label)?.1));
                evidence += match mark {
                    Some(Mark::Result(_, Some(count))) if count < move_number => 1,
                    // In plies, a win is odd and a loss even.
                    Some(Mark::Result(wins, Some(count))) if wins != (count % 2 == 1) => -1,
                    Some(Mark::Percent(_)) => 1,
                    Some(Mark::Score(_)) => -1,
                    _ => 0,
                };
            }
            stack.extend(node.children().map(|child| (child, move_number + 1)));
        }
        if evidence > 0 { Self::RapfisExport } else { Self::Library }
    }

    /// The entry for the move that has `label` in `node`, which has that many stones, and the text that is left.
    pub fn read<'a>(self, label: &'a str, node: Node, stones: usize) -> (Option<Entry>, &'a str) {
        let is_beside = |other: u8| node.labels().any(|(_, label)| label.as_bytes() == [other]);
        // Moves are named A, B, C and so on.
        if let &[letter @ b'A'..=b'Z'] = label.as_bytes()
            && letter != b'X'
            && is_beside(letter - 1)
        {
            return (None, label);
        }
        let (marks, text) = self.split(label);
        let mut entry = None;
        for mark in marks {
            entry = Some(mark.applied_to(entry, if self == Self::RapfisExport { 0 } else { stones }));
        }
        // To Rapfi these are results even where they look like names, so they are kept as both.
        let is_also_a_name = matches!(label, "a" | "c") && is_beside(b'b');
        (entry, if is_also_a_name { label } else { text })
    }

    fn split(self, label: &str) -> (Vec<Mark>, &str) {
        let mut marks = Vec::new();
        let mut text = label;
        loop {
            let (word, rest) = text.split_once(' ').unwrap_or((text, ""));
            match Mark::parse(word, self) {
                Some(mark) if marks.len() < 2 => marks.push(mark),
                _ => break,
            }
            text = rest;
        }
        match split_suffix(label) {
            // Our texts are one word, so these are a person's words.
            _ if text.trim().contains(' ') => (Vec::new(), label),
            Some((text, mark)) if marks.is_empty() && self == Self::RapfisExport => (vec![mark], text),
            _ => (marks, text),
        }
    }
}

/// Rapfi's export gives every reply to the first move in each of its mirror images.
fn lists_all_mirrors(record: &Record) -> bool {
    let point_of = |node: Node| node.turn()?.1.point();
    let has_all = |first: Node| {
        let game = Game::from_moves(Rule::Renju, record.size(), &[point_of(first)?]).ok()?;
        let replies: HashSet<Point> = first.children().filter_map(point_of).collect();
        let mirrors: Vec<_> = replies.iter().flat_map(|&reply| game.mirrors(reply)).collect();
        Some(!mirrors.is_empty() && mirrors.iter().all(|mirror| replies.contains(mirror)))
    };
    record.root().children().any(|first| has_all(first) == Some(true))
}

/// The text and the result of a label such as `AW7`.
fn split_suffix(label: &str) -> Option<(&str, Mark)> {
    let starts = label.len().saturating_sub(MAX_MARK_BYTES).max(1)..label.len();
    let mut splits = starts.filter_map(|at| label.split_at_checked(at)).filter(|_| !label.contains(' '));
    splits.find_map(|(text, word)| {
        let mark = Mark::parse(word, Dialect::Plain).filter(|mark| !matches!(mark, Mark::Score(_)))?;
        // The last letter of `GOOD` is no draw, nor is the end of `nice!` an order.
        let ends_a_word = word.len() == 1
            && text.len() > 1
            && text.ends_with(|c: char| c.is_ascii_uppercase() || (word == "!" && c.is_ascii_lowercase()));
        (!ends_a_word).then_some((text, mark))
    })
}

impl Mark {
    fn parse(word: &str, dialect: Dialect) -> Option<Self> {
        let is_library = dialect != Dialect::Plain;
        if let Some(percent) = word.strip_suffix('%') {
            return percent.parse().ok().filter(|_| percent.len() <= 2 || word == "100%").map(Self::Percent);
        }
        let (initial, rest) = word.split_at_checked(1)?;
        let score = || rest.parse().ok().filter(|score| (1 - SURE..SURE).contains(score));
        match (initial, rest) {
            ("W" | "L", "*") => Some(Self::Result(initial == "W", None)),
            ("W" | "L" | "a" | "c", "") if is_library => {
                Some(Self::Result(matches!(initial, "W" | "a"), None))
            }
            ("W" | "L", _) => rest.parse().ok().map(|count| Self::Result(initial == "W", Some(count))),
            ("D", "") => Some(Self::Draw),
            ("X", "") => Some(Self::Flag(b'x')),
            ("!", "") => Some(Self::Flag(b'!')),
            ("v", _) => score().map(Self::Score),
            ("m", _) if is_library => score().map(|score| Self::Score(-score)),
            _ => None,
        }
    }

    /// A count includes the `earlier` stones. Of the entry before, only a flag stays.
    fn applied_to(self, before: Option<Entry>, earlier: usize) -> Entry {
        let scored = |worth| Entry::scored(a_ply_later(worth), 0);
        let entry = match self {
            Self::Result(wins, count) => {
                let plies = count
                    .and_then(|count| count.checked_sub(earlier))
                    .filter(|plies| (1..=MAX_PLIES).contains(plies));
                let win = plies.map_or(SURE, |plies| Score::Win(plies as u32).to_raw());
                scored(if wins { win } else { -win })
            }
            Self::Draw => Entry { label: b'd', ..Entry::default() },
            Self::Score(score) => scored(score),
            Self::Percent(percent) => scored(score_of(percent)),
            Self::Flag(label) => return Entry { label, ..before.unwrap_or_default() },
        };
        Entry { label: before.filter(is_flagged).map_or(entry.label, |before| before.label), ..entry }
    }
}

fn is_flagged(entry: &Entry) -> bool {
    matches!(entry.letter(), Some('x' | '!'))
}

/// The score in the middle of those that show as `percent`.
fn score_of(percent: u8) -> i32 {
    let rate = (f32::from(percent.min(99)) + 0.5) / 100.0;
    let (mut low, mut high) = (1 - SURE, SURE - 1);
    while low < high {
        let middle = (low + high).div_euclid(2);
        if Score::Estimate(middle).win_rate() < rate { low = middle + 1 } else { high = middle }
    }
    low
}

/// The label for `known`, one of `moves` in a position of that many stones: any flag, result and text.
pub fn label(known: &BookMove, moves: &[BookMove], stones: usize, dialect: Dialect) -> String {
    let mut words = Vec::new();
    if let Some(entry) = &known.entry {
        let last_move = || {
            entry.mate_plies().map_or_else(|| "*".to_owned(), |plies| (stones + plies as usize).to_string())
        };
        words.extend(is_flagged(entry).then(|| char::from(entry.label).to_ascii_uppercase().to_string()));
        words.extend(match (entry.mover_wins(), known.worth()) {
            (Some(true), _) => Some(format!("W{}", last_move())),
            (Some(false), _) => Some(format!("L{}", last_move())),
            _ if entry.letter() == Some('d') => Some("D".to_owned()),
            // The GUI sends a value of 0 with a flag.
            (None, Some(0)) if is_flagged(entry) => None,
            (None, worth) => worth.map(|worth| format!("v{worth}")),
        });
    }
    let text = known.text.replace(char::is_whitespace, "");
    // A space in front keeps a text from being read as a result, by Rapfi too.
    let is_like_a_mark = Mark::parse(&text, dialect).is_some()
        || (dialect != Dialect::Plain
            && (text.starts_with(RAPFIS_INITIALS) || split_suffix(&text).is_some()))
        || (text == "C" && moves.iter().any(|other| other.letter() == Some('d')));
    if !text.is_empty() {
        words.push(if is_like_a_mark { format!(" {text}") } else { text });
    }
    words.join(" ")
}
