//! Writing lines, and the wording of those about a search.

use std::fmt::Display;
use std::io::{self, Write};

use super::stones::{pair, pairs};
use fivefold_engine::{Analysis, Variation};
use fivefold_rules::{Outcome, Point, Size, format_moves};

pub struct Output<W> {
    writer: W,
    /// Yixin-Board's pairs are row and column, and it numbers rows from the bottom.
    pub is_for_yixin_board: bool,
    pub size: Size,
}

impl<W: Write> Output<W> {
    pub fn new(writer: W) -> Self {
        Self { writer, is_for_yixin_board: false, size: Size::default() }
    }

    /// One write for each line, since some hosts do not join partial reads.
    pub fn send(&mut self, line: impl Display) -> io::Result<()> {
        self.writer.write_all(format!("{line}\n").as_bytes())?;
        self.writer.flush()
    }

    /// The point whose letter and number the user sees at `point`.
    pub fn shown(&self, point: Point) -> Point {
        if self.is_for_yixin_board {
            Point::new(point.y, self.size.width() as u8 - 1 - point.x)
        } else {
            point
        }
    }

    pub fn outcome(&self, outcome: &Outcome) -> Outcome {
        match outcome {
            Outcome::Row(color, row) => {
                Outcome::Row(*color, row.iter().map(|&point| self.shown(point)).collect())
            }
            Outcome::Foul(point, foul) => Outcome::Foul(self.shown(*point), *foul),
            Outcome::FullBoard | Outcome::BothPassed => outcome.clone(),
        }
    }

    fn line(&self, moves: &[Point]) -> String {
        format_moves(&moves.iter().map(|&point| self.shown(point)).collect::<Vec<_>>(), " ")
    }

    /// A message for each line if there are several, and then one for the best.
    pub fn report(&mut self, analysis: &Analysis) -> io::Result<()> {
        if analysis.lines.len() > 1 {
            for (line, rank) in analysis.lines.iter().zip(1..) {
                self.report_line(analysis, line, &format!(" multipv {rank}"))?;
            }
        }
        self.report_line(analysis, &analysis.lines[0], "")
    }

    fn report_line(&mut self, analysis: &Analysis, line: &Variation, rank: &str) -> io::Result<()> {
        let Analysis { depth, selective_depth, nodes, .. } = analysis;
        let ms = analysis.time.as_millis() as u64;
        let speed = nodes / ms.max(1);
        let score = line.score;
        let moves = self.line(&line.moves);
        self.send(format_args!(
            "MESSAGE depth {depth}-{selective_depth}{rank} ev {score} n {nodes} n/ms {speed} tm {ms} pv {moves}"
        ))
    }

    /// The marks that Yixin-Board draws during a search.
    pub fn marks(&mut self, analysis: &Analysis, newly_lost: &[Point]) -> io::Result<()> {
        for &point in newly_lost {
            self.send(format_args!("MESSAGE REALTIME LOSE {}", pair(point)))?;
        }
        self.send(format_args!("MESSAGE REALTIME BEST {}", pair(analysis.best)))?;
        self.send(format_args!("MESSAGE REALTIME VAL {}", analysis.score.to_raw()))?;
        self.send(format_args!("MESSAGE REALTIME PV {}", self.line(&analysis.line)))
    }

    /// The labels that newer versions of it put on each line's first move.
    pub fn labels(&mut self, analysis: &Analysis) -> io::Result<()> {
        for (index, Variation { score, moves }) in analysis.lines.iter().enumerate() {
            let fields = [
                ("PV", index.to_string()),
                ("NUMPV", analysis.lines.len().to_string()),
                ("DEPTH", analysis.depth.to_string()),
                ("EVAL", score.to_string()),
                ("WINRATE", format!("{:.3}", score.win_rate())),
                ("BESTLINE", pairs(moves)),
                ("PV", "DONE".to_owned()),
            ];
            fields.iter().try_for_each(|(key, value)| self.send(format_args!("INFO {key} {value}")))?;
        }
        Ok(())
    }
}
