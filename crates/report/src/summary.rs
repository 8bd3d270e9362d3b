//! The summary of a player's reviews, as text and as JSON.

use std::fmt::Write;

use serde::Serialize;

use super::games::{Heading, Numbers, count, move_string};
use super::json::{ReviewedMove, color_name};
use super::{opening, plain};
use fivefold_collections::{self as collection, OpeningTally, Summary};
use fivefold_rules::{Color, Game};

/// The losing moves are counted in ranges of so many moves.
const RANGE: usize = 10;
/// Of each list in the text.
const MAX_LINES: usize = 10;

#[derive(Serialize)]
pub struct Json {
    pub players: Vec<String>,
    pub games: usize,
    /// False if the review was stopped before its last game.
    pub complete: bool,
    pub black: Tally,
    pub white: Tally,
    pub openings: Vec<Opening>,
    pub missed_wins: Vec<Fault>,
    pub losing_moves: Vec<Fault>,
    pub lost_at: Vec<LostAt>,
    pub median_losing_move: Option<usize>,
    pub recurring: Vec<Recurring>,
}

#[derive(Serialize)]
pub struct Tally {
    pub games: usize,
    pub wins: usize,
    pub draws: usize,
    pub losses: usize,
    pub moves: usize,
    pub mistakes: usize,
    pub accuracy: Option<f64>,
}

#[derive(Serialize)]
pub struct Opening {
    pub opening: String,
    pub color: &'static str,
    #[serde(flatten)]
    pub tally: Tally,
    #[serde(skip)]
    pub title: String,
}

#[derive(Serialize)]
pub struct Fault {
    pub game: Heading,
    pub position: String,
    #[serde(flatten)]
    json: ReviewedMove,
    #[serde(skip)]
    pub board: Game,
    #[serde(skip)]
    pub reviewed: fivefold_engine::ReviewedMove,
}

#[derive(Serialize)]
pub struct LostAt {
    pub from: usize,
    pub to: usize,
    pub games: usize,
}

#[derive(Serialize)]
pub struct Recurring {
    pub times: usize,
    pub numbers: Vec<u64>,
    #[serde(flatten)]
    pub first: Fault,
}

impl Tally {
    pub fn new(tally: collection::Tally) -> Self {
        let collection::Tally { games, wins, draws, losses, moves, mistakes, .. } = tally;
        let accuracy = tally.accuracy().map(|accuracy| (accuracy * 10.0).round() / 10.0);
        Self { games, wins, draws, losses, moves, mistakes, accuracy }
    }

    pub fn accuracy_text(&self) -> String {
        self.accuracy.map(|accuracy| format!("{accuracy:.1}%")).unwrap_or_default()
    }

    fn line(&self, title: &str) -> String {
        let Self { games, wins, draws, losses, mistakes, .. } = self;
        format!(
            "{games:>5}{wins:>6}{draws:>7}{losses:>6}{:>10}{mistakes:>10}  {title}\n",
            self.accuracy_text()
        )
    }
}

impl Opening {
    fn new(opening: &OpeningTally) -> Self {
        let other = || opening.given.as_ref().map_or("other".to_owned(), move_string);
        Self {
            opening: opening.name.map_or_else(other, |name| name.to_string()),
            color: color_name(opening.color),
            tally: Tally::new(opening.tally),
            title: format!("{} as {}", opening.name.map_or_else(other, opening::full_name), opening.color),
        }
    }
}

impl Fault {
    fn new(fault: &collection::Fault, numbers: Numbers) -> Self {
        Self {
            game: Heading::new(fault.game, numbers),
            position: move_string(&fault.position),
            json: ReviewedMove::new(&fault.reviewed),
            board: fault.position.clone(),
            reviewed: fault.reviewed.clone(),
        }
    }

    /// Such as `21. Black g7 misses a win by fours in 5; h9 was better`.
    pub fn sentence(&self) -> String {
        let fivefold_engine::ReviewedMove { number, color, played, best, explanation, .. } = &self.reviewed;
        format!(
            "{number}. {color} {played} {}; {best} was better",
            explanation.as_deref().unwrap_or("is a mistake")
        )
    }
}

