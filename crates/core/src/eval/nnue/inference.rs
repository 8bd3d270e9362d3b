//! The network's value and priors for the line being searched, compiled for each instruction set.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::accumulator::Accumulator;
use super::features::{Line, TILE_LIMIT};
use super::head::{Activations, Vector};
use super::mixing::MixedMove;
use super::{CONTEXT, Network, SHORTLIST_GAP};
use crate::eval::patterns::PatternEvaluator;
use crate::eval::{RatedMove, StaticEval};
use crate::simd::{Kernel, Simd, Task};
use crate::threat::{Position, RuleKind, set_bits};
use fivefold_rules::Size;

pub struct NetworkEvaluator {
    network: Arc<Network>,
    simd: Simd,
    accumulator: Accumulator,
    /// By ply from the first: the activations, and the key of the position that they belong to.
    activations: Vec<(Activations, Option<u64>)>,
    first_ply: usize,
    policy_weights: Box<[Vector; TILE_LIMIT]>,
    /// Those of the last mixing.
    mixed_moves: Vec<MixedMove>,
}

impl NetworkEvaluator {
    /// Starts to follow `position`. It must not be undone past this point.
    pub fn new<R: RuleKind>(network: Arc<Network>, simd: Simd, position: &Position<R>, size: Size) -> Self {
        Self {
            accumulator: simd.run(Start(&network, position, size)),
            network,
            simd,
            activations: Vec::with_capacity(position.empty_count() + 1),
            first_ply: position.ply(),
            policy_weights: bytemuck::zeroed_box(),
            mixed_moves: Vec::with_capacity(position.empty_count()),
        }
    }

    /// Must follow every undo.
    #[inline]
    pub fn rewind(&mut self, ply: usize) {
        self.accumulator.rewind(ply);
    }

    pub fn value<R: RuleKind>(&mut self, position: &Position<R>, context: &[i16; CONTEXT]) -> StaticEval {
        let depth = position.ply() - self.first_ply;
        if self.activations.len() <= depth {
            self.activations.resize(depth + 1, (Activations::zeroed(), None));
        }
        self.simd.run(Value(self, position, context))
    }

    /// Whether the work of [`Self::value`] for this position is still at hand.
    #[inline]
    pub fn has_valued<R: RuleKind>(&self, position: &Position<R>) -> bool {
        let kept = self.activations.get(position.ply() - self.first_ply);
        kept.is_some_and(|(_, key)| *key == Some(position.key()))
    }

    /// Gives each move its prior, in a position that [`Self::has_valued`].
    pub fn rate_moves<R: RuleKind>(
        &mut self,
        position: &Position<R>,
        patterns: &PatternEvaluator,
        threatened: bool,
        moves: &mut [RatedMove],
    ) {
        self.simd.run(Priors(self, position, patterns, threatened, moves));
    }

    /// Corrects the likeliest of the priors that [`Self::rate_moves`] has just given.
    pub fn mix_priors<R: RuleKind>(
        &mut self,
        position: &Position<R>,
        threatened: bool,
        moves: &mut [RatedMove],
    ) {
        self.simd.run(Mix(self, position, threatened, moves));
    }

    pub fn refines(&self) -> bool {
        self.network.refines()
    }

    /// The value in the light of the moves that [`Self::mix_priors`] has just seen, if the network has one.
    pub fn refined_value<R: RuleKind>(&self, position: &Position<R>) -> Option<StaticEval> {
        self.simd.run(Refine(self, position.ply()))
    }
}

struct Start<'a, R>(&'a Network, &'a Position<R>, Size);

impl<R: RuleKind> Task for Start<'_, R> {
    type Output = Accumulator;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Accumulator {
        Accumulator::new(kernel, self.0, self.1, self.2)
    }
}

struct Value<'a, R>(&'a mut NetworkEvaluator, &'a Position<R>, &'a [i16; CONTEXT]);

impl<R: RuleKind> Task for Value<'_, R> {
    type Output = StaticEval;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> StaticEval {
        let Self(NetworkEvaluator { network, accumulator, activations, first_ply, .. }, position, context) =
            self;
        accumulator.catch_up(kernel, &network.by_shape, position);
        let (activations, key) = &mut activations[position.ply() - *first_ply];
        *key = Some(position.key());
        network.head.activate(kernel, accumulator, position.side(), context, activations);
        network.head.value(kernel, activations)
    }
}

struct Priors<'a, R>(
    &'a mut NetworkEvaluator,
    &'a Position<R>,
    &'a PatternEvaluator,
    bool,
    &'a mut [RatedMove],
);

impl<R: RuleKind> Task for Priors<'_, R> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Self(evaluator, position, patterns, threatened, moves) = self;
        let NetworkEvaluator { network, accumulator, activations, first_ply, policy_weights, .. } = evaluator;
        accumulator.catch_up(kernel, &network.by_shape, position);
        let activations = &activations[position.ply() - *first_ply].0;
        let policy = &network.policies[position.side().index()];
        let mut tiles = accumulator.used_tiles();
        // The answers to a threat are few, and lie in few tiles.
        if threatened {
            tiles &= moves.iter().fold(0, |tiles, rated| tiles | 1 << accumulator.tiling.tile(rated.cell()));
        }
        policy.set_weights(kernel, activations, threatened, tiles, policy_weights);
        let pattern_prior = patterns.priors(position, threatened);
        for rated in moves {
            let cell = rated.cell();
            let weights = &policy_weights[accumulator.tiling.tile(cell) % TILE_LIMIT];
            let prior =
                policy.prior(kernel, accumulator.sums(cell), weights, pattern_prior(cell), threatened);
            *rated = RatedMove::new(cell, prior);
        }
    }
}

struct Mix<'a, R>(&'a mut NetworkEvaluator, &'a Position<R>, bool, &'a mut [RatedMove]);

impl<R: RuleKind> Task for Mix<'_, R> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Self(evaluator, position, threatened, moves) = self;
        evaluator.mixed_moves.clear();
        let Some(mixer) = &evaluator.network.mixer else { return };
        let activations = &evaluator.activations[position.ply() - evaluator.first_ply].0;
        let common = mixer.common_sums(kernel, activations, threatened);
        let best = moves.iter().fold(RatedMove::LEAST, |best, &rated| best.max(rated));
        let floor = best.prior() - SHORTLIST_GAP;
        for moves in moves.chunks_mut(32) {
            // A mask, since a branch for each move could not be predicted.
            let shortlist = (0..)
                .zip(&*moves)
                .fold(0, |bits, (at, rated)| bits | u32::from(rated.prior() >= floor) << at);
            for at in set_bits(shortlist) {
                let cell = moves[at].cell();
                let lines = Line::around(position, cell);
                let mixed =
                    mixer.mix(kernel, common, (moves[at], position.side()), &lines, &evaluator.accumulator);
                moves[at] = RatedMove::new(cell, mixed.prior);
                evaluator.mixed_moves.push(mixed);
            }
        }
    }
}

struct Refine<'a>(&'a NetworkEvaluator, usize);

impl Task for Refine<'_> {
    type Output = Option<StaticEval>;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> Option<StaticEval> {
        let Self(NetworkEvaluator { network, activations, first_ply, mixed_moves, .. }, ply) = self;
        let refiner = network.refiner.as_ref().filter(|_| !mixed_moves.is_empty())?;
        Some(refiner.value(kernel, &activations[ply - first_ply].0, mixed_moves))
    }
}
