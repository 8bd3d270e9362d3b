//! A proof as SGF. The root sets up the position, and `FP` gives the version of these conventions.
//! Each reply is a variation, and the default line is the variation that starts with a pass.
//! Version 2 adds `FX`, the paired points. Version 3 adds default lines that are not all fours, and subtrees that
//! are written once, under a name in `FI`, and stand for the answer wherever `FR` gives that name.
//! A proof is written in the lowest version that holds it.
//! Version 4 is a [`DefenceProof`]: the defence is the first variation, and each other starts with a move that loses.

use std::collections::HashMap;
use std::fmt::Write;
use std::sync::Arc;

use super::{DefenceProof, Proof, Subtrees};
use crate::{Node, Record, Result, malformed, sgf};
use fivefold_rules::{Color, Game, Move, Point, Size, format_moves, parse_moves};

/// A tree of up to so many of the winner's moves is written out in full, since other programs follow no names.
const MAX_PLAIN_MOVES: usize = 5000;

pub const DEFENCE_VERSION: &str = "4";

pub fn write(game: &Game, proof: &Proof) -> String {
    let mut writer = Writer::new(game.to_move());
    if !fits_in(proof, &mut { MAX_PLAIN_MOVES }) {
        writer.count_uses(proof);
    }
    writer.attack(proof, None, false);
    let needs_version_3 = writer.has_nested_default || !writer.names.is_empty();
    let version = if needs_version_3 { 3 } else { 1 + usize::from(!proof.pairs.is_empty()) };
    writer.text.insert_str(0, &format!("({}FP[{version}]{}\n", root_node(game), pairs_property(proof)));
    writer.text + ")\n"
}

pub fn write_defence(game: &Game, proof: &DefenceProof) -> String {
    let loser = game.to_move();
    let mut writer = Writer::new(!loser);
    let defence = sgf::move_node(loser, proof.defence.into());
    writer.text = format!("({}FP[{DEFENCE_VERSION}]\n({defence})", root_node(game));
    let listed = proof.refutations.iter().map(|(point, win)| (Move::Place(*point), win));
    for (turn, win) in listed.chain([(Move::Pass, &proof.threat)]) {
        if !fits_in(win, &mut { MAX_PLAIN_MOVES }) {
            writer.count_uses(win);
        }
        let _ = write!(writer.text, "\n({}{}", sgf::move_node(loser, turn), pairs_property(win));
        writer.attack(win, None, false);
        writer.text.push(')');
    }
    writer.text + ")\n"
}

fn root_node(game: &Game) -> String {
    sgf::root_node(&Record::from(&game.without_history(game.to_move())))
}

fn pairs_property(proof: &Proof) -> String {
    let points = format_moves(proof.pairs.as_flattened(), " ");
    if points.is_empty() { points } else { format!("FX[{points}]") }
}

/// Takes the winner's moves in `proof` from `room`, as long as there is some.
fn fits_in(proof: &Proof, room: &mut usize) -> bool {
    *room > 0 && {
        *room -= 1;
        proof.answers().all(|answer| fits_in(answer, room))
    }
}

struct Writer {
    text: String,
    winner: Color,
    /// How many branches lead to each subtree that is worth a name.
    uses: HashMap<*const Proof, u32>,
    names: HashMap<*const Proof, usize>,
    has_nested_default: bool,
}

impl Writer {
    fn new(winner: Color) -> Self {
        let text = String::new();
        Self { text, winner, uses: HashMap::new(), names: HashMap::new(), has_nested_default: false }
    }

    fn count_uses(&mut self, proof: &Proof) {
        for answer in proof.answers().filter(|answer| answer.depth > 1) {
            let uses = self.uses.entry(Arc::as_ptr(answer)).or_default();
            *uses += 1;
            if *uses == 1 {
                self.count_uses(answer);
            }
        }
    }

    fn attack(&mut self, proof: &Proof, name: Option<usize>, is_in_default: bool) {
        self.text.push_str(&sgf::move_node(self.winner, proof.attack.into()));
        if let Some(name) = name {
            let _ = write!(self.text, "FI[{name}]");
        }
        self.has_nested_default |= is_in_default && proof.default.is_some();
        let replies = proof.replies.iter().map(|listed| Move::Place(listed.0)).chain([Move::Pass]);
        let (open, close) = if proof.answers().count() > 1 { ("\n(", ")") } else { ("", "") };
        for (reply, answer) in replies.zip(proof.answers()) {
            self.text.push_str(open);
            self.text.push_str(&sgf::move_node(!self.winner, reply));
            self.answer(answer, is_in_default || reply == Move::Pass);
            self.text.push_str(close);
        }
    }

    fn answer(&mut self, answer: &Arc<Proof>, is_in_default: bool) {
        let address = Arc::as_ptr(answer);
        if let Some(name) = self.names.get(&address) {
            let _ = write!(self.text, "FR[{name}]");
            return;
        }
        let name = self.uses.get(&address).is_some_and(|&uses| uses > 1).then_some(self.names.len() + 1);
        self.names.extend(name.map(|name| (address, name)));
        self.attack(answer, name, is_in_default);
    }
}

