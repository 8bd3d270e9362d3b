//! What the network makes of a position, with no search.

use std::cmp::Reverse;

use crate::Engine;
use fivefold_core::eval::{self, PRIOR_UNIT, RatedMove};
use fivefold_core::search::Score;
use fivefold_core::threat::{Cell, Position, RuleKind, Threat, for_rule};
use fivefold_rules::{Game, GameError, Point};

/// The result of [`Engine::predict`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prediction {
    /// For the side to move.
    pub score: Score,
    /// The moves that a search would try, the likeliest first, with probabilities that add up to 1.
    /// It is empty only if no point is legal.
    pub policy: Vec<(Point, f32)>,
}

impl Engine {
    /// The network's raw value and policy, whatever the level.
    ///
    /// The network never learns a position that the threats decide, so there they answer: a plain win has all of
    /// the policy and a proven score, and a four leaves only its blocks, with the value after the better one.
    ///
    /// ```
    /// use fivefold::{Engine, Game, Rule, Size, parse_moves};
    ///
    /// let game = Game::from_moves(Rule::Renju, Size::default(), &parse_moves("h8 i9 j7")?)?;
    /// let prediction = Engine::new().predict(&game)?;
    /// let (likeliest, probability) = prediction.policy[0];
    /// assert!(game.is_legal(likeliest) && probability < 1.0);
    /// # Ok::<(), fivefold::GameError>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn predict(&self, game: &Game) -> Result<Prediction, GameError> {
        game.ensure_ongoing()?;
        let (score, moves) = for_rule!(game.rule(), rate(self, game));
        Ok(Prediction { score, policy: softmax(moves) })
    }
}

fn rate<R: RuleKind>(engine: &Engine, game: &Game) -> (Score, Vec<RatedMove>) {
    let position = &mut Position::<R>::new(game);
    if let Some(win) = position.static_win() {
        return (Score::Win(win.plies as u32), unrated([win.cell]));
    }
    let mut evaluator = engine.eval_config.evaluator(position, game.rule(), game.size());
    let Some((cells, threatened)) = eval::candidates(position) else {
        let blocks: Vec<_> = position.legal_blocks().into_iter().flatten().collect();
        let scores = blocks.iter().map(|block| score_after::<R>(engine, game, block.point()));
        let score = scores.max_by_key(|score| score.to_raw()).unwrap_or(Score::Loss(2));
        let fives = position.cells_with(!game.to_move(), Threat::Five).cells();
        let last_stands = fives.filter(|cell| game.is_legal(cell.point()));
        let mut moves = or_any(if blocks.is_empty() { unrated(last_stands) } else { unrated(blocks) }, game);
        evaluator.rate_blocks(position, &mut moves);
        return (score, moves);
    };
    let mut value = evaluator.value(position);
    let mut moves = or_any(unrated(cells), game);
    if !moves.is_empty() {
        evaluator.rate_moves(position, threatened, &mut moves);
        evaluator.mix_priors(position, threatened, &mut moves);
        value = evaluator.refined_eval(position).map_or(value, |refined| refined.value);
    }
    (Score::Estimate(value), moves)
}

fn score_after<R: RuleKind>(engine: &Engine, game: &Game, block: Point) -> Score {
    let mut game = game.clone();
    game.play(block).expect("a block is on an empty point");
    // The blocker had no five to make, so only a full board ends the game here.
    if game.outcome().is_some() { Score::Estimate(0) } else { rate::<R>(engine, &game).0.a_move_earlier() }
}

fn unrated(cells: impl IntoIterator<Item = Cell>) -> Vec<RatedMove> {
    cells.into_iter().map(|cell| RatedMove::new(cell, 0)).collect()
}

/// A search has no moves to weigh on an empty board, or where every one loses.
fn or_any(moves: Vec<RatedMove>, game: &Game) -> Vec<RatedMove> {
    let centre = game.size().centre();
    if !moves.is_empty() {
        moves
    } else if game.stones().next().is_none() && game.is_legal(centre) {
        unrated([centre.into()])
    } else {
        unrated(game.legal_points().into_iter().map(Cell::from))
    }
}

fn softmax(mut moves: Vec<RatedMove>) -> Vec<(Point, f32)> {
    moves.sort_unstable_by_key(|&rated| Reverse(rated));
    let odds = |rated: &RatedMove| ((rated.prior() - moves[0].prior()) as f32 / PRIOR_UNIT as f32).exp();
    let total: f32 = moves.iter().map(odds).sum();
    moves.iter().map(|rated| (rated.cell().point(), odds(rated) / total)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use fivefold_rules::testing::{composed, lively_game, played};
    use fivefold_rules::{Color, Rule, Size};

    fn moves(prediction: &Prediction) -> String {
        let mut points: Vec<_> = prediction.policy.iter().map(|entry| entry.0).collect();
        points.sort_unstable();
        fivefold_rules::format_moves(&points, " ")
    }

    #[test]
    fn the_policy_is_legal_whole_and_the_one_that_a_search_uses() {
        let rng = &mut fastrand::Rng::with_seed(1);
        let engine = Engine::new();
        let mut compared = 0;
        for rule in Rule::ALL.repeat(60) {
            let size = Size::new(rng.usize(5..=22), rng.usize(5..=22)).unwrap();
            let game = lively_game(rule, size, rng.usize(..40), rng);
            let Prediction { policy, .. } = engine.predict(&game).unwrap();
            assert!(policy.iter().all(|&(point, _)| game.is_legal(point)), "{game:?}");
            assert!(policy.is_sorted_by(|a, b| a.1 >= b.1));
            let total: f32 = policy.iter().map(|entry| entry.1).sum();
            assert!((total - 1.0).abs() < 1e-4 || game.legal_points().is_empty(), "{game:?}");

            let priors = eval::priors(&game, &engine.eval_config);
            let odds = |rated: &RatedMove| (f64::from(rated.prior()) / f64::from(PRIOR_UNIT)).exp();
            let sum: f64 = priors.iter().map(odds).sum();
            for rated in &priors {
                let entry = policy.iter().find(|entry| entry.0 == rated.cell().point()).unwrap();
                assert!((f64::from(entry.1) - odds(rated) / sum).abs() < 1e-5);
                compared += 1;
            }
        }
        assert!(compared > 1000);
    }

    #[test]
    fn threats_answer_where_the_network_has_not_learned() {
        let predict = |game: &Game| Engine::new().predict(game).unwrap();
        let five = predict(&played(Rule::Freestyle, "a1 h8 a2 i9 a3 j9 a4 o1"));
        assert_eq!((five.score, moves(&five)), (Score::Win(1), "a5".into()));

        let four = predict(&played(Rule::Freestyle, "a1 h8 a2 i9 a3 j9 a4"));
        let blocked = predict(&played(Rule::Freestyle, "a1 h8 a2 i9 a3 j9 a4 a5"));
        assert_eq!((four.score, moves(&four)), (blocked.score.a_move_earlier(), "a5".into()));
        assert_eq!(moves(&predict(&composed(Rule::Caro, "c4d4e4f4", "b4", Color::White))), "g4 h4");

        let lost = predict(&composed(Rule::Freestyle, "c4d4e4f4", "", Color::White));
        assert_eq!((lost.score, moves(&lost)), (Score::Loss(2), "b4 g4".into()));
        assert_eq!(moves(&predict(&played(Rule::Renju, ""))), "h8");
        assert!(Engine::new().predict(&played(Rule::Freestyle, "a1b1a2b2a3b3a4b4a5")).is_err());
    }
}
