//! A puzzle, as text and as JSON.

use serde::Serialize;

use super::games::{Heading, move_string};
use super::json::{color_name, point_names};
use super::plain;
use fivefold_collections::{Answer, Puzzle};
use fivefold_records::proof::DefenceProof;
use fivefold_rules::Game;

#[derive(Serialize)]
pub struct Json {
    task: &'static str,
    kind: String,
    length: u32,
    to_move: &'static str,
    moves: Vec<String>,
    undecided: Vec<String>,
    played: Option<String>,
    missed: bool,
    position: String,
    ply: usize,
    game: Heading,
    #[serde(skip)]
    title: String,
}

impl Json {
    pub fn new(puzzle: &Puzzle, answer: &Answer, game: Heading) -> Self {
        Self {
            task: answer.task.name(),
            kind: answer.kind.to_string(),
            length: answer.length,
            to_move: color_name(puzzle.position.to_move()),
            moves: point_names(&answer.moves),
            undecided: point_names(&answer.undecided),
            played: puzzle.played.map(|played| played.to_string()),
            missed: puzzle.is_missed(),
            position: move_string(&puzzle.position),
            ply: puzzle.position.history().len(),
            game,
            title: puzzle.title(),
        }
    }

    /// One line, which does not give the answer away.
    pub fn text(&self) -> String {
        let Self { title, kind, ply, game, .. } = self;
        let missed = if self.missed { ", missed" } else { "" };
        let source = plain::line(&game.title());
        format!("{title} ({kind}{missed}): move {} of game {}, {source}\n", ply + 1, game.number)
    }
}

/// The keys of a verified win, for a proof that every move but `move` loses to `winner`.
#[derive(Serialize)]
pub struct VerifiedDefence {
    valid: bool,
    winner: &'static str,
    r#move: String,
    rule: String,
    defences: u64,
    task: &'static str,
}

impl VerifiedDefence {
    pub fn new(game: &Game, proof: &DefenceProof, defences: u64) -> Self {
        Self {
            valid: true,
            winner: color_name(!game.to_move()),
            r#move: proof.defence.to_string(),
            rule: game.rule().to_string(),
            defences,
            task: "defence",
        }
    }
}
