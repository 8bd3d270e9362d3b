//! The opponent in a puzzle: it judges each move of the solver, and defends for as long as it can.

use super::finder::{DefenceLimit, five_point};
use super::{Puzzle, Task};
use fivefold_engine::{AnalysisOptions, Engine, Limits, SolveOptions, Verdict};
use fivefold_records::proof::{Next, Proof};
use fivefold_rules::{Game, GameError, Outcome, Point};

/// The search offers this many replies beside those of the proof.
const SEARCHED_REPLIES: usize = 4;
/// To choose a reply, each search has one part in this many of the nodes.
const REPLY_SHARE: u64 = 10;
/// A move that the first searches do not settle gets this many times the nodes.
const SECOND_TRY: u64 = 4;

/// What becomes of a move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// It ends the puzzle.
    Solved,
    /// It still wins, and this is the most stubborn defence.
    Defends(Point),
    /// It fails.
    Fails {
        /// Why, in words that follow the move, such as `loses: White wins in 3`.
        why: String,
        /// What shows it, starting with the reply.
        line: Vec<Point>,
    },
    /// The nodes did not tell whether it wins.
    Undecided,
}

/// A puzzle, some way into its solution.
pub struct Attempt<'a> {
    /// Which one.
    pub puzzle: &'a Puzzle,
    /// The moves of both sides so far. The solver is to move.
    pub moves: &'a [Point],
    /// For each search.
    pub nodes: u64,
    /// Asked about every millisecond. The answer then means nothing.
    pub should_stop: &'a dyn Fn() -> bool,
}

