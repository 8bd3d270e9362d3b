//! What a database knows of a position, as text and as JSON.

use std::fmt::Write;

use serde::Serialize;

use super::json::win_rate;
use super::plain;
use fivefold_book::{Book, Entry};
use fivefold_engine::Score;
use fivefold_rules::Game;

/// The start of a move's comment stands on its line.
const COMMENT_CHARS: usize = 50;

#[derive(Serialize)]
pub struct Position {
    comment: String,
    moves: Vec<KnownMove>,
}

#[derive(Serialize)]
struct KnownMove {
    r#move: String,
    label: Option<char>,
    score: Option<i32>,
    win_rate: Option<f64>,
    depth: Option<i32>,
    text: String,
    comment: String,
    #[serde(skip)]
    tag: String,
}

impl Position {
    pub fn new(book: &Book, game: &Game) -> Self {
        let moves = book.distinct_moves(game).into_iter().map(|known| {
            let entry = known.entry.unwrap_or_default();
            let score = entry.movers_score();
            KnownMove {
                r#move: known.point.to_string(),
                label: entry.letter(),
                score: score.map(Score::to_raw),
                win_rate: entry.mover_wins().map(f64::from).or(score.map(win_rate)),
                depth: score.map(|_| i32::from(entry.depth) + 1),
                text: known.text,
                comment: book.comment(&entry),
                tag: entry.tag(),
            }
        });
        let own: Entry = book.entry(game).unwrap_or_default();
        Self { comment: book.comment(&own), moves: moves.collect() }
    }

    pub fn text(&self) -> String {
        let mut text =
            if self.comment.is_empty() { String::new() } else { plain::lines(&self.comment) + "\n" };
        if self.moves.is_empty() {
            text += "The database has no move here\n";
        }
        for known in &self.moves {
            let mut line = format!("{:<4}{:>4}", known.r#move, known.tag);
            if let Some((score, depth)) = known.score.zip(known.depth) {
                let _ = write!(line, " {:>6}  depth {depth:<2}", Score::from_raw(score));
            }
            if !known.text.is_empty() {
                let _ = write!(line, "  [{}]", known.text);
            }
            line += "  ";
            line.extend(known.comment.chars().take_while(|&c| c != '\n').take(COMMENT_CHARS));
            let _ = writeln!(text, "{}", plain::line(line.trim_end()));
        }
        text
    }
}
