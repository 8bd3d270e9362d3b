//! Looking back over a game: what each move was worth, and where it was lost.

use std::fmt;

use super::{Analysis, AnalysisOptions, Engine, Limits, Observer};
use crate::game::{Color, Game, Move, Outcome, Point};
use crate::search::Score;

/// A move that gives away this much of the win rate is a mistake.
const MISTAKE: f32 = 0.15;

/// What [`Engine::review`] found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Review {
    /// One for each turn of [`Game::history`], in order. A review that was stopped lacks the earliest.
    pub moves: Vec<ReviewedMove>,
}

/// One move of a game, beside the best that the engine sees there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its place in the game, from 1.
    pub number: usize,
    /// Who moved.
    pub color: Color,
    /// What they played.
    pub played: Move,
    /// For the mover, with that move.
    pub score: Score,
    /// The move played, unless another was better.
    pub best: Move,
    /// For the mover, with the best move.
    pub best_score: Score,
    /// What was wrong with the move, if much was.
    pub remark: Option<Remark>,
    /// The expected line after `best`, starting with it. Empty if that is a pass.
    pub best_line: Vec<Point>,
    /// The expected line after the move played, starting with the reply.
    pub refutation: Vec<Point>,
    /// What the move does wrong, such as `allows a win by fours in 7`. Every move with a remark has one.
    pub explanation: Option<String>,
}

/// What was wrong with a move. As text it is `mistake`, `missed win` or `losing move`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Remark {
    /// It gave away 15 points of win rate or more.
    Mistake,
    /// A forced win was there, and none is seen after this move.
    MissedWin,
    /// After it the game stayed lost by force.
    LosingMove,
}

impl fmt::Display for Remark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Mistake => "mistake",
            Self::MissedWin => "missed win",
            Self::LosingMove => "losing move",
        })
    }
}

impl Engine {
    /// Rates every move of `game` at full strength, with `limits` for each.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Limits, Remark, Rule, Size, parse_moves};
    ///
    /// // Black's last move ignores White's open three, and its own.
    /// let game = Game::from_moves(Rule::Freestyle, Size::default(), &parse_moves("h8 c3 i8 c4 j8 c5 o15")?)?;
    /// let review = Engine::new().review(&game, &Limits::new().nodes(5000));
    /// assert_eq!(review.moves[6].remark, Some(Remark::LosingMove));
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    pub fn review(&mut self, game: &Game, limits: &Limits) -> Review {
        self.review_with(game, limits, &mut || false)
    }

    /// Like [`Engine::review`], but `observer` sees each move as it is rated, the last first, and may stop it.
    pub fn review_with(&mut self, game: &Game, limits: &Limits, observer: &mut dyn Observer) -> Review {
        self.at_full_strength(|engine| engine.review_backwards(game.clone(), limits, observer))
    }

    /// Searches from the last move back, so that each search knows what followed.
    fn review_backwards(&mut self, mut game: Game, limits: &Limits, observer: &mut dyn Observer) -> Review {
        let limits = limits.clone().reuse_table();
        let mut moves = Vec::new();
        let mut is_stopped = false;
        self.clear();
        let mut next: Option<Hindsight> = None;
        loop {
            let mut should_stop = || {
                is_stopped = is_stopped || observer.should_stop();
                is_stopped
            };
            let searched = self.search_before(&game, &limits, next.as_ref(), &mut should_stop);
            // A search that was cut short would rate its move wrongly.
            if should_stop() {
                break;
            }
            let (score, line) = match (searched, next) {
                (Some(analysis), Some(hindsight)) => {
                    let reviewed = compare(&game, hindsight, analysis);
                    let best = (reviewed.best_score, reviewed.best_line.clone());
                    observer.on_move_reviewed(&reviewed);
                    moves.push(reviewed);
                    best
                }
                (Some(analysis), None) => (analysis.score, analysis.line),
                (None, _) => (final_score(&game), Vec::new()),
            };
            let Some(played) = game.undo_move() else { break };
            next = Some(Hindsight { played, score: score.a_move_earlier(), refutation: line });
        }
        mark_losing_move(&mut moves);
        moves.reverse();
        Review { moves }
    }

    /// `None` if the game is over.
    fn search_before(
        &mut self,
        game: &Game,
        limits: &Limits,
        next: Option<&Hindsight>,
        observer: &mut dyn Observer,
    ) -> Option<Analysis> {
        let analysis = self.analyze_with(game, limits, &AnalysisOptions::new(), observer).ok()?;
        let is_refuted = |next: &Hindsight| next.played == analysis.best.into() && is_loss(next.score);
        if is_loss(analysis.score) || !next.is_some_and(is_refuted) {
            return Some(analysis);
        }
        // That the favourite loses does not prove the position lost.
        self.analyze_with(game, limits, &AnalysisOptions::new().exclude([analysis.best]), observer).ok()
    }
}

/// A move that was played, and what the search after it found.
struct Hindsight {
    played: Move,
    /// For the mover.
    score: Score,
    refutation: Vec<Point>,
}

fn is_loss(score: Score) -> bool {
    matches!(score, Score::Loss(_))
}

/// For the side that would move next in a finished game.
fn final_score(game: &Game) -> Score {
    match game.outcome().and_then(Outcome::winner) {
        Some(winner) if winner == game.to_move() => Score::Win(0),
        Some(_) => Score::Loss(0),
        None => Score::Estimate(0),
    }
}

/// Sets the move played against a search from before it.
fn compare(before: &Game, hindsight: Hindsight, analysis: Analysis) -> ReviewedMove {
    let Hindsight { played, score, refutation } = hindsight;
    let mut reviewed = ReviewedMove {
        number: before.history().len() + 1,
        color: before.to_move(),
        played,
        score,
        best: analysis.best.into(),
        best_score: analysis.score,
        remark: None,
        best_line: analysis.line,
        refutation,
        explanation: None,
    };
    if reviewed.best == played && matches!(score, Score::Estimate(_)) {
        // Handing on the later estimate would give a run of good moves all the same score.
        reviewed.score = analysis.score;
        if matches!(analysis.score, Score::Win(_)) {
            reviewed.refutation = reviewed.best_line[1..].to_vec();
        }
    } else if reviewed.best == played || score.to_raw() >= analysis.score.to_raw() {
        reviewed.best = played;
        reviewed.best_score = score;
        reviewed.best_line =
            played.point().map_or(Vec::new(), |point| [&[point], &reviewed.refutation[..]].concat());
    } else {
        reviewed.remark = match (analysis.score, score) {
            (Score::Win(_), Score::Win(_)) => None,
            (Score::Win(_), _) => Some(Remark::MissedWin),
            _ => (analysis.score.win_rate() - score.win_rate() >= MISTAKE).then_some(Remark::Mistake),
        };
        // Any move into a forced loss may turn out to be the losing move.
        if reviewed.remark.is_some() || (is_loss(score) && !is_loss(analysis.score)) {
            reviewed.explain(before);
        }
    }
    reviewed
}

/// `moves` run from the last to the first.
fn mark_losing_move(moves: &mut [ReviewedMove]) {
    let Some(loser) = moves.iter().take(2).find(|last| is_loss(last.score)).map(|last| last.color) else {
        return;
    };
    let losers_moves = moves.iter_mut().filter(|reviewed| reviewed.color == loser);
    let mut lost_moves = losers_moves.take_while(|reviewed| is_loss(reviewed.score));
    if let Some(avoidable) = lost_moves.find(|reviewed| !is_loss(reviewed.best_score)) {
        avoidable.remark = Some(Remark::LosingMove);
    }
}
