//! Makes the lines of an analysis whole. The search ends a line where its result is certain, or where it was stopped.

use std::cmp::Reverse;

use super::Analysis;
use super::limits::LONGEST;
use crate::solver::played_out;
use fivefold_core::clock::Instant;
use fivefold_core::search::{Score, TranspositionTable, Variation};
use fivefold_core::solve::{Attacks, Budget, Outcome, Shortest};
use fivefold_core::threat::{Cell, Position, RuleKind, Threat, for_rule};
use fivefold_rules::{Game, Point};

/// For the end of one proven line.
const ENDING_NODES: u64 = 500;

impl Analysis {
    /// Plays each proven line on towards the five.
    pub(super) fn with_endings(mut self, game: &Game) -> Self {
        for line in &mut self.lines {
            if let Score::Win(plies) | Score::Loss(plies) = line.score {
                for_rule!(game.rule(), add_ending(game, line, plies as usize));
            }
        }
        self.led_by_first_line()
    }

    /// Mends what a stop in the middle of a depth leaves: scores from different depths, and lines of one move.
    pub(super) fn settled(
        mut self,
        game: &Game,
        last_depth: Option<Self>,
        table: Option<&TranspositionTable>,
    ) -> Self {
        match last_depth {
            Some(last) if self.lines.len() > 1 => self.lines = self.proofs_with(last.lines),
            Some(last) if last.line.starts_with(&self.line) => self.lines[0].moves = last.line,
            Some(last) if self.lines.len() > 1 => {
                // The new win stands. The lines after it may hold bounds from the unfinished depth.
                let count = self.lines.len();
                self.lines.truncate(1);
                self.lines.extend(last.lines.into_iter().filter(|line| line.moves[0] != self.best));
                self.lines.truncate(count);
            }
            _ if self.lines.len() > 1 => self.lines.sort_by_key(|line| Reverse(line.score.to_raw())),
            _ => {}
        }
        // A hit in the table cuts a line short too.
        let least_moves = (self.depth as usize / 2).max(2);
        for line in self.lines.iter_mut().filter(|line| line.moves.len() < least_moves) {
            let lacks_ending = matches!(line.score, Score::Estimate(_)) || line.moves.len() == 1;
            if let Some(table) = table.filter(|_| lacks_ending) {
                for_rule!(game.rule(), follow_table(game, &mut line.moves, table, self.depth as usize));
            }
        }
        self.led_by_first_line()
    }

    /// The lines of the last whole depth, with what has been proven since. A refuted one makes way for a new one.
    fn proofs_with(&self, earlier: Vec<Variation>) -> Vec<Variation> {
        let is_proven = |line: &Variation| !matches!(line.score, Score::Estimate(_));
        let mut lines: Vec<_> = self.lines.iter().filter(|line| is_proven(line)).cloned().collect();
        let is_new = |lines: &[Variation], line: &Variation| {
            let is_outdated = !is_proven(line) && self.refuted.contains(&line.moves[0]);
            !is_outdated && lines.iter().all(|other| other.moves[0] != line.moves[0])
        };
        for line in earlier {
            if is_new(&lines, &line) {
                lines.push(line);
            }
        }
        for line in &self.lines {
            // A loss at the top would call the whole position lost.
            let is_all_lost = lines.iter().all(|line| line.score.is_loss());
            if (is_all_lost || lines.len() < self.lines.len()) && is_new(&lines, line) {
                lines.push(line.clone());
            }
        }
        if lines.is_empty() {
            return self.lines.clone();
        }
        lines.sort_by_key(|line| Reverse(line.score.to_raw()));
        lines.truncate(self.lines.len());
        lines
    }

    fn led_by_first_line(self) -> Self {
        let Variation { score, moves } = self.lines[0].clone();
        Self { best: moves[0], score, line: moves, ..self }
    }
}

/// `None` if the moves end the game.
fn after(game: &Game, moves: &[Point]) -> Option<Game> {
    let mut game = game.clone();
    moves.iter().try_for_each(|&point| game.play(point)).ok()?;
    game.outcome().is_none().then_some(game)
}

fn add_ending<R: RuleKind>(start: &Game, line: &mut Variation, plies: usize) -> Option<()> {
    let winner = if line.score.is_win() { start.to_move() } else { !start.to_move() };
    let game = after(start, &line.moves)?;
    if game.to_move() != winner {
        line.moves.push(last_stand(&mut Position::<R>::new(&game))?.point());
    }
    let game = after(start, &line.moves)?;
    let moves_left = plies.saturating_sub(line.moves.len()).div_ceil(2) as u32;
    let budget = &mut Budget::new(ENDING_NODES, Instant::now() + LONGEST);
    let position = &mut Position::<R>::new(&game);
    let mut search = Shortest::new(1 << 16, budget);
    let ending = [Attacks::Fours, Attacks::Threats].into_iter().find_map(|attacks| {
        let Outcome::Win((proof, _)) = search.solve(position, attacks, moves_left) else { return None };
        Some(played_out(&game, proof.longest_line()))
    })?;
    line.moves.extend(ending);
    Some(())
}

/// A block of the threat that wins all the same.
fn last_stand<R: RuleKind>(position: &mut Position<R>) -> Option<Cell> {
    let us = position.side();
    position.cells_with(!us, Threat::Five).first().or_else(|| {
        let mut blocks = position.cells_with(!us, Threat::WinningFour).cells();
        blocks.find(|&cell| !position.is_foul(cell, us))
    })
}

fn follow_table<R: RuleKind>(
    start: &Game,
    moves: &mut Vec<Point>,
    table: &TranspositionTable,
    length: usize,
) {
    while let Some(game) = after(start, moves).filter(|_| moves.len() < length) {
        let position = &mut Position::<R>::new(&game);
        let stored =
            table.probe(position.key(), 0).map(|entry| entry.best).filter(|&cell| cell != Cell::NONE);
        let block = position.cells_with(!game.to_move(), Threat::Five).first();
        let Some(next) = block.or(stored).map(Cell::point).filter(|&point| game.is_legal(point)) else {
            break;
        };
        moves.push(next);
    }
}
