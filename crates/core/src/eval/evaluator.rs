//! The one face that evaluation shows to the search.

use std::sync::Arc;

use super::nnue::{Network, NetworkEvaluator, features};
use super::patterns::PatternEvaluator;
use super::weights::Weights;
use super::{RatedMove, StaticEval};
use crate::simd::Simd;
use crate::threat::{Position, RuleKind};
use fivefold_rules::{Rule, Size};

/// Where an engine's weights come from.
#[derive(Clone, Default)]
pub enum Source {
    /// The embedded network of the game's rule.
    #[default]
    Embedded,
    /// That network's pattern weights alone.
    EmbeddedPatterns,
    Network(Arc<Network>),
    Patterns(Arc<Weights>),
}

#[derive(Clone, Default)]
pub struct EvalConfig {
    pub source: Source,
    pub simd: Simd,
}

impl EvalConfig {
    /// An evaluator that follows `position`, which must not be undone past this point.
    pub fn evaluator<R: RuleKind>(&self, position: &Position<R>, rule: Rule, size: Size) -> Evaluator {
        let with_patterns = |network: Arc<Network>| (network.patterns.clone(), Some(network));
        let (weights, network) = match &self.source {
            Source::Embedded => with_patterns(Network::embedded(rule)),
            Source::EmbeddedPatterns => (Network::embedded(rule).patterns.clone(), None),
            Source::Network(network) => with_patterns(network.clone()),
            Source::Patterns(weights) => (weights.clone(), None),
        };
        Evaluator {
            patterns: PatternEvaluator::new(weights, position),
            network: network.map(|network| NetworkEvaluator::new(network, self.simd, position, size)),
        }
    }
}

pub struct Evaluator {
    patterns: PatternEvaluator,
    network: Option<NetworkEvaluator>,
}

impl Evaluator {
    /// Must follow every undo.
    #[inline]
    pub fn rewind(&mut self, ply: usize) {
        self.patterns.rewind(ply);
        if let Some(network) = &mut self.network {
            network.rewind(ply);
        }
    }

    /// The worth of the position to the side to move.
    pub fn value<R: RuleKind>(&mut self, position: &Position<R>) -> i32 {
        self.static_eval(position).value
    }

    #[inline]
    pub fn static_eval<R: RuleKind>(&mut self, position: &Position<R>) -> StaticEval {
        let rough = self.patterns.value(position);
        let Some(network) = &mut self.network else { return StaticEval::typical(rough) };
        network.value(position, &features::context(position, rough))
    }

    /// Priors for the blocks of a four, from the pattern weights alone: the network never learns such positions.
    pub fn rate_blocks<R: RuleKind>(&self, position: &Position<R>, blocks: &mut [RatedMove]) {
        self.patterns.rate_moves(position, true, blocks);
    }

    /// Gives each move its prior.
    pub fn rate_moves<R: RuleKind>(
        &mut self,
        position: &Position<R>,
        threatened: bool,
        moves: &mut [RatedMove],
    ) {
        let Some(network) = &mut self.network else {
            return self.patterns.rate_moves(position, threatened, moves);
        };
        if !network.has_valued(position) {
            network.value(position, &features::context(position, self.patterns.value(position)));
        }
        network.rate_moves(position, &self.patterns, threatened, moves);
    }

    /// Improves the likeliest priors by a look at those moves' neighbours. Must follow [`Self::rate_moves`].
    pub fn mix_priors<R: RuleKind>(
        &mut self,
        position: &Position<R>,
        threatened: bool,
        moves: &mut [RatedMove],
    ) {
        if let Some(network) = &mut self.network {
            network.mix_priors(position, threatened, moves);
        }
    }

    pub fn refines(&self) -> bool {
        self.network.as_ref().is_some_and(NetworkEvaluator::refines)
    }

    /// A better value than [`Self::static_eval`], if these weights have one.
    /// Must follow [`Self::mix_priors`] of the position's [`candidates`](super::candidates).
    pub fn refined_eval<R: RuleKind>(&self, position: &Position<R>) -> Option<StaticEval> {
        self.network.as_ref()?.refined_value(position)
    }
}
