//! What a collection's games did in a position.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use super::collections::Shelf;
use super::files::opened;
use super::message::{Request, Text};
use super::position::game_of;
use fivefold_collections::{Filter, Results};
use fivefold_report::json::result_name;
use fivefold_rules::{Color, Rule, Symmetry};

/// As the form has it, where an empty field asks for nothing.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Form {
    player: String,
    color: String,
    opponent: String,
    event: String,
    since: String,
    until: String,
    result: String,
    rule: String,
    opening_rule: String,
}

impl Form {
    fn filter(&self) -> Result<Filter> {
        fn filled(text: &str) -> Option<&str> {
            Some(text.trim()).filter(|text| !text.is_empty())
        }
        Ok(Filter {
            player: filled(&self.player).map(str::to_owned),
            color: filled(&self.color).map(str::parse).transpose()?,
            opponent: filled(&self.opponent).map(str::to_owned),
            event: filled(&self.event).map(str::to_owned),
            since: filled(&self.since).map(str::parse).transpose()?,
            until: filled(&self.until).map(str::parse).transpose()?,
            result: filled(&self.result).map(str::parse).transpose()?,
            rule: filled(&self.rule).map(str::parse::<Rule>).transpose()?,
            opening_rule: filled(&self.opening_rule).map(str::to_owned),
            ..Filter::default()
        })
    }
}

pub fn explore(request: Request, shelf: &Shelf) -> Result<Value> {
    #[derive(Deserialize)]
    struct Exploring {
        #[serde(default)]
        filter: Form,
        limit: usize,
    }
    let Exploring { filter, limit } = request.keys()?;
    let selection = shelf.collection.select(&filter.filter()?);
    let found = selection.explore(&game_of(request)?);
    let counts = |Results { games, black, white, draws }| json!({"games": games, "black": black, "white": white, "draws": draws});
    let moves =
        found.moves.iter().map(|next| json!({"move": Text(next.turn), "results": counts(next.results)}));
    let games = found.latest(limit).into_iter().map(|reached| {
        let game = reached.game;
        json!({
            "index": game.index(),
            "ply": reached.ply,
            "symmetry": Symmetry::ALL.iter().position(|&symmetry| symmetry == reached.symmetry),
            "next": reached.next.map(Text),
            "players": Color::BOTH.map(|color| game.player(color)),
            "event": game.event(),
            "date": game.date_text(),
            "source": game.source(),
            "result": game.result().map(result_name),
        })
    });
    Ok(json!({
        "results": counts(found.results),
        "moves": moves.collect::<Vec<_>>(),
        "games": games.collect::<Vec<_>>(),
        "players": selection.players().iter().take(limit).collect::<Vec<_>>(),
    }))
}

/// One of the games that `explore` listed, at that position and in its orientation.
pub fn open_game(request: Request, shelf: &Shelf) -> Result<Value> {
    #[derive(Deserialize)]
    struct Chosen {
        index: usize,
        ply: usize,
        symmetry: usize,
    }
    let Chosen { index, ply, symmetry } = request.keys()?;
    let symmetry = *Symmetry::ALL.get(symmetry).context("there is no such symmetry")?;
    let record = shelf.record(index)?;
    let record = if shelf.is_annotated(index) { record } else { record.transformed(symmetry)? };
    Ok(json!(opened(&record, Some(ply))?))
}
