//! What a record says of the game as a whole: who played, when, by which rule, and who won.

use super::{RecordError, Result};
use fivefold_rules::opening::OpeningRule;
use fivefold_rules::{Color, Rule};

/// A line of a record's heading. Each is free text, as the file has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Info {
    /// Who had the black stones, after any swap.
    Black,
    /// Who had the white stones.
    White,
    /// When the game was played.
    Date,
    /// The tournament or match.
    Event,
    /// The round of the event.
    Round,
    /// The town or the server.
    Place,
}

impl Info {
    /// By colour.
    pub const PLAYERS: [Self; 2] = [Self::Black, Self::White];

    pub(super) const fn property(self) -> &'static str {
        match self {
            Self::Black => "PB",
            Self::White => "PW",
            Self::Date => "DT",
            Self::Event => "EV",
            Self::Round => "RO",
            Self::Place => "PC",
        }
    }
}

/// The result that a file records. A resignation or a loss on time is not to be seen on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameResult {
    /// That side won.
    Win(Color),
    /// Neither did.
    Draw,
}

impl GameResult {
    pub(super) const fn to_sgf(self) -> &'static str {
        match self {
            Self::Win(Color::Black) => "B+",
            Self::Win(Color::White) => "W+",
            Self::Draw => "0",
        }
    }

    /// Reads SGF's `B+R`, a score such as `1-0`, or a few words in English or Chinese.
    pub(super) fn parse(text: &str) -> Option<Self> {
        // SGF's usual forms come first, since every game of a collection asks.
        match text {
            "B+" | "B+R" | "B+T" | "B+F" | "B+1" => return Some(Self::Win(Color::Black)),
            "W+" | "W+R" | "W+T" | "W+F" | "W+1" => return Some(Self::Win(Color::White)),
            _ => {}
        }
        let text: String = text.to_lowercase().split_whitespace().collect();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        match text.replace(':', "-").as_str() {
            "1-0" | "b" | "black" => return Some(Self::Win(Color::Black)),
            "0-1" | "w" | "white" => return Some(Self::Win(Color::White)),
            "0" | "=" | "1/2-1/2" | "½-½" | "0.5-0.5" => return Some(Self::Draw),
            _ if has(&["draw", "jigo", "和", "平"]) => return Some(Self::Draw),
            _ => {}
        }
        let names = [["b+", "black", "黑", "黒", "先手"], ["w+", "white", "白", "后手", "後手"]];
        let is_named = |color: &Color| names[color.index()].iter().any(|name| text.starts_with(name));
        let named = Color::BOTH.into_iter().find(is_named)?;
        // In "Black resigned, White wins" the first verb is the one that goes with the first colour.
        let first = |words: &[&str]| words.iter().filter_map(|word| text.find(word)).min();
        let won = first(&["+", "win", "won", "胜", "勝"]);
        let lost = first(&["resign", "lost", "loses", "负", "負", "输", "輸", "超时", "禁手"]);
        let other = first(&names[(!named).index()]).unwrap_or(text.len());
        match (won.filter(|&at| at < other), lost.filter(|&at| at < other)) {
            (Some(_), _) => Some(Self::Win(named)),
            (None, Some(_)) => Some(Self::Win(!named)),
            (None, None) => None,
        }
    }
}

/// Renju's opening rules, but for RIF, whose three letters occur in other words.
pub(super) const RENJU_OPENINGS: [&str; 7] =
    ["yamaguchi", "soos", "taraguchi", "tarannikov", "sakata", "jonsson", "jönsson"];

/// Reads a rule's name, Gomocup's number for it, the name of an opening rule, or both names.
/// A bare "Gomoku" does not tell whether six in a row wins, so it states no rule.
pub(super) fn parse_rule(text: &str) -> Result<Option<Rule>> {
    const KATAGOMO_RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];

    if let Some(rule) = text.trim().parse().ok().and_then(Rule::from_code) {
        return Ok(Some(rule));
    }
    if let Some((rule, opening)) = text.trim().split_once(' ')
        && let (Ok(rule), Ok(_)) = (rule.parse(), opening.parse::<OpeningRule>())
    {
        return Ok(Some(rule));
    }
    let name: String = text.chars().take(100).filter(|c| c.is_alphanumeric()).collect();
    let name = name.to_lowercase().replace("gomoku", "");
    // KataGomo's other options follow the name with no separator.
    let basic_rule = name.split_once("basicrule").map(|(_, rest)| rest);
    if let Some(rule) = basic_rule
        .and_then(|rest| KATAGOMO_RULES.into_iter().find(|rule| rest.starts_with(&rule.to_string())))
    {
        return Ok(Some(rule));
    }
    let name = name.trim_end_matches("rules").trim_end_matches("rule");
    if let Ok(rule) = name.parse() {
        Ok(Some(rule))
    } else if name.is_empty() {
        Ok(None)
    } else if ["renju", "连珠", "連珠"].iter().any(|word| name.contains(word)) && !name.contains("ninuki")
        || name.starts_with("rif")
        || RENJU_OPENINGS.iter().any(|opening| name.starts_with(opening))
    {
        Ok(Some(Rule::Renju))
    } else if let Ok(opening) = name.parse::<OpeningRule>() {
        Ok(Some(opening.usual_rule()))
    } else {
        Err(RecordError::UnknownRule(text.chars().take(40).collect()))
    }
}

/// The rule that a game's name ends in, as in the ORC server's `Ann-Ben(B) : RIF rule`.
///
/// A name alone is not enough, since opening rules are called after players.
pub(super) fn rule_in_title(title: &str) -> Option<Rule> {
    let named = |text: &str| parse_rule(text).ok().flatten().filter(|_| text.trim().parse::<u8>().is_err());
    let title = title.to_lowercase();
    let last_part = title.rsplit([':', ',', '(']).next()?;
    match last_part.rsplit_once(" rule") {
        Some((before, _)) => before.split_whitespace().next_back().and_then(named).or_else(|| named(before)),
        None => title
            .rsplit_once(" : ")
            .filter(|(_, name)| !name.trim().contains(' '))
            .and_then(|(_, name)| named(name)),
    }
}

#[test]
fn the_quick_way_through_a_result_agrees_with_the_usual_one() {
    for winner in ["B+", "W+"] {
        for text in ["", "R", "T", "F", "1"].map(|how| format!("{winner}{how}")) {
            let usual = GameResult::parse(&text.to_lowercase());
            assert!(usual.is_some() && GameResult::parse(&text) == usual, "{text}");
        }
    }
}
