//! `RenjuNet`'s XML database. Its tables come first and are kept; its games are read one at a time.

use std::collections::HashMap;
use std::io::{BufRead, Read, Take};

use encoding_rs::Encoding;
use quick_xml::XmlVersion;
use quick_xml::encoding::DecodingReader;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::error::excerpt;
use super::info::parse_rule;
use super::limits::{MAX_BYTES, MAX_ELEMENT_BYTES, MAX_TABLE_ROWS};
use super::property::{OFFERS, RULE, SWAPS};
use super::{GameResult, Info, NodeId, Record, RecordError, Result, lines, malformed, moves};
use crate::game::{Color, Rule};

/// The format needs four levels.
const MAX_DEPTH: usize = 32;

pub struct Database<R> {
    /// Its allowance is renewed for each row or game.
    xml: quick_xml::Reader<Take<DecodingReader<R>>>,
    buffer: Vec<u8>,
    depth: usize,
    tables: Tables,
    /// Overrules the games' rules, known or not.
    rule: Option<Rule>,
    games: u64,
    is_done: bool,
}

/// The attributes of an element, and the text of its children, by name.
#[derive(Default)]
struct Fields(Vec<(String, String)>);

impl Fields {
    fn of(element: &BytesStart) -> Result<Self> {
        let mut fields = Vec::new();
        for attribute in element.attributes().with_checks(false) {
            let attribute = attribute.map_err(|cause| malformed!("bad XML: {cause}"))?;
            // A stray `&` in a name is not worth losing the database for.
            let value =
                attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or(attribute.value.clone());
            fields.push((attribute.key.as_ref().to_ascii_lowercase(), value.into_owned()));
        }
        Ok(Self(fields))
    }

    fn get(&self, name: &str) -> &str {
        self.0.iter().find(|field| field.0 == name).map_or("", |field| field.1.trim())
    }
}

#[derive(Default)]
struct Tables {
    players: HashMap<u64, String>,
    /// The name and the category.
    rules: HashMap<u64, [String; 2]>,
    /// The name, the date and the id of the rule.
    tournaments: HashMap<u64, [String; 3]>,
    bytes: usize,
}

impl<R: BufRead> Database<R> {
    pub fn new(source: R, encoding: &'static Encoding, rule: Option<Rule>) -> Self {
        let mut source = DecodingReader::new(source);
        source.set_encoding(encoding);
        let mut xml = quick_xml::Reader::from_reader(source.take(0));
        xml.config_mut().expand_empty_elements = true;
        xml.config_mut().allow_dangling_amp = true;
        Self { xml, buffer: Vec::new(), depth: 0, tables: Tables::default(), rule, games: 0, is_done: false }
    }

    /// An error here is in the XML itself, and ends the reading.
    fn next_game(&mut self) -> Result<Option<Fields>> {
        loop {
            self.xml.get_mut().set_limit(MAX_ELEMENT_BYTES);
            let is_root = self.depth == 0;
            let (name, mut fields) = match self.next_event()? {
                Event::Start(element) => {
                    (element.name().as_ref().to_ascii_lowercase(), Fields::of(&element)?)
                }
                Event::Eof => return Ok(None),
                _ => continue,
            };
            if is_root && name != "database" {
                return Err(RecordError::NotARecord(format!(
                    "XML of {}, not of \"database\"",
                    excerpt(&name)
                )));
            }
            if name == "game" {
                self.read_children(&mut fields)?;
                return Ok(Some(fields));
            }
            self.tables.add(&name, &fields)?;
        }
    }

    fn read_children(&mut self, fields: &mut Fields) -> Result<()> {
        let depth = self.depth;
        let mut text = String::new();
        while self.depth >= depth {
            let is_in_child = self.depth == depth + 1;
            match self.next_event()? {
                Event::Text(part) => text += &part.xml10_content(),
                Event::CData(part) => text += &part.xml10_content(),
                Event::GeneralRef(name) => match name.resolve_char_ref() {
                    Ok(Some(c)) => text.push(c),
                    _ => text += resolve_predefined_entity(&name).unwrap_or(&format!("&{};", &*name)),
                },
                Event::End(child) if is_in_child => {
                    fields.0.push((child.name().as_ref().to_ascii_lowercase(), std::mem::take(&mut text)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn next_event(&mut self) -> Result<Event<'_>> {
        self.buffer.clear();
        let event = self.xml.read_event_into(&mut self.buffer);
        if self.xml.get_ref().limit() == 0 {
            return Err(RecordError::past_limit(MAX_ELEMENT_BYTES as usize, "bytes in one element of XML"));
        }
        let event =
            event.map_err(|cause| malformed!("bad XML near byte {}: {cause}", self.xml.buffer_position()))?;
        match event {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(RecordError::past_limit(MAX_DEPTH, "levels of XML"));
            }
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof if self.depth > 0 => return Err(malformed!("the XML is cut short")),
            _ => {}
        }
        Ok(event)
    }
}

impl<R: BufRead> Iterator for Database<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Result<Record>> {
        if self.is_done {
            return None;
        }
        let next = self.next_game();
        self.is_done = !matches!(next, Ok(Some(_)));
        match next {
            Ok(Some(game)) => {
                self.games += 1;
                Some(self.tables.record(&game, self.rule))
            }
            Ok(None) if self.games > 0 => None,
            Ok(None) => Some(Err(RecordError::NotARecord("the XML holds no game".to_owned()))),
            Err(error) => Some(Err(error)),
        }
    }
}

impl Tables {
    fn add(&mut self, table: &str, row: &Fields) -> Result<()> {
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

    fn record(&self, game: &Fields, overruling: Option<Rule>) -> Result<Record> {
        let mut record = Record::from_moves(lines::words(game.get("move")).flat_map(moves::parse_word))?;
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

fn find<'a, T>(table: &'a HashMap<u64, T>, id: &str) -> Option<&'a T> {
    table.get(&id.parse().ok()?)
}

/// Rules are named for their openings. Those of category 1 are renju, and its gomoku is exactly five.
fn rule_of(id: &str, row: Option<&[String; 2]>) -> Result<Rule> {
    let [name, category] = row.ok_or_else(|| RecordError::UnknownRule(format!("number {id:.20}")))?;
    let is_gomoku = name.to_lowercase().contains("gomoku");
    match parse_rule(name) {
        _ if category == "1" && !is_gomoku => Ok(Rule::Renju),
        Ok(Some(rule)) => Ok(rule),
        _ if is_gomoku => Ok(Rule::Standard),
        _ => Err(RecordError::UnknownRule(name.chars().take(40).collect())),
    }
}
