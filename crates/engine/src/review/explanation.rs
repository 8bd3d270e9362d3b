//! What was wrong with a move, in a player's words.

use crate::{Engine, ReviewedMove, SolveOptions};
use fivefold_core::eval::heat::point_weights;
use fivefold_core::search::Score;
use fivefold_rules::{Game, Move, Outcome, Point};

/// For one search of fours. It counts nodes, so that a review repeats.
const FOURS_NODES: u64 = 100_000;
/// Likewise for a search of threats.
const THREATS_NODES: u64 = 40_000;

impl ReviewedMove {
    /// Fills in the explanation. Where fours win, the lines become those that it speaks of.
    pub(super) fn explain(&mut self, before: &Game) {
        let mut after = before.clone();
        let _ = after.play_move(self.played);
        self.shorten_wins(before, &after);
        if self.best == self.played {
            (self.score, self.remark) = (self.best_score, None);
            self.refutation = self.best_line[1..].to_vec();
            return;
        }
        let missed = self.missed_win(before);
        let allowed = self.allowed_loss(&after);
        let clauses: Vec<_> = missed.into_iter().chain(allowed).collect();
        self.explanation = Some(if clauses.is_empty() { self.cost(&after) } else { clauses.join(", and ") });
    }

    /// The first proof of a win is seldom the shortest. That may even start with the move played.
    fn shorten_wins(&mut self, before: &Game, after: &Game) {
        if let Score::Win(plies) = self.best_score
            && let Some((line, moves)) = quicker_win(before, plies)
        {
            self.best = line[0].into();
            self.best_score = Score::Win(2 * moves - 1);
            self.best_line = line;
        }
        if let Score::Loss(plies) = self.score
            && let Some((line, moves)) = quicker_win(after, plies - 1)
        {
            self.score = Score::Loss(2 * moves);
            self.refutation = line;
        }
    }

    fn missed_win(&mut self, before: &Game) -> Option<String> {
        let Score::Win(plies) = self.best_score else { return None };
        let by_fours = win_by_fours(before)
            .filter(|(line, moves)| Move::Place(line[0]) != self.played && 2 * moves - 1 <= plies);
        let Some((line, moves)) = by_fours else {
            return Some(format!("misses {}", forced_win(before, &self.best_line, plies)));
        };
        self.best = line[0].into();
        self.best_score = Score::Win(2 * moves - 1);
        self.best_line = line;
        Some(format!("misses {}", fours(before, &self.best_line, moves)))
    }

    fn allowed_loss(&mut self, after: &Game) -> Option<String> {
        if let Some(Outcome::Foul(_, foul)) = after.outcome() {
            return Some(format!("is forbidden: {foul}"));
        }
        if let Some((line, moves)) = win_by_fours(after) {
            self.refutation = line;
            if matches!(self.score, Score::Estimate(_)) {
                self.score = Score::Loss(2 * moves);
            }
            return Some(format!("allows {}", fours(after, &self.refutation, moves)));
        }
        let Score::Loss(plies) = self.score else { return None };
        Some(format!("allows {}", forced_win(after, &self.refutation, plies - 1)))
    }

    /// For a move that proves nothing either way.
    fn cost(&self, after: &Game) -> String {
        let points = 100.0 * (self.best_score.win_rate() - self.score.win_rate());
        let threat = self.refutation.first().and_then(|&reply| {
            let name = point_weights(after).iter().find(|weighed| weighed.point == reply)?.makes.name()?;
            let article = if name.starts_with("open") { "an" } else { "a" };
            Some(format!(", and allows {article} {name} at {reply}"))
        });
        format!("gives away {points:.0} points of win rate{}", threat.unwrap_or_default())
    }
}

fn win_by_fours(game: &Game) -> Option<(Vec<Point>, u32)> {
    shortest_win(game, &SolveOptions::new().fours_only().nodes(FOURS_NODES))
}

fn quicker_win(game: &Game, plies: u32) -> Option<(Vec<Point>, u32)> {
    // A search sees the quickest of the wins in up to five plies.
    let win = (plies > 5).then(|| shortest_win(game, &SolveOptions::new().nodes(THREATS_NODES)))?;
    win.filter(|(_, moves)| 2 * moves - 1 < plies)
}

/// The line, and the winner's moves in it.
fn shortest_win(game: &Game, options: &SolveOptions) -> Option<(Vec<Point>, u32)> {
    // An engine of its own, since solving frees the table that the review relies on.
    let win = Engine::new().shortest_win(game, options).ok()?;
    Some((win.solution.line, win.moves?))
}

fn fours(game: &Game, line: &[Point], moves: u32) -> String {
    match line {
        [five] => format!("five at {five}"),
        _ => format!("a win by fours in {moves}{}", forbidden_block(game, line)),
    }
}

fn forced_win(game: &Game, line: &[Point], plies: u32) -> String {
    let is_counted = (plies as usize) < game.board().empty_points().count();
    let length = if is_counted { format!(" in {}", plies.div_ceil(2)) } else { String::new() };
    format!("a forced win{length}{}", forbidden_block(game, line))
}

/// A clause for a line that ends in a foul.
fn forbidden_block(start: &Game, line: &[Point]) -> String {
    let mut game = start.clone();
    let _ = line.iter().try_for_each(|&point| game.play(point));
    match game.outcome() {
        Some(Outcome::Foul(point, _)) => format!(": {point} is forbidden, so the four cannot be blocked"),
        _ => String::new(),
    }
}
