//! The answers of `solve` in words.

use std::fmt::Write;

use super::Args;
use fivefold_engine::{Defences, MoveList, Optimality, ShortestWin, Solution, Verdict};
use fivefold_rules::{Color, Point, format_moves};

/// More undecided first moves than this are counted, since nearly every quiet move is one.
const MAX_NAMED: usize = 30;

impl Args {
    pub(super) fn verdict_text(&self, mover: Color, solution: &Solution) -> String {
        match solution.verdict {
            Verdict::Unknown => format!("unknown for {mover}: {}, and a win may exist\n", self.limit_text()),
            Verdict::NoWin if self.vcf => format!("none for {mover}: no series of fours wins\n"),
            Verdict::NoWin => {
                format!(
                    "undecided for {mover}: no series of threats wins, but a win with quiet moves may exist\n"
                )
            }
            verdict => format!("{verdict} for {mover}: {}\n", format_moves(&solution.line, " ")),
        }
    }

    fn limit_text(&self) -> &'static str {
        match (self.time.or(self.total_time), self.nodes) {
            _ if self.interrupt.has_come() => "the search was stopped",
            (_, None) => "the time ran out",
            (None, Some(_)) => "the nodes ran out",
            (Some(_), Some(_)) => "the time or the nodes ran out",
        }
    }

    fn kind(&self) -> &'static str {
        if self.vcf { "fours" } else { "threats" }
    }

    pub(super) fn length_text(&self, shortest: &ShortestWin) -> String {
        let length = shortest.moves.map(|moves| format!("it wins in {moves}; ")).unwrap_or_default();
        match shortest.optimality {
            Optimality::Proven if self.vcf => {
                format!("{length}it is proven that no win by fours is quicker\n")
            }
            Optimality::Proven => format!("{length}it is proven that no win is quicker\n"),
            Optimality::AmongThreats => {
                format!("{length}no series of threats is quicker, but a win with a quiet move may be\n")
            }
            Optimality::Unproven => format!("{length}{}, and a quicker win may exist\n", self.limit_text()),
        }
    }

    pub(super) fn wins_text(&self, mover: Color, wins: &MoveList) -> String {
        let head = match (&wins.moves[..], &wins.undecided[..]) {
            ([], []) if self.vcf => format!("no move starts a win by fours for {mover}"),
            ([], []) => format!("no move wins for {mover}"),
            ([], _) => format!("no winning move is proven for {mover}"),
            (moves, _) => format!("winning moves for {mover}: {}", format_moves(moves, " ")),
        };
        match wins.undecided.len() {
            ..=MAX_NAMED => format!("{head}\n{}", self.undecided_text(&wins.undecided)),
            count => {
                format!("{head}\nundecided when {}: {count} moves, which --json names\n", self.limit_text())
            }
        }
    }

    pub(super) fn defences_text(&self, mover: Color, defences: &Defences) -> String {
        let Defences { own, threat, list, .. } = defences;
        let opponent = !mover;
        let mut text = String::new();
        if own.verdict == Verdict::Win {
            let _ = writeln!(text, "{mover} wins, and needs no defence: {}", format_moves(&own.line, " "));
        }
        let _ = match threat.verdict {
            Verdict::Win => {
                writeln!(text, "{opponent} threatens to win: {}", format_moves(&threat.line, " "))
            }
            _ if own.verdict == Verdict::Loss => Ok(()),
            Verdict::Unknown => {
                return text + &format!("{}, and {opponent} may threaten a win\n", self.limit_text());
            }
            _ => {
                let kind = self.kind();
                return text
                    + &format!("no threat was found: even after a pass, {opponent} has no win by {kind}\n");
            }
        };
        let _ = match (&list.moves[..], &list.undecided[..]) {
            ([], []) => writeln!(text, "{mover} has no defence"),
            ([], _) => writeln!(text, "no defence is proven for {mover}"),
            (moves, _) => {
                let win = if self.vcf { "win by fours" } else { "win" };
                let them = if moves.len() == 1 { "it" } else { "them" };
                writeln!(
                    text,
                    "defences for {mover}: {}\nno {win} was found against {them}",
                    format_moves(moves, " ")
                )
            }
        };
        let other = if list.moves.is_empty() && list.undecided.is_empty() { "" } else { " other" };
        text + &self.undecided_text(&list.undecided)
            + &format!("every{other} move loses; --after MOVE in place of --defences shows how\n")
    }

    fn undecided_text(&self, moves: &[Point]) -> String {
        if moves.is_empty() {
            return String::new();
        }
        format!("undecided when {}: {}\n", self.limit_text(), format_moves(moves, " "))
    }
}