impl Json {
    pub fn new(summary: &Summary, players: &[&str], is_complete: bool, numbers: Numbers) -> Self {
        let faults =
            |faults: Vec<_>| faults.into_iter().map(|fault| Fault::new(fault, numbers)).collect::<Vec<_>>();
        let losing_moves = faults(summary.losing_moves());
        let range_of = |fault: &Fault| (fault.reviewed.number - 1) / RANGE;
        let ranges = losing_moves.last().map_or(0, |last| range_of(last) + 1);
        let lost_at = (0..ranges).map(|range| LostAt {
            from: range * RANGE + 1,
            to: (range + 1) * RANGE,
            games: losing_moves.iter().filter(|fault| range_of(fault) == range).count(),
        });
        let recurring = summary.recurring().into_iter().map(|group| Recurring {
            times: group.len(),
            numbers: group.iter().map(|fault| numbers[fault.game.index()]).collect(),
            first: Fault::new(group[0], numbers),
        });
        Self {
            players: players.iter().map(|&name| name.to_owned()).collect(),
            games: summary.games(),
            complete: is_complete,
            black: Tally::new(summary.with_color(Color::Black)),
            white: Tally::new(summary.with_color(Color::White)),
            openings: summary.openings().into_iter().map(Opening::new).collect(),
            missed_wins: faults(summary.missed_wins()),
            lost_at: lost_at.collect(),
            median_losing_move: losing_moves.get(losing_moves.len() / 2).map(|fault| fault.reviewed.number),
            losing_moves,
            recurring: recurring.collect(),
        }
    }

    /// It is not yet safe to print.
    pub fn title(&self) -> String {
        let games = count(self.games, "game");
        let stopped = if self.complete { "" } else { ", until the review was stopped" };
        match &self.players[..] {
            [] => format!("Both sides in {games}{stopped}"),
            names => format!("{} in {games}{stopped}", names.join(", ")),
        }
    }

    /// Of the lost games and their losing moves.
    pub fn losses_sentence(&self) -> String {
        let losses = self.black.losses + self.white.losses;
        let found = self.losing_moves.len();
        match self.median_losing_move {
            None if losses == 0 => "No game was lost".to_owned(),
            None => format!("No losing move was found in {}", count(losses, "lost game")),
            Some(median) => {
                format!(
                    "A losing move was found in {found} of {}; the median is move {median}",
                    count(losses, "lost game")
                )
            }
        }
    }

    pub fn text(&self) -> String {
        let mut text = plain::line(&self.title()) + "\n\ngames   won  drawn  lost  accuracy  mistakes\n";
        text += &(self.black.line("as Black") + &self.white.line("as White"));
        text += &lines(&self.openings, |opening| opening.tally.line(&opening.title));

        let _ = writeln!(text, "\n{}", self.losses_sentence());
        let most = self.lost_at.iter().map(|range| range.games).max().unwrap_or(0).max(40);
        for LostAt { from, to, games } in &self.lost_at {
            let line = format!(
                "{:>9}{games:>5}  {}",
                format!("{from}-{to}"),
                "#".repeat((40 * games).div_ceil(most))
            );
            let _ = writeln!(text, "{}", line.trim_end());
        }

        let _ = writeln!(text, "\nMissed wins: {}", self.missed_wins.len());
        text += &lines(&self.missed_wins, |fault| {
            format!("  game {}: {}\n", fault.game.number, fault.sentence())
        });
        let _ = writeln!(text, "\nMistakes that recur: {}", self.recurring.len());
        text + &lines(&self.recurring, |Recurring { times, first, .. }| {
            format!(
                "  {times} times, as in game {}, after {}\n    {}\n",
                first.game.number,
                first.position,
                first.sentence()
            )
        })
    }
}

fn lines<T>(items: &[T], line: impl Fn(&T) -> String) -> String {
    let more = (items.len() > MAX_LINES)
        .then(|| format!("  and {} more, in --html and --json\n", items.len() - MAX_LINES));
    items.iter().take(MAX_LINES).map(line).chain(more).collect()
}
