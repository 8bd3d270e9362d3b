//! A pass, as the last defence. Hosts allow none, but the referee does, so a study's proofs must beat it.

use super::PLY;
use super::pruning::{Node, NodeKind};
use super::score::{INFINITY, seen_from};
use super::searcher::Searcher;
use crate::threat::RuleKind;
use fivefold_rules::Rule;

/// A stone harms its owner only near a foul or an overline. With more empty points, some are far from any.
const MAX_EMPTY_POINTS: usize = 60;

/// Whether a pass might hold where every stone loses.
pub fn may_be_zugzwang(rule: Rule, empty_points: usize) -> bool {
    rule != Rule::Freestyle && empty_points <= MAX_EMPTY_POINTS
}

impl<R: RuleKind> Searcher<'_, R> {
    /// The score of passing, at a node where every move loses and nothing threatens. Less than any if that is no try.
    // Inlined, its evaluator would add 20 kB to the stack for every ply.
    #[inline(never)]
    pub(super) fn try_pass(&mut self, node: &Node) -> i32 {
        if !self.allows_passes || !may_be_zugzwang(self.rule, self.position.empty_count()) {
            return -INFINITY;
        }
        // The ply stays the same, so what this node keeps there must be put back.
        let ply = self.ply();
        let state = std::mem::take(&mut self.plies[ply]);
        self.position.pass();
        let fresh = self.shared.eval_config.evaluator(&self.position, self.rule, self.size);
        let evaluator = std::mem::replace(&mut self.evaluator, fresh);
        let score = -self.search(-INFINITY, INFINITY, node.depth - PLY, NodeKind::Pv);
        self.evaluator = evaluator;
        self.position.pass();
        self.plies[ply] = state;
        seen_from(score, -1)
    }
}
