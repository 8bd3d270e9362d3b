//! The requests that need no search.

use anyhow::{Result, bail};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Extras;
use super::message::{self, Request, Text, result};
use super::{collections, explorer, files, link, opening, position, puzzles, solving};
use fivefold_core::eval::nnue::embedded;
use fivefold_engine::Engine;
use fivefold_rules::opening::OpeningRule;
use fivefold_rules::{Rule, Size};

pub fn answer(message: &[u8], extras: &Extras) -> Vec<u8> {
    message::or_error(dispatch(Request::new(message), extras))
}

fn dispatch(request: Request, extras: &Extras) -> Result<Vec<u8>> {
    Ok(match request.name()?.as_str() {
        "about" => result(about()),
        "input" => result(&extras.input),
        "position" => result(position::describe(request, extras)?),
        "turns" => result(position::turns(request)?),
        "compose" => result(position::compose(request)?),
        "link" => result(link::open(request)?),
        "read" => result(files::read(request)?),
        "write" => files::write(request)?,
        "transform" => result(files::transform(request)?),
        "begin" => result(opening::begin(request)?),
        "resume" => result(opening::resume(request)?),
        "proof" => result(solving::follow_proof(request)?),
        "given" => result(collections::given(extras)),
        "collect" => result(collections::open(request)?),
        "explore" => result(collections::ask(request, extras, explorer::explore)?),
        "collected" => result(collections::ask(request, extras, explorer::open_game)?),
        "puzzles" => result(collections::ask(request, extras, puzzles::list)?),
        "puzzle" => result(collections::ask(request, extras, puzzles::open)?),
        other => bail!("{other:?} is not a call"),
    })
}

/// Takes the file in `message` as the network of its rule, where none is embedded.
pub fn supply_network(message: &[u8]) -> Vec<u8> {
    #[derive(Deserialize)]
    struct Network {
        rule: Text<Rule>,
    }
    let request = Request::new(message);
    let supplied =
        request.keys().and_then(|Network { rule }| Ok(embedded::supply_network(rule.0, request.file)?));
    message::or_error(supplied.map(result))
}

fn about() -> Value {
    let rules = Rule::ALL.map(|rule| json!({"name": Text(rule), "network": embedded::network_file(rule)}));
    let opening_rules = OpeningRule::ALL.map(
        |rule| json!({"name": Text(rule), "title": rule.title(), "usual_rule": Text(rule.usual_rule())}),
    );
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules,
        "opening_rules": opening_rules,
        "sides": [Size::MIN_SIDE, Size::MAX_SIDE],
        "levels": Engine::MAX_LEVEL,
    })
}