/// The position, and what claims to be its proof.
pub fn read(record: &Record) -> Result<(Game, Proof)> {
    let root = record.root();
    let (has_pairs, has_names) = match root.value("FP").map(str::trim) {
        None | Some("1") => (false, false),
        Some("2") => (true, false),
        Some("3") => (true, true),
        Some(DEFENCE_VERSION) => return Err(malformed!("this is the proof of a defence, not of a win")),
        Some(_) => return Err(malformed!("this proof format is not known to this release")),
    };
    let pairs = pairs(root.value("FX").filter(|_| has_pairs).unwrap_or_default())?;
    let game = position(root)?;
    let subtrees = Subtrees::new(usize::MAX);
    let mut reader = Reader { winner: game.to_move(), has_names, named: HashMap::new(), subtrees };
    let proof = Proof::clone(&*reader.attack_after(root, 1)?);
    Ok((game, proof.with_pairs(pairs)))
}

pub fn read_defence(record: &Record) -> Result<(Game, DefenceProof)> {
    if !DefenceProof::is_in(record) {
        return Err(malformed!("this is not the proof of a defence"));
    }
    let game = position(record.root())?;
    let loser = game.to_move();
    let mut moves = record.root().children();
    let defence = moves.next().map(|node| point(node, loser, 1)).transpose()?.flatten();
    let defence = defence.ok_or_else(|| malformed!("the first variation must be the defence"))?;
    let subtrees = Subtrees::new(usize::MAX);
    let mut reader = Reader { winner: !loser, has_names: true, named: HashMap::new(), subtrees };
    let mut refutations: Vec<(Point, _)> = Vec::new();
    let mut threat = None;
    for node in moves {
        let turn = point(node, loser, 1)?;
        let win = Proof::clone(&*reader.attack_after(node, 2)?);
        let win = win.with_pairs(pairs(node.value("FX").unwrap_or_default())?);
        match turn {
            Some(point) if point != defence && refutations.iter().all(|listed| listed.0 != point) => {
                refutations.push((point, win))
            }
            None if threat.is_none() => threat = Some(win),
            _ => return Err(malformed!("move 1: a move is listed twice")),
        }
    }
    let threat = threat.ok_or_else(|| malformed!("a pass has no answer"))?;
    Ok((game, DefenceProof { defence, threat, refutations }))
}

fn position(root: Node) -> Result<Game> {
    if root.turn().is_some() {
        return Err(malformed!("the root must hold the position, not a move"));
    }
    root.game()
}

fn pairs(text: &str) -> Result<Vec<[Point; 2]>> {
    let points = parse_moves(text).map_err(|error| malformed!("FX: {error}"))?;
    match points.as_chunks() {
        (pairs, []) => Ok(pairs.to_vec()),
        _ => Err(malformed!("FX: the points must come in pairs")),
    }
}

struct Reader<'a> {
    winner: Color,
    has_names: bool,
    /// The subtrees that have been read to their end, so that none can hold itself.
    named: HashMap<&'a str, Arc<Proof>>,
    subtrees: Subtrees,
}

impl<'a> Reader<'a> {
    fn attack_after(&mut self, parent: Node<'a>, number: usize) -> Result<Arc<Proof>> {
        let winner = self.winner;
        let mut attacks = parent.children();
        let (proof, name) = match (self.name(parent, "FR"), attacks.next(), attacks.next()) {
            (None, Some(node), None) if number <= Size::MAX_AREA => {
                (Some(self.attack(node, number)?), self.name(node, "FI"))
            }
            (None, Some(_), None) => (None, None),
            (Some(name), None, _) => {
                let unknown = || malformed!("move {number}: FR names no subtree that ends before it");
                (Some(self.named.get(name).ok_or_else(unknown)?.clone()), None)
            }
            (name, ..) => {
                let count = parent.children().count() + usize::from(name.is_some());
                return Err(malformed!("move {number}: {winner} needs one move here, not {count}"));
            }
        };
        let proof = proof
            .filter(|proof| usize::from(proof.depth) <= Size::MAX_AREA)
            .ok_or_else(|| malformed!("a line is longer than any board allows"))?;
        if name.is_some_and(|name| self.named.insert(name, proof.clone()).is_some()) {
            return Err(malformed!("move {number}: FI gives a name that is taken"));
        }
        Ok(proof)
    }

    fn attack(&mut self, node: Node<'a>, number: usize) -> Result<Arc<Proof>> {
        let attack = point(node, self.winner, number)?
            .ok_or_else(|| malformed!("move {number}: the winner passes"))?;
        let mut replies: Vec<(Point, _)> = Vec::new();
        let mut default = None;
        for child in node.children() {
            let reply = point(child, !self.winner, number + 1)?;
            let answer = self.attack_after(child, number + 2)?;
            match reply {
                Some(reply) if replies.iter().all(|listed| listed.0 != reply) => {
                    replies.push((reply, answer))
                }
                None if default.is_none() => default = Some(answer),
                _ => return Err(malformed!("move {}: a reply is listed twice", number + 1)),
            }
        }
        Ok(self.subtrees.share(Proof::new(attack, replies, default)))
    }

    fn name(&self, node: Node<'a>, property: &'static str) -> Option<&'a str> {
        node.value(property).filter(|_| self.has_names).map(str::trim)
    }
}

fn point(node: Node, color: Color, number: usize) -> Result<Option<Point>> {
    // The check would not see such stones, while any other program would show them.
    if node.setup().next().is_some() {
        return Err(malformed!("move {number}: stones are set up below the root"));
    }
    match node.turn() {
        Some((mover, turn)) if mover == color => Ok(turn.point()),
        _ => Err(malformed!("move {number}: expected a move by {color}")),
    }
}
