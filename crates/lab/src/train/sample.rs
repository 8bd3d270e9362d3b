//! Positions as the network sees them.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::super::games::Record;
use super::super::labels::{self, Label, PolicyTarget};
use fivefold_core::eval::nnue::features::{Line, Tiling, context};
use fivefold_core::eval::nnue::{CONTEXT, INPUT_ONE, Shape};
use fivefold_core::eval::patterns::PatternEvaluator;
use fivefold_core::eval::weights::Weights;
use fivefold_core::eval::{PRIOR_UNIT, RatedMove};
use fivefold_core::threat::{Cell, Position, RuleKind, for_rule};
use fivefold_rules::{Color, Size};

/// Log-odds beyond this are as good as a proof, so the distance between them is no error.
pub const DECIDED: f32 = 5.0;

/// An empty cell that sees a stone. Any other cell's channels are all zero.
#[derive(Clone, Copy)]
pub struct CellInput {
    pub cell: Cell,
    shapes: [Shape; 4],
    shape_count: u8,
    pub tile: u8,
}

impl CellInput {
    #[inline(always)]
    fn new<R: RuleKind>(position: &Position<R>, cell: Cell, tiling: &Tiling) -> Self {
        let around = Shape::around(position.words(), cell);
        let mut input = Self { cell, shapes: around, shape_count: 0, tile: tiling.tile(cell) as u8 };
        for shape in around {
            input.shapes[usize::from(input.shape_count) % 4] = shape;
            input.shape_count += u8::from(shape.rows() != [0; 2]);
        }
        input
    }

    /// Those that hold a stone.
    #[inline(always)]
    pub fn shapes(&self) -> &[Shape] {
        &self.shapes[..usize::from(self.shape_count)]
    }
}

#[derive(Clone, Copy)]
pub struct MoveInput {
    pub cell: Cell,
    pub tile: u8,
    pub lines: [Line; 4],
    pattern_prior: i16,
}

impl MoveInput {
    #[inline(always)]
    pub fn pattern_prior(&self) -> f32 {
        f32::from(self.pattern_prior) / PRIOR_UNIT as f32
    }
}

#[derive(Clone)]
pub struct Sample {
    /// In order of their number of shapes, so that the processor can predict the loop over those.
    pub cells: Box<[CellInput]>,
    pub moves: Box<[MoveInput]>,
    pub mover: Color,
    pub threatened: bool,
    context: [i16; CONTEXT],
    /// The chances of a win, a draw and a loss.
    pub outcome: [f32; 3],
    /// The log-odds that the search or the teacher gave.
    pub score: f32,
    pub policy: PolicyTarget,
}

impl Sample {
    pub fn all_of(record: &Record, patterns: &Arc<Weights>) -> Vec<Self> {
        Self::some_of(record, patterns, &|_| true)
    }

    /// The positions whose turn's number `is_wanted`.
    pub fn some_of(record: &Record, patterns: &Arc<Weights>, is_wanted: &dyn Fn(usize) -> bool) -> Vec<Self> {
        fn read<R: RuleKind>(
            record: &Record,
            patterns: &Arc<Weights>,
            is_wanted: &dyn Fn(usize) -> bool,
        ) -> Vec<Sample> {
            let tiling = Tiling::new(record.size);
            let mut evaluator = None;
            let mut samples = Vec::new();
            labels::for_some::<R>(record, is_wanted, |position, label| {
                let evaluator =
                    evaluator.get_or_insert_with(|| PatternEvaluator::new(patterns.clone(), position));
                samples.push(Sample {
                    cells: cell_inputs(position, &tiling),
                    moves: move_inputs(position, &label, &tiling, evaluator),
                    mover: position.side(),
                    threatened: label.threatened,
                    context: context(position, evaluator.value(position)),
                    outcome: label.outcome,
                    score: label.log_odds.clamp(-DECIDED, DECIDED),
                    policy: label.policy,
                });
            });
            samples
        }
        for_rule!(record.rule, read(record, patterns, is_wanted))
    }

    #[inline(always)]
    pub fn context(&self) -> [f32; CONTEXT] {
        self.context.map(|input| f32::from(input) / INPUT_ONE as f32)
    }
}

fn cell_inputs<R: RuleKind>(position: &Position<R>, tiling: &Tiling) -> Box<[CellInput]> {
    let mut by_count = [const { ArrayVec::<_, { Size::MAX_AREA }>::new_const() }; 5];
    position.empty_cells().for_each(|cell| {
        let input = CellInput::new(position, cell, tiling);
        by_count[usize::from(input.shape_count)].push(input);
    });
    by_count.each_ref().map(ArrayVec::as_slice)[1..].concat().into()
}

fn move_inputs<R: RuleKind>(
    position: &Position<R>,
    label: &Label,
    tiling: &Tiling,
    evaluator: &PatternEvaluator,
) -> Box<[MoveInput]> {
    let mut moves: Vec<_> = label.moves.iter().map(|&cell| RatedMove::new(cell, 0)).collect();
    evaluator.rate_moves(position, label.threatened, &mut moves);
    let input = |rated: RatedMove| MoveInput {
        cell: rated.cell(),
        tile: tiling.tile(rated.cell()) as u8,
        lines: Line::around(position, rated.cell()),
        pattern_prior: rated.prior() as i16,
    };
    moves.into_iter().map(input).collect()
}
