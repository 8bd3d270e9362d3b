//! Tables as text, as CSV and as a page. Their JSON is the tables themselves.

use anyhow::Result;
use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::Table;
use super::table::{Outcomes, Standing};
use fivefold_report::{page, plain};
use fivefold_rules::Size;

/// A row for each engine.
pub fn ratings(table: &Table) -> String {
    let heading = ["", "Engine", "Elo", "95%", "Games", "Score", "Forfeits", "Memory"].map(str::to_owned);
    let row = |(engine, rank): (&Standing, usize)| {
        let excess = if engine.kept_memory_limit == Some(false) { ", over its limit" } else { "" };
        vec![
            rank.to_string(),
            plain::line(&engine.name),
            format!("{:+.0}", engine.elo),
            format!("±{:.0}", engine.elo_high - engine.elo),
            engine.total.games.to_string(),
            format!("{:.1}%", 100.0 * engine.total.score),
            text_of(engine.forfeits),
            text_of(engine.peak_memory.map(|bytes| format!("{} MB{excess}", bytes.div_ceil(1 << 20)))),
        ]
    };
    let rows: Vec<_> = table.engines.iter().zip(1..).map(row).collect();
    let is_used = |column: usize| rows.iter().any(|row| !row[column].is_empty());
    let used =
        |row: &Vec<String>| (0..row.len()).filter(|&at| is_used(at)).map(|at| row[at].clone()).collect();
    let lines: Vec<_> = [&heading.to_vec()].into_iter().chain(&rows).map(used).collect();
    format!("{}\n{}", plain::line(&table.rules.to_string()), aligned(&lines))
}

/// Each row's wins, draws and losses against each column.
pub fn crosstable(table: &Table) -> String {
    let ranks = (1..=table.engines.len()).map(|rank| rank.to_string());
    let heading = [String::new(), "Won-drawn-lost".to_owned()].into_iter().chain(ranks).collect();
    let cell = |score: &Option<Outcomes>| match score {
        Some(Outcomes { wins, draws, losses, .. }) => format!("{wins}-{draws}-{losses}"),
        None => ".".to_owned(),
    };
    let row = |(engine, rank): (&Standing, usize)| {
        [rank.to_string(), plain::line(&engine.name)]
            .into_iter()
            .chain(engine.against.iter().map(cell))
            .collect()
    };
    aligned(&[heading].into_iter().chain(table.engines.iter().zip(1..).map(row)).collect::<Vec<_>>())
}

/// The second column to the left, and the others to the right.
fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let cell = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - text.width());
        if column == 1 { format!("{text}{padding}") } else { format!("{padding}{text}") }
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<Vec<_>>().join("  ") + "\n").collect()
}

fn text_of(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// A row for each engine. The last columns hold its points against each rank.
pub fn csv(tables: &[Table]) -> Result<Vec<u8>> {
    const COLUMNS: &str = "rules rank name elo elo_low elo_high games wins draws losses score forfeits peak_memory kept_memory_limit";
    let ranks = tables.iter().map(|table| table.engines.len()).max().unwrap_or(0);
    let mut writer = csv::Writer::from_writer(Vec::new());
    let against = (1..=ranks).map(|rank| format!("against_{rank}"));
    writer.write_record(COLUMNS.split(' ').map(str::to_owned).chain(against))?;
    for table in tables {
        for (engine, rank) in table.engines.iter().zip(1..) {
            let Standing {
                name,
                elo,
                elo_low,
                elo_high,
                total,
                forfeits,
                peak_memory,
                kept_memory_limit,
                against,
            } = engine;
            let points = |at: usize| {
                against.get(at)?.as_ref().map(|score| score.wins as f64 + score.draws as f64 / 2.0)
            };
            writer.serialize((
                (inert(&table.rules.to_string()), rank, inert(name)),
                (elo, elo_low, elo_high),
                (total.games, total.wins, total.draws, total.losses, total.score),
                (forfeits, peak_memory, kept_memory_limit),
                (0..ranks).map(points).collect::<Vec<_>>(),
            ))?;
        }
    }
    Ok(writer.into_inner()?)
}

/// Text that no spreadsheet takes for a formula.
fn inert(text: &str) -> String {
    let quote = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{quote}{}", plain::line(text))
}

pub fn html(tables: &[Table]) -> String {
    let data = |table: &Table| {
        let size: Size = table.rules.size.parse().unwrap_or_default();
        json!({
            "title": table.rules.to_string(),
            "size": {"width": size.width(), "height": size.height()},
            "engines": table.engines,
            "games": table.games,
        })
    };
    let style = include_str!("../../../../web/css/standings.css");
    let script = include_str!("../../../../web/js/standings-page.js");
    page::render(
        include_str!("../../../../web/standings.html"),
        style,
        script,
        &tables.iter().map(data).collect(),
    )
}
