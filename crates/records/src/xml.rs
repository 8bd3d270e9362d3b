//! A database in XML, as a stream. Its tables come first and are kept; its games are read one at a time.

use std::io::{BufRead, BufReader, Read, Take};

use encoding_rs::Encoding;
use quick_xml::XmlVersion;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};

use super::encoding::{Utf8Stream, damage_note};
use super::error::excerpt;
use super::limits::MAX_ELEMENT_BYTES;
use super::rif::Tables;
use super::{Record, RecordError, Result, malformed};
use fivefold_rules::Rule;

/// The format needs four levels.
const MAX_DEPTH: usize = 32;

pub struct Database<R> {
    /// Its allowance is renewed for each row or game.
    xml: quick_xml::Reader<Take<BufReader<Utf8Stream<R>>>>,
    encoding: &'static Encoding,
    /// The name of the outermost element.
    root: String,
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
pub struct Fields {
    values: Vec<(String, String)>,
    /// Other than `info`, which is a comment.
    pub has_children: bool,
    /// Some child has attributes or children of its own, which are not kept.
    pub is_nested: bool,
}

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
        Ok(Self { values: fields, ..Self::default() })
    }

    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        self.values.iter().filter(move |field| field.0 == name).map(|field| field.1.trim())
    }

    pub fn get(&self, name: &str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    pub fn has(&self, name: &str) -> bool {
        self.all(name).next().is_some()
    }
}

impl<R: BufRead> Database<R> {
    pub fn new(source: R, encoding: &'static Encoding, rule: Option<Rule>) -> Self {
        let source = BufReader::new(Utf8Stream::new(source, encoding));
        let mut xml = quick_xml::Reader::from_reader(source.take(0));
        xml.config_mut().expand_empty_elements = true;
        xml.config_mut().allow_dangling_amp = true;
        Self {
            xml,
            encoding,
            root: String::new(),
            buffer: Vec::new(),
            depth: 0,
            tables: Tables::default(),
            rule,
            games: 0,
            is_done: false,
        }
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
            if is_root {
                self.root.clone_from(&name);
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
                Event::Start(child) => fields.is_nested |= is_in_child || child.attributes().next().is_some(),
                Event::End(child) if is_in_child => {
                    let name = child.name().as_ref().to_ascii_lowercase();
                    fields.has_children |= name != "info";
                    fields.values.push((name, std::mem::take(&mut text)));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn with_damage_noted(&self, mut record: Record) -> Record {
        if record.root().properties().any(|(_, value)| value.contains('\u{FFFD}')) {
            record.notes.push(damage_note(self.encoding));
        }
        record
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
        let is_first = self.games == 0;
        let unknown =
            || format!("the XML of {} holds no game with a <move> or a <board>", excerpt(&self.root));
        let record = match next {
            Ok(Some(game)) => self.tables.record(&game, self.rule),
            Ok(None) if !is_first => return None,
            // Other XML, and HTML, need not be well formed to be no record.
            Err(error) if !is_first || self.root == "database" || matches!(error, RecordError::Io(_)) => {
                self.is_done = true;
                return Some(Err(error));
            }
            Ok(None) | Err(_) => None,
        };
        self.games += 1;
        Some(match record {
            Some(record) => record.map(|record| self.with_damage_noted(record)),
            None if is_first => {
                self.is_done = true;
                Err(RecordError::NotARecord(unknown()))
            }
            None => Err(malformed!("the game has no <move> and no <board>")),
        })
    }
}
