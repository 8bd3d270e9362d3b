//! The best move of a position, for a review. The search only proposes: a move is taken at what a search after it
//! finds, and the solver has the same limits to refute it.

use crate::observer::SharedObserver;
use crate::{Analysis, AnalysisOptions, Engine, Limits, Observer, Verdict};
use fivefold_core::eval::VALUE_UNIT;
use fivefold_core::search::{Score, Variation};
use fivefold_rules::{Game, Move, Outcome, Point};

/// Two win rates this close tell the same story.
const NOISE: f32 = 0.05;
/// Two scores this close always do: at its steepest, the win rate rises by a quarter for each unit.
const NOISE_IN_SCORE: i32 = (4.0 * NOISE * VALUE_UNIT as f32) as i32;
/// A move that falls this far short of what was expected of it calls for another try.
const DISAPPOINTMENT: f32 = 0.15;
/// Once a move holds, no more than this many are tried.
const MAX_TRIES: usize = 3;
/// Each search for a further move has half the nodes of the last, this many times over.
const MAX_HALVINGS: usize = 5;
/// Enough for a search to rate every move.
const LEAST_NODES: u64 = 1000;

/// A score for the side to move, and the line behind it. That is empty after a pass, and once the game is over.
pub(super) type Rating = Variation;

/// Each of its searches gives `None` once the observer has stopped it, since one cut short would be wrong.
pub(super) struct Rater<'a> {
    engine: &'a mut Engine,
    /// Solving frees an engine's table, which the searches of a review pass on to each other.
    solver: Engine,
    limits: Limits,
    pub observer: SharedObserver<'a>,
}

impl<'a> Rater<'a> {
    pub fn new(engine: &'a mut Engine, limits: &Limits, observer: &'a mut dyn Observer) -> Self {
        engine.clear();
        let solver = Engine { storage: engine.storage.split(), ..engine.with_same_evaluation() };
        Self {
            engine,
            solver,
            limits: limits.clone().for_analysis().reuse_table(),
            observer: SharedObserver::new(observer),
        }
    }

    /// The position, by its best move. That is the move `played`, with its rating, unless another proves better.
    pub fn best(&mut self, game: &Game, played: Option<(Move, Rating)>) -> Option<Rating> {
        if game.outcome().is_some() {
            return Some(final_rating(game));
        }
        let first = self.search(game, &self.limits.clone(), &[])?;
        let (played, mut best) = played.unzip();
        let mut proposal = first.lines[0].clone();
        if !proposal.score.is_proven() && !best.as_ref().is_some_and(|best| best.score.is_win()) {
            proposal = self.solve(game, first.nodes)?.unwrap_or(proposal);
        }
        let played = played.and_then(Move::point);
        // Handing on the later estimate as it is would give a run of good moves all the same score.
        if let Some(rating) = &mut best
            && played == Some(proposal.moves[0])
            && let (Score::Estimate(later), Score::Estimate(own)) = (rating.score, proposal.score)
        {
            if shortfall(rating, &proposal).abs() < NOISE {
                return Some(proposal);
            }
            rating.score = Score::Estimate(own.clamp(later - NOISE_IN_SCORE, later + NOISE_IN_SCORE));
        }
        // A proven loss holds for the move played too, unless that was a pass.
        best.take_if(|rating| played.is_some() && proposal.score.is_loss() && !rating.score.is_proven());
        let mut tried: Vec<_> = played.into_iter().collect();
        for round in 1.. {
            let point = proposal.moves[0];
            if proposal.score.is_proven() {
                return Some(better(best, proposal));
            }
            let is_promising = best.as_ref().is_none_or(|best| best.score.to_raw() < proposal.score.to_raw());
            if is_promising && !tried.contains(&point) {
                best = Some(better(best, self.after(game, point, first.nodes)?));
            } else if round > 1 || !is_promising {
                break;
            }
            let is_enough = |best: &Rating| shortfall(best, &proposal) < DISAPPOINTMENT || round >= MAX_TRIES;
            if best.as_ref().is_some_and(|best| !best.score.is_loss() && is_enough(best)) {
                break;
            }
            tried.push(point);
            let nodes = (first.nodes >> (round - 1).min(MAX_HALVINGS)).max(LEAST_NODES);
            proposal =
                self.search(game, &self.limits.clone().at_most_nodes(nodes), &tried)?.lines.swap_remove(0);
            // The search leaves nothing out once nothing else is legal.
            if tried.contains(&proposal.moves[0]) {
                break;
            }
        }
        best
    }

    /// The move on `point`, by searches of the position after it.
    fn after(&mut self, game: &Game, point: Point, nodes: u64) -> Option<Rating> {
        let mut after = game.clone();
        after.play(point).ok()?;
        let reply = if after.outcome().is_some() {
            final_rating(&after)
        } else if let Some(proven) = self.solve(&after, nodes)? {
            proven
        } else {
            self.search(&after, &self.limits.clone(), &[])?.lines.swap_remove(0)
        };
        Some(a_move_earlier(point.into(), &reply))
    }

    fn search(&mut self, game: &Game, limits: &Limits, excluded: &[Point]) -> Option<Analysis> {
        let options = AnalysisOptions::new().exclude(excluded.iter().copied());
        let analysis = self.engine.analyze_with(game, limits, &options, &mut || self.observer.should_stop());
        analysis.ok().filter(|_| !self.observer.should_stop())
    }

    /// The forced win or loss, if the solver finds one. `nodes` is what the search beside it took.
    #[expect(clippy::option_option, reason = "the outer one tells a stop, as in every search here")]
    fn solve(&mut self, game: &Game, nodes: u64) -> Option<Option<Rating>> {
        let mut options = self.limits.for_solver(game, nodes.max(LEAST_NODES));
        options.needs_length = true;
        let solution = self.solver.solve_with(game, &options, &mut || self.observer.should_stop());
        let solution = solution.ok().filter(|_| !self.observer.should_stop())?;
        // No game outlasts its empty points.
        let plies = solution.plies.unwrap_or(game.board().empty_points().count() as u32 | 1);
        Some(match solution.verdict {
            Verdict::Win => Some(Rating { score: Score::Win(plies), moves: solution.line }),
            Verdict::Loss => Some(Rating { score: Score::Loss(plies), moves: solution.line }),
            Verdict::NoWin | Verdict::Unknown => None,
        })
    }
}

impl Drop for Rater<'_> {
    fn drop(&mut self) {
        self.engine.storage.rejoin();
    }
}

/// The rating of `turn`, from that of the position after it.
pub(super) fn a_move_earlier(turn: Move, reply: &Rating) -> Rating {
    let moves = turn.point().map_or(Vec::new(), |point| [&[point], &reply.moves[..]].concat());
    Rating { score: reply.score.a_move_earlier(), moves }
}

/// For the side that would move next in a finished game.
fn final_rating(game: &Game) -> Rating {
    let score = match game.outcome().and_then(Outcome::winner) {
        Some(winner) if winner == game.to_move() => Score::Win(0),
        Some(_) => Score::Loss(0),
        None => Score::Estimate(0),
    };
    Rating { score, moves: Vec::new() }
}

/// `known`, unless `new` beats it.
fn better(known: Option<Rating>, new: Rating) -> Rating {
    known.filter(|known| known.score.to_raw() >= new.score.to_raw()).unwrap_or(new)
}

fn shortfall(rating: &Rating, expected: &Rating) -> f32 {
    expected.score.win_rate() - rating.score.win_rate()
}
