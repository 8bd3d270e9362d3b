//! The table of a run: a row for each candidate network. It alone says how far the run has come.
//!
//! The file is tab-separated text: a line with the format's version, one that names the columns, and the rows.

use anyhow::{Context, Result, bail, ensure};

use super::lineage::{LINEAGES, Lineage};
use crate::plot::{self, Panel, Series};

const VERSION: &str = "# fivefold progress 1";
const COLUMNS: &str = "network\tgeneration\tmoves\tgate_elo\tverdict\telo\tlow\thigh";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row {
    pub lineage: &'static Lineage,
    pub generation: u32,
    /// Of this network's self-play, in all generations so far.
    pub moves: u64,
    /// Against the best network before it.
    pub gate_elo: i32,
    pub is_accepted: bool,
    /// Against the starting network: the estimate, then the ends of its 95% interval.
    pub elo: [i32; 3],
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Progress(pub Vec<Row>);

impl Row {
    pub fn verdict(&self) -> &'static str {
        if self.is_accepted { "accepted" } else { "rejected" }
    }

    fn parse(line: &str) -> Result<Self> {
        let fields: Vec<_> = line.split_whitespace().collect();
        let [name, generation, moves, gate_elo, verdict, elo, low, high] = fields[..] else {
            bail!("{} columns, not 8", fields.len());
        };
        ensure!(["accepted", "rejected"].contains(&verdict), "the verdict is neither accepted nor rejected");
        Ok(Self {
            lineage: LINEAGES.iter().find(|lineage| lineage.name == name).context("unknown network")?,
            generation: generation.parse::<u16>().context("the generation")?.into(),
            moves: moves.parse().context("the moves")?,
            gate_elo: gate_elo.parse().context("the gate's Elo")?,
            is_accepted: verdict == "accepted",
            elo: [
                elo.parse().context("the Elo")?,
                low.parse().context("the Elo")?,
                high.parse().context("the Elo")?,
            ],
        })
    }
}

impl Progress {
    pub fn parse(text: &str) -> Result<Self> {
        let mut lines = (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
        ensure!(lines.next().is_some_and(|(_, line)| line == VERSION), "does not begin with `{VERSION}`");
        let rows =
            lines.skip(1).map(|(number, line)| Row::parse(line).with_context(|| format!("line {number}")));
        Ok(Self(rows.collect::<Result<_>>()?))
    }

    pub fn to_text(&self) -> String {
        let line = |row: &Row| {
            let Row {
                lineage: Lineage { name, .. }, generation, moves, gate_elo, elo: [elo, low, high], ..
            } = row;
            format!("{name}\t{generation}\t{moves}\t{gate_elo}\t{}\t{elo}\t{low}\t{high}\n", row.verdict())
        };
        format!("{VERSION}\n{COLUMNS}\n{}", self.0.iter().map(line).collect::<String>())
    }

    pub fn rows(&self, lineage: &Lineage) -> impl DoubleEndedIterator<Item = &Row> {
        self.0.iter().filter(move |row| row.lineage == lineage)
    }

    /// The number of generations that `lineage` has finished.
    pub fn generations(&self, lineage: &Lineage) -> u32 {
        self.rows(lineage).next_back().map_or(0, |row| row.generation)
    }

    /// The generation of the best network, or 0 for the starting one.
    pub fn best(&self, lineage: &Lineage) -> u32 {
        self.rows(lineage).rfind(|row| row.is_accepted).map_or(0, |row| row.generation)
    }

    pub fn svg(&self) -> String {
        let series = |lineage: &Lineage| {
            let points = self.rows(lineage).map(|row| [row.moves as f32 / 1e6, row.elo[0] as f32]);
            Series { name: lineage.name, points: [[0.0, 0.0]].into_iter().chain(points).collect() }
        };
        let series = LINEAGES.iter().map(series).collect();
        plot::svg(&[Panel { title: "Elo gained", x_unit: "million moves", decimals: [1, 0], series }])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = include_str!("../../../../tests/fixtures/v1-progress.tsv");

    #[test]
    fn version_1_opens_whole_and_a_rejected_network_is_not_the_best() {
        let progress = Progress::parse(VERSION_1).unwrap();
        assert_eq!(progress.to_text(), VERSION_1);
        let state =
            LINEAGES.each_ref().map(|lineage| (progress.generations(lineage), progress.best(lineage)));
        assert_eq!(state, [(2, 1), (0, 0), (1, 0), (1, 1)]);
        assert_eq!(Progress::parse(&VERSION_1.replace('\n', "\r\n\r\n")).unwrap(), progress);
    }

    #[test]
    fn a_damaged_table_is_refused_by_line() {
        let error =
            |from, to| format!("{:#}", Progress::parse(&VERSION_1.replacen(from, to, 1)).unwrap_err());
        assert!(error("progress 1", "progress 2").starts_with("does not begin with"));
        assert_eq!(error("renju", "go"), "line 4: unknown network");
        assert_eq!(error("\taccepted", ""), "line 3: 7 columns, not 8");
    }
}
