//! The games of `RenjuNet`'s `.rif` database, which refer to its tables, and those of `RenjuOffline`.

use std::collections::HashMap;

use super::info::parse_rule;
use super::limits::{MAX_BYTES, MAX_TABLE_ROWS};
use super::property::{OFFERS, RULE, SWAPS};
use super::xml::Fields;
use super::{GameResult, Info, NodeId, Record, RecordError, Result, lines, moves};
use fivefold_rules::{Color, Rule};

#[derive(Default)]
pub struct Tables {
    players: HashMap<u64, String>,
    /// The name and the category.
    rules: HashMap<u64, [String; 2]>,
    /// The name, the date and the id of the rule.
    tournaments: HashMap<u64, [String; 3]>,
    bytes: usize,
}

impl Tables {
    pub fn add(&mut self, table: &str, row: &Fields) -> Result<()> {
        let Ok(id) = row.get("id").parse() else { return Ok(()) };
        let mut keep = |name| {
            self.bytes += row.get(name).len();
            row.get(name).to_owned()
        };
        match table {
            "player" => drop(self.players.insert(id, keep("name") + " " + &keep("surname"))),
            "rule" => drop(self.rules.insert(id, ["name", "category"].map(keep))),
            "tournament" => {
                let date = if row.get("start").is_empty() { "year" } else { "start" };
                self.tournaments.insert(id, ["name", date, "rule"].map(keep));
            }
            _ => {}
        }
        if self.players.len() + self.rules.len() + self.tournaments.len() > MAX_TABLE_ROWS {
            return Err(RecordError::past_limit(MAX_TABLE_ROWS, "rules, players and tournaments"));
        }
        if self.bytes > MAX_BYTES {
            return Err(RecordError::past_limit(MAX_BYTES, "bytes of names"));
        }
        Ok(())
    }

    /// `None` if the game is laid out in no known way.
    pub fn record(&self, game: &Fields, overruling: Option<Rule>) -> Option<Result<Record>> {
        let has_moves = |name| game.has(name) && !(game.is_nested && game.get(name).is_empty());
        let is_unplayed = !game.has_children && find(&self.players, game.get("black")).is_some();
        if has_moves("move") || is_unplayed {
            Some(self.renjunet_record(game, overruling))
        } else {
            has_moves("board").then(|| renjuoffline_record(game))
        }
    }

    fn renjunet_record(&self, game: &Fields, overruling: Option<Rule>) -> Result<Record> {
        let mut record = read_moves(game, "move")?;
        for (player, key) in Info::PLAYERS.into_iter().zip(["black", "white"]) {
            record.set_info(player, find(&self.players, game.get(key)).map_or("", String::as_str))?;
        }
        let tournament = find(&self.tournaments, game.get("tournament"));
        let [event, date, usual_rule] = tournament.map_or([""; 3], |row| row.each_ref().map(String::as_str));
        record.set_info(Info::Event, event)?;
        record.set_info(Info::Date, date)?;
        record.set_info(Info::Round, game.get("round"))?;
        record.set_result(match game.get("bresult").replace(',', ".").parse::<f32>() {
            Ok(1.0) => Some(GameResult::Win(Color::Black)),
            Ok(0.5) => Some(GameResult::Draw),
            Ok(0.0) => Some(GameResult::Win(Color::White)),
            _ => None,
        })?;
        record.set_value(NodeId::ROOT, OFFERS, game.get("alt"))?;
        record.set_value(NodeId::ROOT, SWAPS, game.get("swap"))?;
        record.set_comment(NodeId::ROOT, game.get("info"))?;
        if let Some(id) = [game.get("rule"), usual_rule].into_iter().find(|id| !id.is_empty()) {
            let row = find(&self.rules, id);
            record.set_value(NodeId::ROOT, RULE, row.map_or("", |[name, _]| name))?;
            record.rule = Some(overruling.map_or_else(|| rule_of(id, row), Ok)?);
        }
        Ok(record)
    }
}

fn renjuoffline_record(game: &Fields) -> Result<Record> {
    let mut record = read_moves(game, "board")?;
    record.set_info(Info::Black, game.get("black"))?;
    record.set_info(Info::White, game.get("white"))?;
    record.set_result(GameResult::parse(game.get("winner")))?;
    // The site's own numbers for rules are not Gomocup's, and all but its gomoku are renju.
    let name = Some(game.get("rule")).filter(|name| name.parse::<u32>().is_err()).unwrap_or_default();
    record.set_value(NodeId::ROOT, RULE, name)?;
    let unnamed = if is_gomoku(name) { Rule::Standard } else { Rule::Renju };
    record.rule = Some(parse_rule(name).ok().flatten().unwrap_or(unnamed));
    Ok(record)
}

fn read_moves(game: &Fields, name: &str) -> Result<Record> {
    Record::from_moves(game.all(name).flat_map(lines::words).flat_map(moves::parse_word))
}

fn is_gomoku(rule_name: &str) -> bool {
    rule_name.to_lowercase().contains("gomoku")
}

fn find<'a, T>(table: &'a HashMap<u64, T>, id: &str) -> Option<&'a T> {
    table.get(&id.parse().ok()?)
}

/// Rules are named for their openings. Those of category 1 are renju, and its gomoku is exactly five.
fn rule_of(id: &str, row: Option<&[String; 2]>) -> Result<Rule> {
    let [name, category] = row.ok_or_else(|| RecordError::UnknownRule(format!("number {id:.20}")))?;
    let is_gomoku = is_gomoku(name);
    match parse_rule(name) {
        _ if category == "1" && !is_gomoku => Ok(Rule::Renju),
        Ok(Some(rule)) => Ok(rule),
        _ if is_gomoku => Ok(Rule::Standard),
        _ => Err(RecordError::UnknownRule(name.chars().take(40).collect())),
    }
}
