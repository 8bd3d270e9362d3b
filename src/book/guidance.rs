//! What a database says about the move to play.

use super::entry::SURE;
use super::{Book, BookMove, Entry};
use crate::engine::{Analysis, AnalysisOptions, Limits, Score};
use crate::game::{Game, Point};

/// A move that falls further short of the position's own score is not the one that earned it.
const MARGIN: i32 = 30;
/// Stands for a win that a person has entered, which is no proof and has no length.
const LIKELY_WIN: Score = Score::Estimate(2000);

#[derive(Default)]
pub struct Guidance {
    /// The move to play, if one is known to be the best.
    choice: Option<(Point, Entry)>,
    /// Blocked and lost moves.
    pub(super) avoided: Vec<Point>,
    /// Whether one of those might be the best.
    pub has_blocked: bool,
}

impl Book {
    pub fn guidance(&self, game: &Game) -> Guidance {
        let own = self.entry(game).and_then(|entry| entry.worth());
        let is_blocked = |known: &BookMove| known.letter() == Some('x');
        let is_lost = |worth: Option<i32>| worth.is_some_and(|worth| worth <= -SURE);
        let moves = self.moves(game);
        // Where all moves lose, the known ones are the stubborn ones.
        let is_avoided = |known: &&BookMove| is_blocked(known) || (is_lost(known.worth()) && !is_lost(own));
        let is_best = |known: &BookMove| match known.worth() {
            _ if known.letter() == Some('!') => true,
            Some(worth) if !is_blocked(known) && worth > -SURE => {
                worth >= SURE || own.is_some_and(|own| worth >= own - MARGIN)
            }
            _ => false,
        };
        let best = self.distinct_moves(game).into_iter().next().filter(is_best);
        Guidance {
            choice: best.and_then(|known| Some((known.point, known.entry?))),
            avoided: moves.iter().filter(is_avoided).map(|known| known.point).collect(),
            has_blocked: moves.iter().any(is_blocked),
        }
    }
}

impl Guidance {
    pub fn options(&self, options: AnalysisOptions) -> AnalysisOptions {
        options.exclude(self.avoided.iter().copied())
    }

    /// In a game a known move is played at once, after a mere glance for a win.
    pub fn limits(&self, limits: &Limits) -> Limits {
        if self.choice.is_some() { limits.clone().depth(1).reuse_table() } else { limits.clone() }
    }

    /// Whether no search could change the choice, unless by a quicker win.
    pub fn is_settled(&self) -> bool {
        self.choice
            .as_ref()
            .is_some_and(|(_, entry)| entry.letter() == Some('!') || entry.mover_wins() == Some(true))
    }

    /// Forgets the choice if it is among `points`.
    #[must_use]
    pub fn without(mut self, points: &[Point]) -> Self {
        self.choice.take_if(|choice| points.contains(&choice.0));
        self
    }

    /// Puts the database's move first in `analysis`, unless the search knows better. True if it did.
    pub fn overrule(&self, analysis: &mut Analysis) -> bool {
        let Some((point, entry)) = &self.choice else { return false };
        let is_outdone = matches!(analysis.score, Score::Win(_))
            || analysis.refuted.contains(point)
            || (!self.is_settled() && analysis.depth > entry.depth.max(0) as u32 + 1);
        if is_outdone && entry.letter() != Some('!') {
            return false;
        }
        let unscored = if entry.mover_wins() == Some(true) { LIKELY_WIN } else { analysis.score };
        let count = analysis.lines.len();
        let mut line = analysis.lines[0].clone();
        line.score = entry.movers_score().unwrap_or(unscored);
        if line.moves[0] != *point {
            line.moves = vec![*point];
        }
        analysis.best = *point;
        analysis.score = line.score;
        analysis.line.clone_from(&line.moves);
        analysis.lines.retain(|other| other.moves[0] != *point);
        analysis.lines.insert(0, line);
        analysis.lines.truncate(count);
        true
    }
}
