//! A record as the page holds it: a list of nodes, each after its parent. Browsers store this shape.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::message::Text;
use fivefold_records::Record;
use fivefold_rules::{Color, Move, Rule, Size};

/// Beyond this a browser would take seconds for each edit.
const MAX_NODES: usize = 1_000_000;
/// The page sends a whole line with each question. No game comes near this.
const MAX_DEPTH: usize = 3000;

#[derive(Deserialize, Serialize)]
pub struct FlatRecord {
    rule: Text<Rule>,
    size: Text<Size>,
    nodes: Vec<FlatNode>,
}

#[derive(Default, Deserialize, Serialize)]
struct FlatNode {
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<(Text<Color>, Text<Move>)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<String>,
    /// Under SGF's names. The page only carries them, so that a saved file loses none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    properties: Vec<(String, String)>,
}

impl FlatRecord {
    /// The main line comes first. A move in the root gets a node of its own, so that it can be taken back.
    pub fn new(record: &Record) -> Result<Self> {
        let mut nodes = Vec::new();
        // Each node's index and depth.
        let mut places = HashMap::<_, (usize, usize)>::new();
        for node in record.nodes() {
            let parent = node.parent().map(|parent| places[&parent.id()]);
            let depth = parent.map_or(0, |(_, depth)| depth + 1);
            ensure!(nodes.len() <= MAX_NODES, "too large: the board's limit is {MAX_NODES} nodes");
            ensure!(depth <= MAX_DEPTH, "too large: the board's limit is {MAX_DEPTH} nodes in one line");
            let mut flat = FlatNode {
                parent: parent.map(|(index, _)| index),
                turn: node.turn().map(|(color, turn)| (Text(color), Text(turn))),
                comment: node.comment().map(str::to_owned),
                properties: node
                    .other_properties()
                    .map(|(name, value)| (name.into(), value.into()))
                    .collect(),
            };
            if parent.is_none() && flat.turn.is_some() {
                let properties =
                    flat.properties.extract_if(.., |property| !Record::is_of_a_move(&property.0));
                nodes.push(FlatNode { properties: properties.collect(), ..FlatNode::default() });
                flat.parent = Some(0);
            }
            places.insert(node.id(), (nodes.len(), depth));
            nodes.push(flat);
        }
        Ok(Self { rule: Text(record.rule().unwrap_or_default()), size: Text(record.size()), nodes })
    }

    pub fn to_record(&self) -> Result<Record> {
        let mut record = Record::composed(Some(self.rule.0), self.size.0, [], None)?;
        let mut ids = Vec::with_capacity(self.nodes.len());
        for node in &self.nodes {
            let parent = match node.parent {
                Some(at) => Some(*ids.get(at).context("a node comes before its parent")?),
                None if ids.is_empty() => None,
                None => bail!("the record has two roots"),
            };
            let id = record.add_unchecked(parent, node.turn.map(|(color, turn)| (color.0, turn.0)))?;
            record.set_comment(id, node.comment.as_deref().unwrap_or_default())?;
            node.properties.iter().try_for_each(|(name, value)| record.add_property(id, name, value))?;
            ids.push(id);
        }
        Ok(record)
    }
}

/// A record to show.
#[derive(Serialize)]
pub struct Opened {
    pub record: FlatRecord,
    /// The place on its main line to start at.
    pub at: usize,
    pub notes: Vec<String>,
}
