//! Nodes and their properties in three flat arrays, so that millions cost no allocation each
//! and nothing recurses, not even `drop`.

use std::collections::TryReserveError;
use std::iter::successors;
use std::num::NonZeroU32;

use super::limits::{MAX_BYTES, MAX_NODES, MAX_VALUES, ensure_value_fits};
use super::{RecordError, Result};
use fivefold_rules::{Color, Move};

/// Names a node of one [`Record`](super::Record), and stays valid while that record is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(Link);

impl NodeId {
    pub(super) const ROOT: Self = Self(Link(NonZeroU32::MIN));
}

/// An index plus one, so that an absent link takes no more room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Link(NonZeroU32);

impl Link {
    fn to(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }

    fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

#[derive(Clone, Debug, Default)]
struct Slot {
    turn: Option<(Color, Move)>,
    parent: Option<NodeId>,
    next_sibling: Option<NodeId>,
    first_child: Option<NodeId>,
    last_child: Option<NodeId>,
    first_value: Option<Link>,
    last_value: Option<Link>,
}

/// In the tree's text, the property's name is `start..split` and the value `split..end`.
#[derive(Clone, Debug)]
struct Value {
    start: u32,
    split: u32,
    end: u32,
    next: Option<Link>,
}

#[derive(Clone, Debug)]
pub struct Tree {
    nodes: Vec<Slot>,
    values: Vec<Value>,
    text: String,
}

impl Default for Tree {
    fn default() -> Self {
        Self { nodes: vec![Slot::default()], values: Vec::new(), text: String::new() }
    }
}

impl Tree {
    pub fn turn(&self, node: NodeId) -> Option<(Color, Move)> {
        self.slot(node).turn
    }

    pub fn parent(&self, node: NodeId) -> Option<NodeId> {
        self.slot(node).parent
    }

    pub fn first_child(&self, node: NodeId) -> Option<NodeId> {
        self.slot(node).first_child
    }

    pub fn next_sibling(&self, node: NodeId) -> Option<NodeId> {
        self.slot(node).next_sibling
    }

    /// Each name and value, in the order in which they were added.
    pub fn properties(&self, node: NodeId) -> impl Iterator<Item = (&str, &str)> {
        self.links(node).map(|link| self.property(link))
    }

    pub fn set_turn(&mut self, node: NodeId, turn: (Color, Move)) {
        self.slot_mut(node).turn = Some(turn);
    }

    /// The new child comes last.
    pub fn add_child(&mut self, parent: NodeId, turn: Option<(Color, Move)>) -> Result<NodeId> {
        if self.nodes.len() > MAX_NODES {
            return Err(RecordError::past_limit(MAX_NODES, "nodes"));
        }
        let child = NodeId(Link::to(self.nodes.len()));
        push(&mut self.nodes, Slot { turn, parent: Some(parent), ..Slot::default() })?;
        match self.slot_mut(parent).last_child.replace(child) {
            Some(sibling) => self.slot_mut(sibling).next_sibling = Some(child),
            None => self.slot_mut(parent).first_child = Some(child),
        }
        Ok(child)
    }

    pub fn remove_children(&mut self, node: NodeId) {
        self.slot_mut(node).first_child = None;
        self.slot_mut(node).last_child = None;
    }

    pub fn add_value(&mut self, node: NodeId, name: &str, value: &str) -> Result<()> {
        ensure_value_fits(value.len())?;
        let start = self.text.len();
        let split = start + name.len();
        let end = split + value.len();
        if end > MAX_BYTES {
            return Err(RecordError::past_limit(MAX_BYTES, "bytes of text"));
        }
        if self.values.len() == MAX_VALUES {
            return Err(RecordError::past_limit(MAX_VALUES, "comments, labels and other values"));
        }
        if end > self.text.capacity() {
            self.text.try_reserve_exact(end - start + headroom(start)).map_err(out_of_memory)?;
        }
        self.text.extend([name, value]);
        let link = Link::to(self.values.len());
        push(
            &mut self.values,
            Value { start: start as u32, split: split as u32, end: end as u32, next: None },
        )?;
        self.append(node, link);
        Ok(())
    }

    /// Their room is not used again.
    pub fn remove_values(&mut self, node: NodeId, is_removed: impl Fn(&str, &str) -> bool) {
        let mut next = self.slot_mut(node).first_value.take();
        self.slot_mut(node).last_value = None;
        while let Some(link) = next {
            next = self.values[link.index()].next.take();
            let (name, value) = self.property(link);
            if !is_removed(name, value) {
                self.append(node, link);
            }
        }
    }

    fn append(&mut self, node: NodeId, link: Link) {
        match self.slot_mut(node).last_value.replace(link) {
            Some(last) => self.values[last.index()].next = Some(link),
            None => self.slot_mut(node).first_value = Some(link),
        }
    }

    fn links(&self, node: NodeId) -> impl Iterator<Item = Link> {
        successors(self.slot(node).first_value, |link| self.values[link.index()].next)
    }

    fn property(&self, link: Link) -> (&str, &str) {
        let Value { start, split, end, .. } = self.values[link.index()];
        self.text[start as usize..end as usize].split_at((split - start) as usize)
    }

    fn slot(&self, node: NodeId) -> &Slot {
        &self.nodes[node.0.index()]
    }

    fn slot_mut(&mut self, node: NodeId) -> &mut Slot {
        &mut self.nodes[node.0.index()]
    }
}

/// Running out of memory is an error here, not an abort.
fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    if items.len() == items.capacity() {
        items.try_reserve_exact(headroom(items.len())).map_err(out_of_memory)?;
    }
    items.push(item);
    Ok(())
}

/// A small tree doubles. A large library would reserve hundreds of megabytes that it never uses.
fn headroom(length: usize) -> usize {
    (length / 4).max(length.clamp(64, 4096))
}

fn out_of_memory(_: TryReserveError) -> RecordError {
    RecordError::TooLarge("there is not enough memory".to_owned())
}
