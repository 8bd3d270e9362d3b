//! The steps of the four rules with offers.

use std::collections::HashSet;

use super::effort::{Effort, Rated, distinct};
use super::{Advice, left_to_swap, legal_points, opposite, swap_or_stay};
use fivefold_core::search::Score;
use fivefold_rules::opening::{Choice, Opening, OpeningName, OpeningRule, Step};
use fivefold_rules::{Game, Point};

/// Within this of zero, neither colour is worth a preference.
const LEVEL: i32 = 25;
/// Yamaguchi allows more, but the strongest opening is level long before.
const MOST_DECLARED: usize = 12;
/// The fourth moves that stand for all, when three stones are rated.
const FOURTH_MOVES: usize = 3;

impl Effort<'_> {
    pub(super) fn advise_on_renju(&mut self, opening: &Opening, step: Step) -> Option<Advice> {
        let game = opening.game();
        let has_second_swap = matches!(opening.rule(), OpeningRule::Soosorv8 | OpeningRule::Taraguchi10);
        match (step, game.moves().len()) {
            // Whatever is done this early, the later stones can level it.
            (_, 0 | 1) | (Step::Swap, 2) if opening.rule() == OpeningRule::Taraguchi10 => {
                Some(Advice::new(vec![self.rng().choice(opening.legal_choices())?], Score::Estimate(0)))
            }
            (Step::Place(_), 0..=2) | (Step::Declare, 3) => Advice::first_of(&self.first_three(opening)),
            (Step::Place(_), _) => Advice::first_of(&self.fourth_moves(opening)),
            (Step::Swap, 3) => {
                let mut as_white = opening.clone();
                as_white.choose(Choice::Stay).ok()?;
                let best = self.fourth_moves(&as_white).iter().map(|rated| rated.score.to_raw()).max()?;
                if has_second_swap && best >= -LEVEL {
                    let either = [Choice::Stay, Choice::Swap].map(|choice| (choice, Score::Estimate(0)));
                    return Advice::best_of(self.shuffled(either.to_vec()));
                }
                swap_or_stay(Score::from_raw(best))
            }
            (Step::Declare, _) => {
                let scores = self.fifth_scores(game, opening.most_offers(), self.all());
                Advice::best_of(
                    (1..).map(Choice::Declare).zip(scores.into_iter().map(left_to_swap)).collect(),
                )
            }
            (Step::Swap, _) => {
                swap_or_stay(*self.fifth_scores(game, opening.offer_count()?, self.all()).last()?)
            }
            (Step::SwapOrOfferTen, _) => self.swap_or_offer_ten(opening),
            (Step::Offer, _) => self.offers(opening),
            (Step::Keep, _) => {
                let offers = opening.offers();
                let rated = self.best_moves(game, offers, offers.len(), self.all());
                Advice::best_of(
                    rated.into_iter().map(|(point, score)| (point.into(), opposite(score))).collect(),
                )
            }
            (Step::SwapOrAddTwo, _) => None,
        }
    }

    /// What is left to lay of an opening, and in Yamaguchi its number.
    fn first_three(&mut self, opening: &Opening) -> Vec<Rated> {
        let rule = opening.rule();
        let most = opening.most_offers().min(MOST_DECLARED);
        let mut names = HashSet::new();
        let mut starts = self.shuffled(continuations(opening));
        starts.retain(|start| names.insert(OpeningName::of(start)));
        if rule == OpeningRule::Rif {
            // Two offers cannot level a strong opening, and a short step weighs only the first candidates.
            starts.sort_by_cached_key(|start| self.imbalance(start).unwrap_or(i32::MAX));
        }
        let laid = opening.game().moves().len();
        let candidates = starts.iter().map(|start| start.moves()[laid..].to_vec()).collect();
        let mut rated =
            self.narrow(opening, candidates, FOURTH_MOVES * (most + 1), |effort, after, nodes| {
                let table = effort.fifth_scores_by_fourth(after.game(), most, nodes);
                let against_best_fourth = |count: usize| {
                    table.iter().filter_map(|row| row.get(count - 1).copied()).min_by_key(|s| s.to_raw())
                };
                match rule {
                    OpeningRule::Rif => Some((left_to_swap(against_best_fourth(most)?), None)),
                    OpeningRule::Yamaguchi => {
                        let (score, count) = most_level((1..=most).map_while(against_best_fourth))?;
                        Some((score, Some(count)))
                    }
                    // The opponent may swap, and leave the levelling to us.
                    _ => Some((most_level(table.into_iter().flatten())?.0, None)),
                }
            });
        if rule == OpeningRule::Yamaguchi {
            // With no time for any search.
            rated.iter_mut().for_each(|each| each.declared = each.declared.or(Some(2)));
        }
        rated
    }

    /// How far from level the shortest search finds a position, if there is time for one.
    fn imbalance(&mut self, game: &Game) -> Option<i32> {
        if self.is_over() { None } else { Some(self.score(game, 0)?.to_raw().abs()) }
    }

    /// The strongest if the number of offers is settled. Otherwise a swap follows, so the most level.
    fn fourth_moves(&mut self, opening: &Opening) -> Vec<Rated> {
        let settled = opening.offer_count();
        let count = settled.unwrap_or(opening.most_offers());
        let declares = opening.rule() == OpeningRule::Soosorv8;
        let candidates = self.likely_moves(opening).into_iter().map(|point| vec![point]).collect();
        let mut rated = self.narrow(opening, candidates, count, |effort, after, nodes| {
            let scores = effort.fifth_scores(after.game(), count, nodes);
            if settled.is_some() {
                return Some((scores.last()?.a_move_earlier(), None));
            }
            let (score, count) = most_level(scores)?;
            Some((score, declares.then_some(count)))
        });
        if declares {
            // With no time for any search.
            rated.iter_mut().for_each(|each| each.declared = each.declared.or(Some(count / 2)));
        }
        rated
    }

    fn swap_or_offer_ten(&mut self, opening: &Opening) -> Option<Advice> {
        let count = opening.most_offers();
        let scores = self.fifth_scores(opening.game(), count, self.all());
        let tenth = *scores.last()?;
        // Whoever plays the fifth stone can at best level the game, and a weak one does that if ten are good.
        let levelled = if tenth.to_raw() > 0 { Score::Estimate(0) } else { most_level(scores)?.0 };
        Advice::best_of(vec![
            (Choice::Swap, opposite(levelled)),
            (Choice::Stay, levelled),
            (Choice::Declare(count), tenth),
        ])
    }

    fn offers(&mut self, opening: &Opening) -> Option<Advice> {
        let game = opening.game();
        let due = opening.offer_count()? - opening.offers().len();
        // Of two mirrored points, the one nearer the centre has more room.
        let centre = game.size().centre();
        let mut points = legal_points(opening);
        points.sort_by_key(|point| point.x.abs_diff(centre.x).max(point.y.abs_diff(centre.y)));
        let rated =
            self.best_moves(game, &self.unblocked(game, distinct(game, points), due), due, self.all());
        let options: Vec<_> = rated.iter().map(|&(point, score)| (Choice::Point(point), score)).collect();
        let choices = options.iter().map(|option| option.0).collect();
        Some(Advice { options, ..Advice::new(choices, rated.last()?.1) })
    }

    /// Black's scores for its best `count` fifth moves, best first.
    fn fifth_scores(&mut self, game: &Game, count: usize, nodes: u64) -> Vec<Score> {
        let mut points = self.likely_points(game);
        if points.len() < count {
            points = distinct(game, game.board().empty_points());
        }
        self.best_moves(game, &points, count, nodes).into_iter().map(|rated| rated.1).collect()
    }

    /// The same after each of White's best few fourth moves.
    fn fifth_scores_by_fourth(&mut self, game: &Game, count: usize, nodes: u64) -> Vec<Vec<Score>> {
        let share = nodes / (FOURTH_MOVES as u64 + 1);
        let points = self.likely_points(game);
        let mut table = Vec::new();
        for (fourth, _) in self.best_moves(game, &points, FOURTH_MOVES, share) {
            let mut after = game.clone();
            if after.play(fourth).is_ok() && !self.is_over() {
                table.push(self.fifth_scores(&after, count, share));
            }
        }
        table
    }
}

/// Every way to lay the stones that are due.
fn continuations(opening: &Opening) -> Vec<Game> {
    if opening.stones_due() == 0 {
        return vec![opening.game().clone()];
    }
    let after = |point: Point| {
        let mut after = opening.clone();
        after.choose(point.into()).map(|()| continuations(&after)).unwrap_or_default()
    };
    legal_points(opening).into_iter().flat_map(after).collect()
}

/// The best that a player can get of `scores` if the opponent then picks the colours, and its number from 1.
fn most_level(scores: impl IntoIterator<Item = Score>) -> Option<(Score, usize)> {
    scores.into_iter().map(left_to_swap).zip(1..).min_by_key(|(score, _)| -score.to_raw())
}
