//! A puzzle as SGF: its proof, with more properties in the root. `docs/collections.md` lists them.

use super::{Answer, Puzzle, Task};
use crate::CollectedGame;
use fivefold_records::proof::{DefenceProof, Proof};
use fivefold_records::{Fouls, Info, Node, Record, RecordError};
use fivefold_rules::{Color, Game, Move, Point, format_moves, parse_moves};

const VERSION: &str = "PZ";
const KIND: &str = "PK";
const LENGTH: &str = "PN";
const MOVES: &str = "PA";
const UNDECIDED: &str = "PU";
const PLAYED: &str = "PY";

impl Puzzle {
    /// With the heading of the game that it comes from, if one is given.
    ///
    /// # Errors
    /// If the proof is past a record's limits.
    pub fn to_record(&self, source: Option<CollectedGame>) -> Result<Record, RecordError> {
        let position = &self.position;
        let mut record = match self.answer.as_ref().map(|answer| &answer.task) {
            Some(Task::Win(proof)) => proof.to_sgf(position).parse()?,
            Some(Task::Defence(proof)) => proof.to_sgf(position).parse()?,
            None => Record::from(&position.without_history(position.to_move())),
        };
        let mut properties = vec![("GN", self.title())];
        properties.extend(self.played.map(|played| (PLAYED, played.to_string())));
        if let Some(answer) = &self.answer {
            properties.extend([
                (VERSION, "1".to_owned()),
                (KIND, answer.kind.to_string()),
                (LENGTH, answer.length.to_string()),
                (MOVES, format_moves(&answer.moves, " ")),
                (UNDECIDED, format_moves(&answer.undecided, " ")),
            ]);
        }
        if let Some(game) = source {
            properties.push(("SO", format!("{}, move {}", game.source(), position.history().len() + 1)));
            let heading = [
                (Info::Black, game.player(Color::Black)),
                (Info::White, game.player(Color::White)),
                (Info::Event, game.event()),
                (Info::Date, game.date_text()),
            ];
            heading.into_iter().try_for_each(|(info, text)| record.set_info(info, text))?;
        }
        for (name, value) in properties.iter().filter(|property| !property.1.is_empty()) {
            record.add_property(record.root().id(), name, value)?;
        }
        Ok(record)
    }

    /// Whether `record` has an [`Answer`], as [`Puzzle::to_record`] writes it.
    pub fn has_answer(record: &Record) -> bool {
        record.root().value(VERSION).is_some()
    }

    /// Reads back what [`Puzzle::to_record`] made, with a proof that is not yet checked.
    ///
    /// Any other record is a composed puzzle. Its position is the stones that it sets up, or else the end of its moves.
    ///
    /// # Errors
    /// If the record is damaged, of a later version, or of a game that is over.
    pub fn from_record(record: &Record) -> Result<Self, RecordError> {
        let root = record.root();
        let puzzle = match root.value(VERSION).map(str::trim) {
            None => Self { position: composed_position(record)?, answer: None, played: None },
            Some("1") => {
                let (position, answer) = read_answer(record)?;
                let played = root.value(PLAYED).map(|text| text.trim().parse::<Move>()).transpose();
                Self { position, answer: Some(answer), played: played.map_err(|_| bad(PLAYED))? }
            }
            Some(_) => return Err(malformed("this puzzle format is not known to this release")),
        };
        puzzle.position.ensure_ongoing().map_err(|error| malformed(&error.to_string()))?;
        Ok(puzzle)
    }
}

fn composed_position(record: &Record) -> Result<Game, RecordError> {
    let sets_stones = |node: Node| node.setup().next().is_some();
    let plies = record.main_line().take_while(|node| node.turn().is_none()).any(sets_stones).then_some(0);
    record.replay(record.rule().unwrap_or_default(), plies, Fouls::Stand, &mut Vec::new())
}

fn read_answer(record: &Record) -> Result<(Game, Answer), RecordError> {
    let (position, task) = if DefenceProof::is_in(record) {
        DefenceProof::from_record(record).map(|(game, proof)| (game, Task::Defence(proof)))?
    } else {
        Proof::from_record(record).map(|(game, proof)| (game, Task::Win(proof)))?
    };
    let value = |name| record.root().value(name).unwrap_or_default().trim();
    let points = |name| {
        let are_empty = |points: &Vec<Point>| points.iter().all(|&point| position.board().is_empty(point));
        parse_moves(value(name)).ok().filter(are_empty).ok_or_else(|| bad(name))
    };
    let answer = Answer {
        kind: value(KIND).parse().map_err(|_| bad(KIND))?,
        length: value(LENGTH).parse().map_err(|_| bad(LENGTH))?,
        moves: points(MOVES)?,
        undecided: points(UNDECIDED)?,
        task,
    };
    if !answer.moves.contains(&answer.task.first_move()) {
        return Err(malformed(&format!(
            "{MOVES} lacks the move that is proven, {}",
            answer.task.first_move()
        )));
    }
    Ok((position, answer))
}

fn bad(property: &str) -> RecordError {
    malformed(&format!("the puzzle's {property} is missing or wrong"))
}

fn malformed(why: &str) -> RecordError {
    RecordError::Malformed(why.to_owned())
}
