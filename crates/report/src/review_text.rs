//! A review in words: as a table, and as the comments and variations of a record.

use std::fmt::Write;

use fivefold_engine::{Review, ReviewedMove};
use fivefold_records::{Node, NodeId, Record, RecordError};
use fivefold_rules::{Game, Point, format_moves};

pub fn rule(game: &Game) -> String {
    format!("Reviewed under {} on {}", game.rule(), game.size())
}

pub fn table(review: &Review) -> String {
    let mut text = String::new();
    for reviewed in &review.moves {
        let ReviewedMove { number, color, played, score, .. } = reviewed;
        let percent = 100.0 * score.win_rate();
        let _ = write!(text, "{number:3}. {color} {played:<4}{percent:5.1}% {score:>6}");
        for (line, indent) in criticism(reviewed).iter().zip(["  ", "\n     ", "\n     ", "\n     "]) {
            let _ = write!(text, "{indent}{line}");
        }
        text.push('\n');
    }
    text
}

/// Up to four lines, or none for a move without a remark.
fn criticism(reviewed: &ReviewedMove) -> Vec<String> {
    let ReviewedMove { played, best, best_score, remark: Some(remark), explanation, .. } = reviewed else {
        return Vec::new();
    };
    let line = |title, moves: &[Point]| {
        (!moves.is_empty()).then(|| format!("{title}: {}", format_moves(moves, " ")))
    };
    let lines = [
        Some(format!("{remark}; {best} was better ({:.1}%)", 100.0 * best_score.win_rate())),
        explanation.as_ref().map(|explanation| format!("{played} {explanation}")),
        line("refutation", &reviewed.refutation),
        line("better", &reviewed.best_line),
    ];
    lines.into_iter().flatten().collect()
}

/// Adds the review of `game`, the start of the main line, to all that the record holds.
pub fn annotate(record: &mut Record, game: &Game, review: &Review) -> Result<(), RecordError> {
    record.state_rule(game.rule());
    add_comment(record, record.root().id(), &rule(game))?;
    let turns = record.main_line().filter(|node| node.turn().is_some());
    let turns: Vec<_> = turns.map(|node| (node.id(), node.parent().map(Node::id))).collect();
    for reviewed in &review.moves {
        let (node, parent) = turns[reviewed.number - 1];
        let rating =
            format!("{} {:.1}% ({})", reviewed.color, 100.0 * reviewed.score.win_rate(), reviewed.score);
        add_comment(record, node, &[vec![rating], criticism(reviewed)].concat().join("\n"))?;
        if reviewed.remark.is_some() {
            add_variation(record, node, &reviewed.refutation, "Refutation")?;
            if let Some(parent) = parent {
                add_variation(record, parent, &reviewed.best_line, "Better")?;
            }
        }
    }
    Ok(())
}

fn add_comment(record: &mut Record, node: NodeId, text: &str) -> Result<(), RecordError> {
    let earlier = record.node(node).comment().map(|comment| format!("{comment}\n")).unwrap_or_default();
    record.set_comment(node, &(earlier + text))
}

/// Stops at the end of the main line, where more moves would lengthen the game itself.
fn add_variation(
    record: &mut Record,
    start: NodeId,
    moves: &[Point],
    title: &str,
) -> Result<(), RecordError> {
    let end = record.main_line().last().map(Node::id);
    let mut node = start;
    let mut title = Some(title);
    for &point in moves {
        if Some(node) == end {
            break;
        }
        let branches = record.node(node).children().count();
        let parent = node;
        node = record.add_move(parent, point.into())?;
        if let Some(title) = title.take_if(|_| record.node(parent).children().count() > branches) {
            record.set_comment(node, title)?;
        }
    }
    Ok(())
}
