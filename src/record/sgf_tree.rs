//! SGF's syntax: trees of nodes with properties. Read without recursion.

use crate::record::error::{Context, Result, bail, ensure};

use super::excerpt;

/// Some programs nest every move of a game.
pub const MAX_NESTING: usize = 2000;

#[derive(Default)]
pub struct Node<'a> {
    /// A name and one of its values, still escaped.
    properties: Vec<(&'a str, &'a str)>,
    pub children: Vec<usize>,
}

impl<'a> Node<'a> {
    /// The values of the property `name`, which is in capitals.
    pub fn values(&self, name: &'static str) -> impl Iterator<Item = &'a str> {
        // Old files spell `AB` as `AddBlack`; an editor may have lowered the case of all.
        let is_named = move |id: &str| {
            id.eq_ignore_ascii_case(name)
                || (id.len() > 3 && id.chars().filter(|c| !c.is_ascii_lowercase()).eq(name.chars()))
        };
        self.properties.iter().filter(move |(id, _)| is_named(id)).map(|(_, value)| value.trim())
    }

    pub fn value(&self, name: &'static str) -> Option<&'a str> {
        self.values(name).next()
    }
}

/// The nodes of one game; the first is its root.
pub type Tree<'a> = Vec<Node<'a>>;

/// The games of a collection. Reading stops at a fault in the syntax.
pub fn trees(mut text: &str) -> impl Iterator<Item = Result<Tree<'_>>> {
    std::iter::from_fn(move || {
        text = &text[text.find('(')?..];
        let tree = read_tree(&mut text);
        text = if tree.is_ok() { text } else { "" };
        Some(tree)
    })
}

fn read_tree<'a>(text: &mut &'a str) -> Result<Tree<'a>> {
    let (mut nodes, mut current, mut open) = (Tree::new(), None::<usize>, Vec::new());
    loop {
        *text = text.trim_start();
        match text.chars().next().context("the SGF is cut short: a ')' is missing")? {
            '(' => {
                ensure!(open.len() < MAX_NESTING, "the SGF is nested more than {MAX_NESTING} deep");
                open.push(current);
            }
            ')' => current = open.pop().flatten(),
            ';' => {
                let index = nodes.len();
                ensure!(current.is_some() || index == 0, "the SGF has variations before its root");
                current.into_iter().for_each(|parent| nodes[parent].children.push(index));
                nodes.push(Node::default());
                current = Some(index);
            }
            _ => {
                let Some(node) = current else { bail!("the SGF has no ';' before {}", excerpt(text)) };
                read_property(text, &mut nodes[node])?;
                continue;
            }
        }
        *text = &text[1..];
        if open.is_empty() {
            ensure!(!nodes.is_empty(), "the SGF has no node");
            return Ok(nodes);
        }
    }
}

fn read_property<'a>(text: &mut &'a str, node: &mut Node<'a>) -> Result<()> {
    let (name, mut rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len()));
    ensure!(
        !name.is_empty() && rest.trim_start().starts_with('['),
        "the SGF has no property at {}",
        excerpt(text)
    );
    while let Some(value) = rest.trim_start().strip_prefix('[') {
        let mut is_escaped = false;
        let end = value.bytes().position(|byte| {
            let closes = byte == b']' && !is_escaped;
            is_escaped = byte == b'\\' && !is_escaped;
            closes
        });
        let end = end.with_context(|| format!("the SGF is cut short: {} has no ']'", excerpt(text)))?;
        node.properties.push((name, &value[..end]));
        rest = &value[end + 1..];
    }
    *text = rest;
    Ok(())
}

pub fn unescape(value: &str) -> String {
    let mut letters = value.chars();
    std::iter::from_fn(|| letters.next().and_then(|c| if c == '\\' { letters.next() } else { Some(c) }))
        .collect()
}

pub fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}
