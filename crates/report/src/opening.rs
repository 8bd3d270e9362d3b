//! An opening's step and the advice on it, as text and as JSON.

use std::fmt::Write;

use serde::Serialize;

use super::diagram;
use super::json::{color_name, win_rate};
use fivefold_engine::{Advice, Score};
use fivefold_rules::opening::{Choice, Opening, OpeningName, Seat, Step};

#[derive(Serialize)]
pub struct Json {
    opening_rule: String,
    opening: Option<String>,
    step: Option<&'static str>,
    color: Option<&'static str>,
    seat: Option<&'static str>,
    advice: Vec<String>,
    #[serde(flatten)]
    rating: Option<Rating>,
    options: Vec<RatedChoice>,
}

#[derive(Serialize)]
struct Rating {
    score: i32,
    win_rate: f64,
}

#[derive(Serialize)]
struct RatedChoice {
    choice: String,
    #[serde(flatten)]
    rating: Rating,
}

impl Json {
    pub fn new(opening: &Opening, advice: Option<&Advice>) -> Self {
        let rating = |score: Score| Rating { score: score.to_raw(), win_rate: win_rate(score) };
        let rated = |(choice, score): &(Choice, Score)| RatedChoice {
            choice: choice.to_string(),
            rating: rating(*score),
        };
        let step = opening.step();
        Self {
            opening_rule: opening.rule().to_string(),
            opening: OpeningName::of(opening.game()).map(|name| name.to_string()),
            step: step.map(|(_, step)| match step {
                Step::Place(_) => "place",
                Step::Swap | Step::SwapOrAddTwo | Step::SwapOrOfferTen => "swap",
                Step::Declare => "declare",
                Step::Offer => "offer",
                Step::Keep => "keep",
            }),
            color: step.map(|(color, _)| color_name(color)),
            seat: step.map(|(color, _)| seat_name(opening.seat_of(color))),
            advice: advice.iter().flat_map(|advice| &advice.choices).map(Choice::to_string).collect(),
            rating: advice.map(|advice| rating(advice.score)),
            options: advice.iter().flat_map(|advice| &advice.options).map(rated).collect(),
        }
    }
}

pub fn text(opening: &Opening, advice: Option<&Advice>) -> String {
    let mut text = diagram::text(opening.game()) + &heading(opening);
    let over = || format!("the opening is over; {}", diagram::status(opening.game()));
    let _ = writeln!(text, ": {}", opening.prompt().unwrap_or_else(over));
    if let Some(advice) = advice {
        let _ =
            writeln!(text, "Advice: {} ({:.1}%)", words(&advice.choices), 100.0 * advice.score.win_rate());
        for (choice, score) in &advice.options {
            let _ = writeln!(text, "{choice:<5}{:5.1}% {score:>6}", 100.0 * score.win_rate());
        }
    }
    text
}

/// The rule, and the opening's name if it has one.
pub fn heading(opening: &Opening) -> String {
    let name = OpeningName::of(opening.game()).map(|name| format!(", {}", full_name(name)));
    format!("{}{}", opening.rule().title(), name.unwrap_or_default())
}

/// Such as `D4 (Kagetsu)`.
pub fn full_name(name: OpeningName) -> String {
    format!("{name} ({})", name.japanese())
}

pub fn words(choices: &[Choice]) -> String {
    choices.iter().map(Choice::to_string).collect::<Vec<_>>().join(" ")
}

pub fn seat_name(seat: Seat) -> &'static str {
    match seat {
        Seat::First => "first",
        Seat::Second => "second",
    }
}
