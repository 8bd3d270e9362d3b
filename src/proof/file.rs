//! A proof as SGF. The root sets up the position, and `FP` gives the version of these conventions.
//! Each reply is a variation, and the default line is the variation that starts with a pass.
//! Version 2 adds `FX`, the paired points, and is written only for a proof that has some.

use super::Proof;
use crate::game::{Color, Game, Move, Point, Size, format_moves, parse_moves};
use crate::record::{Node, Record, Result, malformed, sgf};

const PLAIN: &str = "1";
const PAIRED: &str = "2";

pub fn write(game: &Game, proof: &Proof) -> String {
    let position = Game::from_board(game.rule(), game.board().clone(), game.to_move());
    let properties = if proof.pairs.is_empty() {
        format!("FP[{PLAIN}]")
    } else {
        format!("FP[{PAIRED}]FX[{}]", format_moves(proof.pairs.as_flattened(), " "))
    };
    let mut text = format!("({}{properties}\n", sgf::root_node(&Record::from(&position)));
    write_attack(&mut text, proof, game.to_move());
    text + ")\n"
}

fn write_attack(text: &mut String, proof: &Proof, winner: Color) {
    text.push_str(&sgf::move_node(winner, proof.attack.into()));
    let listed = proof.replies.iter().map(|(reply, answer)| (Move::Place(*reply), answer));
    let default = proof.default.as_deref().map(|answer| (Move::Pass, answer));
    let variations: Vec<_> = listed.chain(default).collect();
    let (open, close) = if variations.len() > 1 { ("\n(", ")") } else { ("", "") };
    for (reply, answer) in variations {
        text.push_str(open);
        text.push_str(&sgf::move_node(!winner, reply));
        write_attack(text, answer, winner);
        text.push_str(close);
    }
}

/// The position, and what claims to be its proof.
pub fn read(record: &Record) -> Result<(Game, Proof)> {
    let root = record.root();
    let pairs = match root.value("FP").map(str::trim) {
        None | Some(PLAIN) => Vec::new(),
        Some(PAIRED) => pairs(root.value("FX").unwrap_or_default())?,
        Some(_) => return Err(malformed!("this proof format is not known to this release")),
    };
    if root.turn().is_some() {
        return Err(malformed!("the root must hold the position, not a move"));
    }
    let game = root.game()?;
    let proof = attack_after(root, game.to_move(), 1)?;
    Ok((game, Proof { pairs, ..proof }))
}

fn pairs(text: &str) -> Result<Vec<[Point; 2]>> {
    let points = parse_moves(text).map_err(|error| malformed!("FX: {error}"))?;
    match points.as_chunks() {
        (pairs, []) => Ok(pairs.to_vec()),
        _ => Err(malformed!("FX: the points must come in pairs")),
    }
}

fn attack_after(parent: Node, winner: Color, number: usize) -> Result<Proof> {
    if number > Size::MAX_AREA {
        return Err(malformed!("a line is longer than any board allows"));
    }
    let mut attacks = parent.children();
    let (Some(node), None) = (attacks.next(), attacks.next()) else {
        return Err(malformed!(
            "move {number}: {winner} needs one move here, not {}",
            parent.children().count()
        ));
    };
    let attack =
        point(node, winner, number)?.ok_or_else(|| malformed!("move {number}: the winner passes"))?;
    let mut proof = Proof::leaf(attack);
    for child in node.children() {
        let reply = point(child, !winner, number + 1)?;
        let answer = attack_after(child, winner, number + 2)?;
        match reply {
            Some(reply) if proof.replies.iter().all(|listed| listed.0 != reply) => {
                proof.replies.push((reply, answer))
            }
            None if proof.default.is_none() => proof.default = Some(Box::new(answer)),
            _ => return Err(malformed!("move {}: a reply is listed twice", number + 1)),
        }
    }
    Ok(proof)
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
