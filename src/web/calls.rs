//! The requests that need no search.

use anyhow::{Result, bail};
use serde_json::{Value, json};

use super::host::Extras;
use super::message::{self, Request, Text, result};
use super::{files, link, opening, position, solving};
use crate::engine::{Engine, network_file};
use crate::game::opening::OpeningRule;
use crate::game::{Rule, Size};

pub fn answer(message: &[u8], extras: &dyn Extras) -> Vec<u8> {
    message::or_error(dispatch(Request::new(message), extras))
}

fn dispatch(request: Request, extras: &dyn Extras) -> Result<Vec<u8>> {
    Ok(match request.name()?.as_str() {
        "about" => result(about()),
        "input" => extras.input(),
        "position" => result(position::describe(request, extras)?),
        "turns" => result(position::turns(request)?),
        "compose" => result(position::compose(request)?),
        "link" => result(link::open(request)?),
        "read" => result(files::read(request)?),
        "write" => files::write(request)?,
        "transform" => result(files::transform(request)?),
        "begin" => result(opening::begin(request)?),
        "proof" => result(solving::follow_proof(request)?),
        other => bail!("{other:?} is not a call"),
    })
}

fn about() -> Value {
    let rules = Rule::ALL.map(|rule| json!({"name": Text(rule), "network": network_file(rule)}));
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
