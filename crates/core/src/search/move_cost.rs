//! How much depth a move costs. Lines that are narrow or sharp cost less, so they are searched further.

use super::picker::Candidate;
use super::pruning::{Node, NodeKind};
use super::score::is_proven;
use super::{Depth, PLY, Params};
use crate::eval::{PRIOR_UNIT, StaticEval};
use crate::threat::{Defences, Threat};

/// Every line must end.
const LEAST_COST: Depth = 2;
/// Defences, and fours, in a usual threatened position. More than twice as many count as that.
const TYPICAL_DEFENCES: usize = 4;
/// Greater gaps, greater surpluses in downsides, and greater depths cost no more.
const WIDEST_GAP: i32 = 4 * PRIOR_UNIT;
const LARGEST_SURPLUS: i32 = 4;
const DEEPEST: Depth = 20 * PLY;

impl Node {
    /// What every move from here costs, given the `guess` of the node's score.
    pub fn common_cost(
        &self,
        params: &Params,
        eval: StaticEval,
        guess: i32,
        defences: Option<&Defences>,
    ) -> Depth {
        let by_spread = params.cost_spread * self.spread / PRIOR_UNIT;
        let by_sharpness = params.cost_downside * eval.downside.steps_above_typical()
            + params.cost_upside * eval.upside.steps_above_typical();
        let by_defences = defences.map_or(0, |defences| {
            let count = defences.cells.cells().take(2 * TYPICAL_DEFENCES).count();
            params.cost_defences * (count as i32 - TYPICAL_DEFENCES as i32)
        });
        let by_depth = params.cost_depth * (self.depth.min(DEEPEST) - 4 * PLY) / (8 * PLY);
        let by_surplus = self.surplus_cost(params, eval, guess);
        (PLY + by_spread + (by_sharpness + by_defences) / 4 + by_depth + by_surplus).max(PLY / 4)
    }

    /// A node well above beta, though not enough to be cut, needs less of a check.
    fn surplus_cost(&self, params: &Params, eval: StaticEval, guess: i32) -> Depth {
        if self.kind == NodeKind::Pv || is_proven(self.beta) {
            return 0;
        }
        let downside = eval.downside.distance();
        params.cost_surplus * (guess - self.beta).clamp(0, LARGEST_SURPLUS * downside) / downside
    }

    /// The full depth after the `count`th move, which makes `threat`.
    pub fn depth_after(
        &self,
        params: &Params,
        (candidate, count): (Candidate, i32),
        threat: Threat,
        extension: Depth,
    ) -> Depth {
        let is_defence = self.threatened && threat < Threat::Four && self.depth > PLY;
        let extension = extension.max(params.threat_extension * i32::from(is_defence));
        let by_order = match (count, self.kind) {
            (1, NodeKind::Pv) => params.cost_pv,
            (1, _) => 0,
            _ => params.cost_gap * candidate.gap.min(WIDEST_GAP) / PRIOR_UNIT,
        };
        self.depth - (self.cost + by_order - extension).max(LEAST_COST)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::eval::Uncertainty;
    use crate::search::Tuning;
    use crate::threat::Cell;
    use fivefold_rules::Rule;
    use fivefold_rules::testing::seeded;

    #[test]
    fn narrow_and_sharp_nodes_cost_less_and_comfortable_ones_more() {
        let tuning = Tuning::default();
        let cost = |spread, downside, guess| {
            let node = Node { spread, ..Node::new(-1, 0, 4 * PLY, NodeKind::Cut) };
            let eval = StaticEval { downside, ..StaticEval::typical(guess) };
            node.common_cost(tuning.for_rule(Rule::Freestyle), eval, guess, None)
        };
        let typical = Uncertainty::default();
        assert_eq!(cost(0, typical, 0), PLY);
        assert!(cost(-PRIOR_UNIT / 2, typical, 0) < PLY);
        assert!(cost(0, Uncertainty::from_log_ratio(150), 0) < PLY);
        assert!(cost(0, typical, 200) > PLY);
    }

    proptest! {
        #![proptest_config(seeded(300))]

        #[test]
        fn every_move_costs_some_depth_however_the_search_is_tuned(
            values in prop::collection::vec(-500..500, Params::TUNABLES.len()),
            (cost, gap, count, extension) in (0..3 * PLY, 0..800, 1..4, 0..2 * PLY),
        ) {
            let mut tuning = Tuning::default();
            for (tunable, value) in Params::TUNABLES.iter().zip(values) {
                tuning.set(tunable.name, value);
            }
            let node = Node { cost, threatened: true, ..Node::new(-9, 9, 5 * PLY, NodeKind::Pv) };
            let candidate = Candidate { cell: Cell::NONE, gap };
            let params = tuning.for_rule(Rule::Freestyle);
            prop_assert!(node.depth_after(params, (candidate, count), Threat::None, extension) < node.depth);
        }
    }
}
