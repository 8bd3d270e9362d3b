//! What a database says about the move to play.

use super::entry::SURE;
use super::{Book, BookMove, Entry};
use fivefold_engine::{Guidance, Guide, KnownMove, Score};
use fivefold_rules::{Game, Point};

/// A move that falls further short of the position's own score is not the one that earned it.
const MARGIN: i32 = 30;
/// Stands for a win that a person has entered, which is no proof and has no length.
const LIKELY_WIN: i32 = 2000;

impl Guide for Book {
    fn guidance(&self, game: &Game) -> Guidance {
        let own = self.entry(game).and_then(|entry| entry.worth());
        let is_blocked = |known: &BookMove| known.letter() == Some('x');
        let is_lost = |worth: Option<i32>| worth.is_some_and(|worth| worth <= -SURE);
        let moves = self.moves(game);
        // Where all moves lose, the known ones are the stubborn ones.
        let is_avoidable = |known: &&BookMove| is_lost(known.worth()) && !is_lost(own);
        let is_best = |known: &BookMove| match known.worth() {
            _ if known.letter() == Some('!') => true,
            Some(worth) if !is_blocked(known) && worth > -SURE => {
                worth >= SURE || own.is_some_and(|own| worth >= own - MARGIN)
            }
            _ => false,
        };
        let best = self.distinct_moves(game).into_iter().next().filter(is_best);
        let scored = |known: &BookMove| Some((known.point, score(known.entry.as_ref()?)?));
        Guidance {
            choice: best.and_then(|known| Some(known_move(known.point, &known.entry?))),
            scores: moves.iter().filter_map(scored).collect(),
            lost: moves.iter().filter(is_avoidable).map(|known| known.point).collect(),
            blocked: moves.iter().filter(|known| is_blocked(known)).map(|known| known.point).collect(),
            searches_anyway: false,
        }
    }
}

fn known_move(point: Point, entry: &Entry) -> KnownMove {
    let is_prescribed = entry.letter() == Some('!');
    let is_settled = is_prescribed || entry.mover_wins() == Some(true);
    let depth = (!is_settled).then(|| entry.depth.max(0) as u32 + 1);
    KnownMove { point, score: score(entry), depth, is_prescribed }
}

fn score(entry: &Entry) -> Option<Score> {
    let entered = entry.mover_wins().map(|wins| Score::Estimate(if wins { LIKELY_WIN } else { -LIKELY_WIN }));
    entry.movers_score().or(entered)
}
