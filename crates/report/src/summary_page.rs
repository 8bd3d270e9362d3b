//! The summary of a player's reviews as one page of HTML, with no script.

use std::fmt::Write;

use quick_xml::escape::escape;

use super::games::Heading;
use super::summary::{Fault, Json, LostAt, Tally};
use super::svg;
use fivefold_engine::Review;
use fivefold_rules::Color;

const STYLE: &str =
    concat!(include_str!("../../../web/css/theme.css"), include_str!("../../../web/css/report.css"));
/// Of each kind of mistake. The rest are listed in words, since a diagram takes about 10 KB.
const MAX_DIAGRAMS: usize = 48;

/// One game, for one side.
pub struct Row {
    pub game: Heading,
    pub color: Color,
    pub tally: Tally,
    /// That side's win rate after each move, and whether the move was its mistake.
    rates: Vec<(f32, bool)>,
}

impl Row {
    pub fn new(game: Heading, color: Color, tally: Tally, review: &Review) -> Self {
        let rates = review.moves.iter().map(|reviewed| {
            let (rate, is_own) = (reviewed.score.win_rate(), reviewed.color == color);
            (if is_own { rate } else { 1.0 - rate }, is_own && reviewed.remark.is_some())
        });
        Self { game, color, tally, rates: rates.collect() }
    }
}

pub fn render(summary: &Json, rows: &[Row]) -> String {
    let title = summary.title();
    let title = escape(&title);
    let colors = [("As Black", &summary.black), ("As White", &summary.white)];
    let openings = summary.openings.iter().map(|opening| (opening.title.as_str(), &opening.tally));
    let recurring =
        summary.recurring.iter().map(|group| (&group.first, format!("{} times, as in game", group.times)));
    let missed = summary.missed_wins.iter().map(|fault| (fault, "Game".to_owned()));
    let sections = [
        ("Results", table(colors.into_iter())),
        ("Openings", table(openings)),
        (
            "Where games are lost",
            format!("<p>{}.</p>{}", summary.losses_sentence(), histogram(&summary.lost_at)),
        ),
        ("Mistakes that recur", diagrams(recurring)),
        ("Missed wins", diagrams(missed)),
        ("Games", games(rows)),
    ];
    let mut page = format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{STYLE}</style>
</head>
<body>
<h1>{title}</h1>
"#
    );
    for (heading, content) in sections {
        let _ = writeln!(page, "<section><h2>{heading}</h2>\n{content}</section>");
    }
    page + "</body>\n</html>\n"
}

fn table<'a>(rows: impl Iterator<Item = (&'a str, &'a Tally)>) -> String {
    let mut html = String::new();
    for (title, tally) in rows.filter(|row| row.1.games > 0) {
        let Tally { games, wins, draws, losses, mistakes, .. } = tally;
        let part = |class, count: &usize| match count {
            0 => String::new(),
            _ => format!(
                r#"<span class="{class}" style="flex:{count}" title="{count} {class}">{count}</span>"#
            ),
        };
        let bar = [part("won", wins), part("drawn", draws), part("lost", losses)].concat();
        let _ = writeln!(
            html,
            r#"<tr><th scope="row">{}<td>{games}<td><div class="results">{bar}</div><td>{}<td>{mistakes}"#,
            escape(title),
            tally.accuracy_text()
        );
    }
    scrolling(r#"<td><th>Games<th class="wide">Won, drawn and lost<th>Accuracy<th>Mistakes"#, &html)
}

fn scrolling(head: &str, rows: &str) -> String {
    format!("<div class=\"scroller\"><table><tr>{head}\n{rows}</table></div>\n")
}

fn histogram(ranges: &[LostAt]) -> String {
    let Some(most) = ranges.iter().map(|range| range.games).max() else { return String::new() };
    let mut html =
        String::from(r#"<ol class="histogram" aria-label="Lost games by the number of the losing move">"#);
    for LostAt { from, to, games } in ranges {
        let height = 120 * games / most.max(1);
        let _ =
            write!(html, r#"<li>{games}<span style="height:{height}px"></span><small>{from}–{to}</small>"#);
    }
    html + "</ol>\n"
}

/// Each fault comes with the words before its game's number.
fn diagrams<'a>(faults: impl Iterator<Item = (&'a Fault, String)>) -> String {
    let mut html = String::new();
    for (at, (fault, lead)) in faults.enumerate() {
        let (played, best) = (fault.reviewed.played.point(), fault.reviewed.best.point());
        let board = (at < MAX_DIAGRAMS).then(|| svg::board_with_choice(&fault.board, played, best));
        let _ = writeln!(
            html,
            "<figure>{}<figcaption>{}<small>{lead} {}: {}</small></figcaption></figure>",
            board.unwrap_or_default(),
            escape(fault.sentence()),
            fault.game.number,
            escape(fault.game.title())
        );
    }
    if html.is_empty() {
        return "<p>None.</p>\n".to_owned();
    }
    format!(
        "<p>A red cross marks the move played, and a green ring the better one.</p><div class=\"diagrams\">{html}</div>\n"
    )
}

fn games(rows: &[Row]) -> String {
    let mut html = String::new();
    for Row { game, color, tally, rates } in rows {
        let _ = writeln!(
            html,
            r#"<tr><td>{}<th scope="row">{}<td>{color}<td>{}<td>{}<td>{}"#,
            game.number,
            escape(game.title()),
            win_rate_plot(rates),
            tally.accuracy_text(),
            tally.mistakes
        );
    }
    scrolling(r#"<th>Game<td><th>Side<th class="wide">Its win rate<th>Accuracy<th>Mistakes"#, &html)
}

fn win_rate_plot(rates: &[(f32, bool)]) -> String {
    let step = 232.0 / rates.len().saturating_sub(1).max(1) as f32;
    let mut points = String::new();
    let mut dots = String::new();
    for (at, &(rate, is_mistake)) in rates.iter().enumerate() {
        let (x, y) = (4.0 + at as f32 * step, 36.0 - 32.0 * rate);
        let _ = write!(points, "{x:.0},{y:.0} ");
        if is_mistake {
            let _ = write!(dots, r#"<circle cx="{x:.0}" cy="{y:.0}" r="3"/>"#);
        }
    }
    format!(
        r#"<svg class="plot" viewBox="0 0 240 40" role="img" aria-label="Win rate by move"><path d="M0 20H240"/><polyline points="{points}"/>{dots}</svg>"#
    )
}
