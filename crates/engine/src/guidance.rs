//! What a database says about a position, and how that steers a search.

use crate::{Analysis, AnalysisOptions, Engine, Limits, Observer, Score};
use fivefold_rules::{Game, GameError, Point};

/// Something that knows positions, such as a database. `()` and `None` know none.
pub trait Guide {
    /// What is known of the moves in `game`.
    fn guidance(&self, game: &Game) -> Guidance;
}

impl Guide for () {
    fn guidance(&self, _: &Game) -> Guidance {
        Guidance::default()
    }
}

impl<G: Guide> Guide for Option<G> {
    fn guidance(&self, game: &Game) -> Guidance {
        self.as_ref().map(|guide| guide.guidance(game)).unwrap_or_default()
    }
}

/// What is known of the moves in one position.
#[derive(Clone, Debug, Default)]
pub struct Guidance {
    /// The move to play, if one is known to be the best.
    pub choice: Option<KnownMove>,
    /// For the mover.
    pub scores: Vec<(Point, Score)>,
    /// Moves that lose, in a position that may not be lost.
    pub lost: Vec<Point>,
    /// Moves that a person has ruled out. One of them might be the best.
    pub blocked: Vec<Point>,
    /// The search keeps its limits even if there is a choice. Otherwise it only glances for a win.
    pub searches_anyway: bool,
}

/// The choice of a [`Guidance`].
#[derive(Clone, Debug)]
pub struct KnownMove {
    /// The move.
    pub point: Point,
    /// For the mover.
    pub score: Option<Score>,
    /// A deeper search overrules it. `None` if it is known to win, or is prescribed.
    pub depth: Option<u32>,
    /// A person wants it played, whatever a search finds.
    pub is_prescribed: bool,
}

/// The result of [`Engine::analyze_guided`].
pub struct GuidedAnalysis {
    /// What the search found.
    pub searched: Analysis,
    /// The same with the known move first, unless the search knows better.
    pub overruled: Option<Analysis>,
}

impl GuidedAnalysis {
    /// The one to play by.
    pub fn chosen(self) -> Analysis {
        self.overruled.unwrap_or(self.searched)
    }
}

impl Guidance {
    /// Whether no search could change the choice, unless by a quicker win.
    pub fn is_settled(&self) -> bool {
        self.choice.as_ref().is_some_and(|choice| choice.depth.is_none())
    }

    /// The moves not to play.
    pub fn avoided(&self) -> impl Iterator<Item = Point> {
        self.lost.iter().chain(&self.blocked).copied()
    }
}

impl KnownMove {
    fn overrule(&self, searched: &Analysis) -> Option<Analysis> {
        let is_outdone = searched.score.is_win()
            || searched.refuted.contains(&self.point)
            || self.depth.is_some_and(|depth| searched.depth > depth);
        if is_outdone && !self.is_prescribed {
            return None;
        }
        let mut line = searched.lines[0].clone();
        line.score = self.score.unwrap_or(searched.score);
        if line.moves[0] != self.point {
            line.moves = vec![self.point];
        }
        let others = searched.lines.iter().filter(|other| other.moves[0] != self.point);
        let lines = [&line].into_iter().chain(others).take(searched.lines.len()).cloned().collect();
        Some(Analysis { best: self.point, score: line.score, line: line.moves, lines, ..searched.clone() })
    }
}

impl Engine {
    /// Like [`Engine::analyze_with`], but follows `guidance`. An excluded move is not chosen, even if it is known.
    pub fn analyze_guided(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: &AnalysisOptions,
        guidance: &Guidance,
        observer: &mut dyn Observer,
    ) -> Result<GuidedAnalysis, GameError> {
        let choice = guidance.choice.as_ref().filter(|choice| !options.excludes(choice.point));
        let is_glance = choice.is_some() && !guidance.searches_anyway;
        let limits = if is_glance { &limits.clone().depth(1).reuse_table() } else { limits };
        let searched =
            self.analyze_with(game, limits, &options.clone().exclude(guidance.avoided()), observer)?;
        Ok(GuidedAnalysis { overruled: choice.and_then(|choice| choice.overrule(&searched)), searched })
    }
}
