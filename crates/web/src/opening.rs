//! The start of a game to play, and the steps of its opening rule.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::flat::FlatRecord;
use super::message::{Request, Text, texts};
use super::position::{FOULS, Located};
use fivefold_records::{Info, Record};
use fivefold_report::opening::seat_name;
use fivefold_rules::opening::{Choice, Opening, OpeningRule, Seat};
use fivefold_rules::{Color, Game, LiveGame, Rule, Size};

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
    pub fn live_game(&self) -> Result<LiveGame> {
        let mut live = match (self.opening_rule, &self.from) {
            (Some(Text(rule)), _) => LiveGame::from(Opening::new(rule, self.rule.0, self.size.0)?),
            (None, Some(from)) => from.game()?.into(),
            (None, None) => Game::new(self.rule.0, self.size.0).into(),
        };
        self.choices.iter().try_for_each(|choice| live.choose(choice.0))?;
        Ok(live)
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
    let live = start.live_game()?;
    let mut record = Record::of_live_game(&live)?;
    let black_seat = live.seat_of(Color::Black);
    let mut names = start.names;
    if black_seat == Seat::Second {
        names.reverse();
    }
    Info::PLAYERS.into_iter().zip(names).try_for_each(|(player, name)| record.set_info(player, &name))?;
    let step = live.opening().and_then(step);
    Ok(Begun { record: FlatRecord::new(&record)?, step, black_seat: seat_name(black_seat) })
}

/// What [`begin`] needs to go on from a place in mid-opening; null anywhere else.
pub fn resume(request: Request) -> Result<Option<Value>> {
    request.keys::<Located>()?.with_node(|record, node| {
        let live = record.resume(node.replayed(FOULS)?, None)?;
        let so_far = |opening: &Opening| json!({"opening_rule": Text(opening.rule()), "choices": texts(opening.choices())});
        Ok(live.current_opening().map(so_far))
    })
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
