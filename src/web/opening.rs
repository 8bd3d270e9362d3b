//! The start of a game to play, and the steps of its opening rule.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::flat::FlatRecord;
use super::message::{Request, Text, texts};
use super::position::Located;
use crate::game::opening::{Choice, Opening, OpeningRule, Seat};
use crate::game::{Color, Game, Rule, Size};
use crate::record::{Info, Record};
use crate::report::opening::seat_name;

#[derive(Deserialize)]
pub struct Start {
    rule: Text<Rule>,
    size: Text<Size>,
    opening_rule: Option<Text<OpeningRule>>,
    #[serde(default)]
    choices: Vec<Text<Choice>>,
    /// A position to play on from, without an opening rule.
    from: Option<Located>,
    /// By seat.
    #[serde(default)]
    names: [String; 2],
}

impl Start {
    pub fn opening(&self) -> Result<Option<Opening>> {
        let Some(Text(rule)) = self.opening_rule else { return Ok(None) };
        let mut opening = Opening::new(rule, self.rule.0, self.size.0)?;
        self.choices.iter().try_for_each(|choice| opening.choose(choice.0))?;
        Ok(Some(opening))
    }
}

#[derive(Serialize)]
pub struct Begun {
    record: FlatRecord,
    step: Option<Value>,
    black_seat: &'static str,
}

pub fn begin(request: Request) -> Result<Begun> {
    let start: Start = request.keys()?;
    let opening = start.opening()?;
    let mut record = match (&opening, &start.from) {
        (Some(opening), _) => Record::from(opening.game()),
        (None, Some(from)) => Record::from(&from.game()?),
        (None, None) => Record::from(&Game::new(start.rule.0, start.size.0)),
    };
    opening.iter().try_for_each(|opening| record.set_opening(opening))?;
    let black_seat = opening.as_ref().map_or(Seat::First, |opening| opening.seat_of(Color::Black));
    let mut names = start.names;
    if black_seat == Seat::Second {
        names.reverse();
    }
    Info::PLAYERS.into_iter().zip(names).try_for_each(|(player, name)| record.set_info(player, &name))?;
    let step = opening.as_ref().and_then(step);
    Ok(Begun { record: FlatRecord::new(&record)?, step, black_seat: seat_name(black_seat) })
}

fn step(opening: &Opening) -> Option<Value> {
    let (color, _) = opening.step()?;
    let (points, words): (Vec<_>, Vec<_>) =
        opening.legal_choices().into_iter().partition(|choice| choice.point().is_some());
    Some(json!({
        "seat": seat_name(opening.seat_of(color)),
        "prompt": opening.prompt(),
        "words": texts(words),
        "points": texts(points),
        "offers": texts(opening.offers()),
    }))
}