impl Attempt<'_> {
    /// Judges the solver's move on `point`. Any move that still wins is right.
    ///
    /// # Errors
    /// If the rules refuse it, or one of the moves before it.
    pub fn play(&self, engine: &mut Engine, point: Point) -> Result<Reply, GameError> {
        let mut after = self.position()?;
        let solver = after.to_move();
        after.play(point)?;
        let fails = |why| Ok(Reply::Fails { why, line: Vec::new() });
        match after.outcome() {
            Some(outcome) if outcome.winner() == Some(solver) => return Ok(Reply::Solved),
            Some(Outcome::Foul(_, foul)) => return fails(format!("is forbidden: {foul}")),
            Some(_) => return fails("only draws".to_owned()),
            None => {}
        }
        let answer = self.puzzle.answer.as_ref();
        let is_listed = self.moves.is_empty() && answer.is_some_and(|answer| answer.moves.contains(&point));
        if let Some(Task::Defence(proof)) = answer.map(|answer| &answer.task) {
            return Ok(if is_listed {
                Reply::Solved
            } else {
                self.loss(engine, &after, proof.against(point))
            });
        }
        let on_proof = self
            .proof()
            .and_then(|proof| proof.after(&self.puzzle.position, &[self.moves, &[point]].concat()));
        if !is_listed && on_proof.is_none() {
            let mut flaw = self.flaw(engine, &after, self.nodes)?;
            if flaw == Some(Reply::Undecided) {
                flaw = self.flaw(engine, &after, self.nodes.saturating_mul(SECOND_TRY))?;
            }
            if let Some(flaw) = flaw {
                return Ok(flaw);
            }
        }
        let listed = if let Some(Next::Defence(listed)) = on_proof { listed } else { Vec::new() };
        Ok(self.most_stubborn(engine, &after, listed).map_or(Reply::Solved, Reply::Defends))
    }

    /// A right move, if one is known or found.
    ///
    /// # Errors
    /// If the rules refuse one of the moves so far, or they end the game.
    pub fn hint(&self, engine: &mut Engine) -> Result<Option<Point>, GameError> {
        let position = self.position()?;
        if let Some(answer) = self.puzzle.answer.as_ref().filter(|_| self.moves.is_empty()) {
            return Ok(Some(answer.task.first_move()));
        }
        if let Some(Next::Attack(point)) =
            self.proof().and_then(|proof| proof.after(&self.puzzle.position, self.moves))
        {
            return Ok(Some(point));
        }
        let options = SolveOptions::new().nodes(self.nodes.saturating_mul(SECOND_TRY));
        let solution = engine.shortest_win_with(&position, &options, &mut { self.should_stop })?.solution;
        Ok(solution.line.first().copied().filter(|_| solution.verdict == Verdict::Win))
    }

    fn position(&self) -> Result<Game, GameError> {
        let mut game = self.puzzle.position.clone();
        self.moves.iter().try_for_each(|&point| game.play(point))?;
        Ok(game)
    }

    fn proof(&self) -> Option<&Proof> {
        match &self.puzzle.answer.as_ref()?.task {
            Task::Win(proof) => Some(proof),
            Task::Defence(_) => None,
        }
    }

    /// The side to move wins by `proof`, unless a search finds a shorter way.
    fn loss(&self, engine: &mut Engine, after: &Game, proof: &Proof) -> Reply {
        let options = SolveOptions::new().nodes(self.nodes / REPLY_SHARE);
        let found = engine.shortest_win_with(after, &options, &mut { self.should_stop }).ok();
        let found = found.and_then(|win| Some((win.moves?, win.solution.line)));
        let (moves, line) = found.unwrap_or_else(|| (proof.most_moves(after), proof.longest_line()));
        Reply::Fails { why: format!("loses: {} wins in {moves}", after.to_move()), line }
    }

    /// `None` if the move that led to `after` is proven to win.
    fn flaw(&self, engine: &mut Engine, after: &Game, nodes: u64) -> Result<Option<Reply>, GameError> {
        let defender = after.to_move();
        let mut limit = DefenceLimit {
            enough: 1,
            most_open: usize::MAX,
            is_reached: false,
            should_stop: self.should_stop,
        };
        let found = engine.defences_with(after, &SolveOptions::new().nodes(nodes), &mut limit)?;
        let fails = |why, line| Some(Reply::Fails { why, line });
        Ok(match (found.own.verdict, found.threat.verdict) {
            (Verdict::Loss, _) => None,
            (Verdict::Win, _) => match &found.own.proof {
                Some(proof) => Some(self.loss(engine, after, proof)),
                None => fails(format!("loses: {defender} has a forced win"), found.own.line),
            },
            (_, Verdict::Win) => match found.list.moves.first() {
                Some(&defence) => fails(
                    format!("lets {defender} defend at {defence}; no win is found after it"),
                    vec![defence],
                ),
                None => (!found.list.undecided.is_empty()).then_some(Reply::Undecided),
            },
            (_, Verdict::Unknown) => Some(Reply::Undecided),
            _ => {
                let reply = self.searched_replies(engine, after).into_iter().take(1).collect();
                fails(format!("threatens nothing, so {defender} has a free move"), reply)
            }
        })
    }

    /// The candidate after which the quickest win is longest. `None` if no move is legal.
    fn most_stubborn(&self, engine: &mut Engine, after: &Game, listed: Vec<Point>) -> Option<Point> {
        let block = five_point(after, !after.to_move()).filter(|&point| after.is_legal(point));
        let mut candidates: Vec<_> = block.into_iter().chain(listed).collect();
        for point in self.searched_replies(engine, after) {
            candidates.extend((!candidates.contains(&point)).then_some(point));
        }
        let options = SolveOptions::new().nodes(self.nodes / REPLY_SHARE);
        let lengths = candidates.into_iter().filter_map(|point| {
            let mut next = after.clone();
            next.play(point).ok()?;
            let win = engine.shortest_win_with(&next, &options, &mut { self.should_stop }).ok()?;
            Some((point, win.moves.unwrap_or(u32::MAX)))
        });
        lengths.min_by_key(|&(_, length)| std::cmp::Reverse(length)).map(|(point, _)| point)
    }

    fn searched_replies(&self, engine: &mut Engine, after: &Game) -> Vec<Point> {
        let limits = Limits::new().nodes(self.nodes / REPLY_SHARE);
        let options = AnalysisOptions::new().lines(SEARCHED_REPLIES);
        let lines =
            engine.analyze_with(after, &limits, &options, &mut { self.should_stop }).map(|found| found.lines);
        let replies = lines.unwrap_or_default().into_iter().filter_map(|line| line.moves.first().copied());
        replies.filter(|&point| after.is_legal(point)).collect()
    }
}
