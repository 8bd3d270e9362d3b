//! Positions as the network sees them, ready for many passes.

use std::sync::Arc;

use crate::eval::network::features::{Tiling, context};
use crate::eval::network::{CONTEXT, INPUT_ONE, Shape};
use crate::eval::patterns::PatternEvaluator;
use crate::eval::weights::Weights;
use crate::eval::{PRIOR_UNIT, RatedMove};
use crate::game::Color;
use crate::lab::games::Record;
use crate::lab::labels::{self, Label};
use crate::threat::{CellSet, Position, RuleKind, for_rule};

/// An empty cell that sees a stone, or that is a candidate move.
#[derive(Clone, Copy)]
pub struct CellInput {
    shapes: [Shape; 4],
    shape_count: u8,
    pub tile: u8,
    pattern_prior: i16,
}

impl CellInput {
    /// Those that hold a stone.
    #[inline(always)]
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes[..usize::from(self.shape_count)]
    }

    #[inline(always)]
    pub fn pattern_prior(&self) -> f32 {
        f32::from(self.pattern_prior) / PRIOR_UNIT as f32
    }
}

pub struct Sample {
    /// The candidate moves come first.
    pub cells: Box<[CellInput]>,
    pub move_count: usize,
    pub tile_count: usize,
    pub mover: Color,
    pub threatened: bool,
    context: [i16; CONTEXT],
    /// The chances of a win, a draw and a loss.
    pub outcome: [f32; 3],
    pub best: Option<usize>,
}

impl Sample {
    pub fn new<R: RuleKind>(
        position: &Position<R>,
        label: &Label,
        tiling: &Tiling,
        patterns: &Arc<Weights>,
        is_drawn: bool,
    ) -> Self {
        let mut evaluator = PatternEvaluator::new(patterns.clone(), position);
        let mut moves: Vec<_> = label.moves.iter().map(|&cell| RatedMove::new(cell, 0)).collect();
        evaluator.rate_moves(position, label.threatened, &mut moves);
        let mut candidates = CellSet::default();
        candidates.extend(label.moves.iter().copied());
        let others = position.empty_cells().without(&candidates).cells().map(|cell| RatedMove::new(cell, 0));
        let input = |rated: RatedMove| {
            let around = Shape::around(position.words(), rated.cell());
            let (mut shapes, mut shape_count) = (around, 0);
            for shape in around {
                shapes[usize::from(shape_count)] = shape;
                shape_count += u8::from(shape.rows() != [0; 2]);
            }
            CellInput {
                shapes,
                shape_count,
                tile: tiling.tile(rated.cell()) as u8,
                pattern_prior: rated.prior() as i16,
            }
        };
        // The target fixes the expected score; the result says how much of it came from a draw.
        let draw = if is_drawn { 2.0 * label.value.min(1.0 - label.value) } else { 0.0 };
        Self {
            cells: moves
                .into_iter()
                .map(input)
                .chain(others.map(input).filter(|cell| cell.shape_count > 0))
                .collect(),
            move_count: label.moves.len(),
            tile_count: tiling.count,
            mover: position.side(),
            threatened: label.threatened,
            context: context(position, evaluator.value(position)),
            outcome: [label.value - draw / 2.0, draw, 1.0 - label.value - draw / 2.0],
            best: label.best,
        }
    }

    pub fn all_of(record: &Record, patterns: &Arc<Weights>) -> Vec<Self> {
        fn read<R: RuleKind>(record: &Record, patterns: &Arc<Weights>) -> Vec<Sample> {
            let (tiling, mut samples) = (Tiling::new(record.size), Vec::new());
            labels::for_each::<R>(record, |position, label| {
                samples.push(Sample::new(position, &label, &tiling, patterns, record.winner.is_none()));
            });
            samples
        }
        for_rule!(record.rule, read(record, patterns))
    }

    #[inline(always)]
    pub fn context(&self) -> [f32; CONTEXT] {
        self.context.map(|input| f32::from(input) / INPUT_ONE as f32)
    }
}
