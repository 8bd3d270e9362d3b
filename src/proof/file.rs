//! A proof as SGF. The root sets up the position, and `FP` gives the version of these conventions.
//! Each reply is a variation, and the default line is the variation that starts with a pass.

use crate::record::error::{Context, Result, bail, ensure};

use super::Proof;
use crate::game::{Color, Game, Point, Size};
use crate::record::sgf_tree::{Tree, trees};
use crate::record::{Record, sgf};

const VERSION: &str = "1";

pub fn write(game: &Game, proof: &Proof) -> String {
    let position = Game::from_board(game.rule(), game.board().clone(), game.to_move());
    let mut text = format!("({}FP[{VERSION}]\n", sgf::root_node(&Record::of(&position, Default::default())));
    write_attack(&mut text, proof, game.to_move());
    text + ")\n"
}

fn write_attack(text: &mut String, proof: &Proof, winner: Color) {
    text.push_str(&sgf::move_node(winner, Some(proof.attack)));
    let listed = proof.replies.iter().map(|(reply, answer)| (Some(*reply), answer));
    let variations: Vec<_> = listed.chain(proof.default.as_deref().map(|answer| (None, answer))).collect();
    let (open, close) = if variations.len() > 1 { ("\n(", ")") } else { ("", "") };
    for (reply, answer) in variations {
        text.push_str(open);
        text.push_str(&sgf::move_node(!winner, reply));
        write_attack(text, answer, winner);
        text.push_str(close);
    }
}

/// The position, not yet checked, and what claims to be its proof.
pub fn read(text: &str) -> Result<(Record, Proof)> {
    let mut trees = trees(text);
    let tree = trees.next().context("not an SGF file")??;
    ensure!(trees.next().is_none(), "the file holds more than one tree");
    ensure!(
        tree[0].value("FP").is_none_or(|version| version == VERSION),
        "this proof format is not known to this release"
    );
    let mut record = sgf::header(&tree[0])?;
    sgf::add_setup(&tree[0], &mut record)?;
    ensure!(sgf::read_move(&tree[0], record.size)?.is_none(), "the root must hold the position, not a move");
    let first_move =
        tree[0].children.first().map(|&child| sgf::read_move(&tree[child], record.size)).transpose()?;
    let winner = *record.first.get_or_insert(first_move.flatten().map_or(Color::Black, |(color, _)| color));
    let proof = Reader { tree: &tree, size: record.size, winner }.attack_after(0, 1)?;
    Ok((record, proof))
}

struct Reader<'a> {
    tree: &'a Tree<'a>,
    size: Option<Size>,
    winner: Color,
}

impl Reader<'_> {
    fn attack_after(&self, parent: usize, number: usize) -> Result<Proof> {
        ensure!(number <= Size::MAX_AREA, "a line is longer than any board allows");
        let [node] = self.tree[parent].children[..] else {
            bail!(
                "move {number}: {} needs one move here, not {}",
                self.winner,
                self.tree[parent].children.len()
            );
        };
        let mut proof = Proof::leaf(
            self.point(node, self.winner, number)?
                .with_context(|| format!("move {number}: the winner passes"))?,
        );
        for &child in &self.tree[node].children {
            let (reply, answer) =
                (self.point(child, !self.winner, number + 1)?, self.attack_after(child, number + 2)?);
            let is_new = reply.map_or(proof.default.is_none(), |reply| {
                proof.replies.iter().all(|listed| listed.0 != reply)
            });
            ensure!(is_new, "move {}: a reply is listed twice", number + 1);
            match reply {
                Some(reply) => proof.replies.push((reply, answer)),
                None => proof.default = Some(Box::new(answer)),
            }
        }
        Ok(proof)
    }

    fn point(&self, node: usize, color: Color, number: usize) -> Result<Option<Point>> {
        match sgf::read_move(&self.tree[node], self.size).with_context(|| format!("move {number}"))? {
            Some((mover, point)) if mover == color => Ok(point),
            _ => bail!("move {number}: expected a move by {color}"),
        }
    }
}
