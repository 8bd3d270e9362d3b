//! The games of a collection and the moves played in them, as text and as JSON.

use std::fmt::Write;

use serde::Serialize;

use super::json::{color_name, result_name};
use super::plain;
use fivefold_collections::{CollectedGame, Departure, Departures, Exploration, Reached, Results};
use fivefold_rules::{Color, Game, Size};

/// By each game's index: the number that `--game` takes for it.
pub type Numbers<'a> = &'a [u64];

#[derive(Serialize)]
pub struct Heading {
    pub number: u64,
    pub source: String,
    pub black: String,
    pub white: String,
    pub event: String,
    pub date: String,
    pub result: Option<&'static str>,
    rule: Option<String>,
    size: String,
    opening: Option<String>,
    moves: usize,
}

impl Heading {
    pub fn new(game: CollectedGame, numbers: Numbers) -> Self {
        Self {
            number: numbers[game.index()],
            source: game.source().to_owned(),
            black: game.player(Color::Black).to_owned(),
            white: game.player(Color::White).to_owned(),
            event: game.event().to_owned(),
            date: game.date_text().to_owned(),
            result: game.result().map(result_name),
            rule: game.rule().map(|rule| rule.to_string()),
            size: game.size().to_string(),
            opening: game.opening().map(|name| name.to_string()),
            moves: game.plies(),
        }
    }

