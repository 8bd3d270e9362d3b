//! The quickest win: any win first, then ever longer ones from the shortest up, then quiet moves too.

use super::{Solution, SolveOptions, Task, Verdict, played_out, solve};
use crate::{Engine, Observer};
use fivefold_core::clock::Instant;
use fivefold_core::solve::{Attacks, Outcome, Shortest};
use fivefold_core::threat::{Position, RuleKind, for_rule};
use fivefold_rules::{Game, GameError};

/// How sure it is that no win is quicker.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Optimality {
    /// The time or the nodes ran out: a quicker win may exist.
    Unproven,
    /// No series of threats is quicker, but a win with a quiet move may be.
    AmongThreats,
    /// No win is quicker; with [`SolveOptions::fours_only`], no win by fours.
    Proven,
}

/// The result of [`Engine::shortest_win`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShortestWin {
    /// The quickest win found, or why there is none.
    pub solution: Solution,
    /// The winner's moves against the longest defence, the five included. `None` without a proof to count them in.
    pub moves: Option<u32>,
    /// Whether a quicker win may exist.
    pub optimality: Optimality,
}

impl Engine {
    /// Like [`Engine::solve`], but looks for the win in the fewest moves.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Optimality, Rule, Size, SolveOptions, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Standard, Size::default(), &parse_moves("f8 a1 g8 a15 h6 o1 h7 o15")?)?;
    /// let shortest = Engine::new().shortest_win(&game, &SolveOptions::new().nodes(1_000_000))?;
    /// assert_eq!((shortest.moves, shortest.optimality), (Some(3), Optimality::Proven));
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn shortest_win(&mut self, game: &Game, options: &SolveOptions) -> Result<ShortestWin, GameError> {
        self.shortest_win_with(game, options, &mut || false)
    }

    /// Like [`Engine::shortest_win`], but `observer` may stop it.
    pub fn shortest_win_with(
        &mut self,
        game: &Game,
        options: &SolveOptions,
        observer: &mut dyn Observer,
    ) -> Result<ShortestWin, GameError> {
        game.ensure_ongoing()?;
        Ok(Task::run(options, observer, |task| for_rule!(game.rule(), shortest_win(self, game, task))))
    }
}

fn shortest_win<R: RuleKind>(engine: &mut Engine, game: &Game, task: &Task) -> ShortestWin {
    let started = Instant::now();
    let budget = &mut task.budget(1);
    let solution = solve::<R>(engine, game, task, budget);
    let moves = solution.proof.as_ref().map(|proof| proof.most_moves(game));
    let mut best = ShortestWin { solution, moves, optimality: Optimality::Unproven };
    if best.solution.verdict != Verdict::Win {
        return best;
    }
    let stages: &[_] = if task.options.fours_only {
        &[(Attacks::Fours, Optimality::Proven)]
    } else {
        &[(Attacks::Threats, Optimality::AmongThreats), (Attacks::All, Optimality::Proven)]
    };
    let mut position = Position::<R>::new(game);
    let mut search = Shortest::new(engine.storage.release_for_solver().1, budget);
    // The first stage finds the same length again, to get a line in which neither side wastes a move.
    let mut limit = best.moves.unwrap_or(position.empty_count().div_ceil(2) as u32);
    for &(attacks, optimality) in stages {
        match search.solve(&mut position, attacks, limit) {
            Outcome::Win((proof, moves)) => {
                best.solution.line = played_out(game, proof.longest_line());
                best.solution.proof = Some(proof);
                best.moves = Some(moves);
                limit = moves - 1;
            }
            Outcome::None => {}
            Outcome::Unknown => break,
        }
        if best.moves.is_some() {
            best.optimality = optimality;
        }
    }
    best.solution.time = started.elapsed();
    best.solution.nodes = budget.nodes();
    best
}