    /// Such as `Ann 1-0 Ben, Open, 2019`, with the source if nothing else tells the game. It is not yet safe to print.
    pub fn title(&self) -> String {
        let score = match self.result {
            Some("black") => "1-0",
            Some("white") => "0-1",
            Some(_) => "draw",
            None => "v",
        };
        let [black, white] = [&self.black, &self.white].map(|name| if name.is_empty() { "?" } else { name });
        let source = if self.event.is_empty() && self.date.is_empty() { &self.source } else { "" };
        let parts = [&format!("{black} {score} {white}"), &self.event, &self.date, source];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

#[derive(Serialize)]
struct Counts {
    games: usize,
    black: usize,
    white: usize,
    draws: usize,
    #[serde(skip)]
    results: Results,
}

impl Counts {
    fn new(results: Results) -> Self {
        let Results { games, black, white, draws } = results;
        Self { games, black, white, draws, results }
    }

    fn columns(&self, mover: Color) -> String {
        let Self { games, black, white, draws, results } = self;
        let score = results.score(mover).map(|score| format!("{:.0}%", 100.0 * score)).unwrap_or_default();
        format!("{games:>7}{black:>7}{draws:>7}{white:>7}{score:>7}")
    }
}

const COLUMNS: &str = "  games  Black  draws  White  score";

#[derive(Serialize)]
pub struct Found {
    #[serde(flatten)]
    counts: Counts,
    size: String,
    moves: Vec<FoundMove>,
    list: Vec<FoundGame>,
    #[serde(skip)]
    mover: Color,
}

#[derive(Serialize)]
struct FoundMove {
    r#move: String,
    #[serde(flatten)]
    counts: Counts,
}

#[derive(Serialize)]
struct FoundGame {
    #[serde(flatten)]
    heading: Heading,
    ply: usize,
    next: Option<String>,
}

impl Found {
    /// It lists the latest `limit` games.
    pub fn new(found: &Exploration, (size, mover): (Size, Color), limit: usize, numbers: Numbers) -> Self {
        let moves = found.moves.iter();
        let listed = |reached: Reached| FoundGame {
            heading: Heading::new(reached.game, numbers),
            ply: reached.ply,
            next: reached.next.map(|turn| turn.to_string()),
        };
        Self {
            counts: Counts::new(found.results),
            size: size.to_string(),
            moves: moves
                .map(|next| FoundMove { r#move: next.turn.to_string(), counts: Counts::new(next.results) })
                .collect(),
            list: found.latest(limit).into_iter().map(listed).collect(),
            mover,
        }
    }

    pub fn text(&self) -> String {
        let Counts { games, black, white, draws, .. } = self.counts;
        if games == 0 {
            return "No game was found\n".to_owned();
        }
        let mut text = format!("{}: Black won {black}, White {white}, {draws} drawn", count(games, "game"));
        if games > black + white + draws {
            let _ = write!(text, ", {} with no result", games - black - white - draws);
        }
        if !self.moves.is_empty() {
            let _ = write!(text, "\n\n{} to move on {}\nmove{COLUMNS}", self.mover, self.size);
        }
        for next in &self.moves {
            let _ = write!(text, "\n{:<4}{}", next.r#move, next.counts.columns(self.mover));
        }
        text += if self.list.is_empty() { "\n" } else { "\n\n" };
        let width = self.list.iter().map(|game| game.heading.number.to_string().len()).max().unwrap_or(0);
        let next_width = if self.list.iter().any(|game| game.next.is_some()) { 5 } else { 0 };
        for FoundGame { heading, next, .. } in &self.list {
            let next = next.as_deref().unwrap_or_default();
            let title = plain::line(&heading.title());
            let _ = writeln!(text, "game {:>width$}  {next:<next_width$}{title}", heading.number);
        }
        if (1..games).contains(&self.list.len()) {
            let _ = writeln!(text, "and {} more; --limit lists them", games - self.list.len());
        }
        text
    }
}

/// Where games leave a database.
#[derive(Serialize)]
pub struct Left {
    games: usize,
    within: usize,
    outside: usize,
    departures: Vec<LeavingMove>,
    #[serde(skip)]
    unlisted: usize,
}

#[derive(Serialize)]
struct LeavingMove {
    position: String,
    r#move: String,
    color: &'static str,
    #[serde(flatten)]
    counts: Counts,
    /// Null unless a player is given.
    by_player: Option<usize>,
    numbers: Vec<u64>,
    #[serde(skip)]
    mover: Color,
}

impl Left {
    pub fn new(found: &Departures, has_player: bool, limit: usize, numbers: Numbers) -> Self {
        let leaving = |departure: &Departure| LeavingMove {
            position: move_string(&departure.position),
            r#move: departure.turn.to_string(),
            color: color_name(departure.position.to_move()),
            counts: Counts::new(departure.results),
            by_player: has_player.then_some(departure.by_player),
            numbers: departure.games.iter().map(|game| numbers[game.index()]).collect(),
            mover: departure.position.to_move(),
        };
        let leave: usize = found.moves.iter().map(|departure| departure.results.games).sum();
        Self {
            games: leave + found.within + found.outside,
            within: found.within,
            outside: found.outside,
            departures: found.moves.iter().take(limit).map(leaving).collect(),
            unlisted: found.moves.len().saturating_sub(limit),
        }
    }

    pub fn text(&self) -> String {
        let Self { games, within, outside, .. } = *self;
        let mut text = format!(
            "{}: {} left the database, {within} ended in it, {outside} never reached it\n",
            count(games, "game"),
            games - within - outside
        );
        if !self.departures.is_empty() {
            let _ = writeln!(text, "\n{COLUMNS}  new move");
        }
        for left in &self.departures {
            let place = if left.position.is_empty() { "at the start" } else { "after " };
            let by_player =
                left.by_player.map(|games| format!("; the player's in {games}")).unwrap_or_default();
            let (columns, mover) = (left.counts.columns(left.mover), left.mover);
            let (turn, position, number) = (&left.r#move, &left.position, left.numbers[0]);
            let _ =
                writeln!(text, "{columns}  {mover} {turn} {place}{position}, as in game {number}{by_player}");
        }
        if self.unlisted > 0 && !self.departures.is_empty() {
            let _ = writeln!(text, "and {} more; --limit lists them", self.unlisted);
        }
        text
    }
}

/// Such as `h8i9j7`.
pub fn move_string(game: &Game) -> String {
    game.history().iter().map(ToString::to_string).collect()
}

/// Such as `1 game` or `2 games`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
