//! The network's sums for the line being searched, brought up to date only when they are needed.
//!
//! A move writes new versions of the cells that it touches and leaves the old ones, so an undo only has to
//! point back at them.

use std::sync::Arc;

use bytemuck::Zeroable;

use super::features::{MAX_TILES, REACH, Tiling};
use super::head::{Activations, Vector};
use super::model::RowPair;
use super::{CONTEXT, Network, ROW_ONE, Shape, WEIGHT_ONE};
use crate::eval::RatedMove;
use crate::game::{Color, Size};
use crate::simd::{Kernel, Simd, Task};
use crate::threat::{Cell, Direction, LineWords, Position, RuleKind};

/// A move touches at most this many cells besides its own.
const TOUCHED: usize = 8 * REACH;

/// One move that the sums include.
struct Step {
    stone: Cell,
    color: Color,
    /// The number of versions before it.
    versions: usize,
}

pub struct Accumulator {
    network: Arc<Network>,
    simd: Simd,
    tiling: Tiling,
    words: LineWords,
    /// Each version of a cell's sums, oldest first.
    versions: Vec<Vector>,
    /// For each version, its cell and the version that it replaced.
    origins: Vec<(Cell, u16)>,
    latest: [u16; Cell::COUNT],
    /// The tiles' sums before the first step, and after each.
    tiles: Vec<Vector>,
    steps: Vec<Step>,
    /// The position's ply before the first step.
    first_ply: usize,
    /// The steps up to this ply belong to the line being searched.
    trusted_ply: usize,
    /// Before the first step and after each: the activations, and whether it has been made.
    activations: Vec<(Activations, bool)>,
    policy_weights: Vec<Vector>,
}

impl Accumulator {
    /// Starts to follow `position`. It must not be undone past this point.
    pub fn new<R: RuleKind>(network: Arc<Network>, simd: Simd, position: &Position<R>, size: Size) -> Self {
        let (tiling, moves) = (Tiling::new(size), position.empty_count());
        let bias = network.head.layers.cell_bias.map(|bias| bias / (WEIGHT_ONE / ROW_ONE) as i16);
        let mut tiles = Vec::with_capacity((moves + 1) * MAX_TILES);
        tiles.resize(tiling.count, Vector::zeroed());
        let mut this = Self {
            network,
            simd,
            tiling,
            words: position.words().clone(),
            versions: Vec::with_capacity(moves * (1 + TOUCHED)),
            origins: Vec::with_capacity(moves * (1 + TOUCHED)),
            latest: [0; Cell::COUNT],
            tiles,
            steps: Vec::with_capacity(moves),
            first_ply: position.ply(),
            trusted_ply: position.ply(),
            activations: vec![(Activations::zeroed(), false)],
            policy_weights: vec![Vector::zeroed(); MAX_TILES],
        };
        for cell in position.empty_cells().cells() {
            let (mut sums, nothing) = (Vector([bias; 2]), RowPair::zeroed());
            for shape in Shape::around(&this.words, cell) {
                sums = exchange(&sums, &nothing, &this.network.by_shape[shape.index()]);
            }
            pool(&mut this.tiles[this.tiling.tile(cell)], &Vector::zeroed(), &sums);
            this.add_version(cell, &sums);
        }
        this
    }

    /// Must follow every undo.
    #[inline]
    pub fn rewind(&mut self, ply: usize) {
        self.trusted_ply = self.trusted_ply.min(ply);
    }

    pub fn value<R: RuleKind>(&mut self, position: &Position<R>, context: &[i16; CONTEXT]) -> i32 {
        self.catch_up(position);
        self.simd.run(Value(self, position.side(), context))
    }

    /// Turns the pattern weights' priors into the network's. The `context` is asked for only if the
    /// position's value has not been.
    pub fn refine_priors<R: RuleKind>(
        &mut self,
        position: &Position<R>,
        context: impl FnOnce() -> [i16; CONTEXT],
        threatened: bool,
        moves: &mut [RatedMove],
    ) {
        self.catch_up(position);
        if !self.activations[self.steps.len()].1 {
            self.value(position, &context());
        }
        self.simd.run(Priors(self, position.side(), threatened, moves));
    }

    #[inline]
    fn catch_up<R: RuleKind>(&mut self, position: &Position<R>) {
        while let Some(step) =
            (self.first_ply + self.steps.len() > self.trusted_ply).then(|| self.steps.pop()).flatten()
        {
            for &(cell, replaced) in &self.origins[step.versions..] {
                self.latest[cell.index()] = replaced;
            }
            self.words.toggle(step.stone, step.color);
            self.versions.truncate(step.versions);
            self.origins.truncate(step.versions);
            self.tiles.truncate(self.tiles.len() - self.tiling.count);
        }
        for back in (1..=position.ply() - self.trusted_ply).rev() {
            let color = if back % 2 == 0 { position.side() } else { !position.side() };
            self.simd.run(Advance(self, position.recent_move(back), color));
        }
        self.trusted_ply = position.ply();
    }

    #[inline(always)]
    fn advance(&mut self, stone: Cell, color: Color) {
        self.steps.push(Step { stone, color, versions: self.versions.len() });
        match self.activations.get_mut(self.steps.len()) {
            Some((_, is_made)) => *is_made = false,
            None => self.activations.push((Activations::zeroed(), false)),
        }
        let first_tile = self.tiles.len();
        self.tiles.extend_from_within(first_tile - self.tiling.count..);
        let covered = *self.sums(stone);
        pool(&mut self.tiles[first_tile + self.tiling.tile(stone)], &covered, &Vector::zeroed());
        let lines_before = Direction::ALL.map(|direction| self.words.window(stone, direction, 2 * REACH));
        self.words.toggle(stone, color);
        // Spelled out, so that each line's shifts and strides are constants.
        self.advance_line(stone, Direction::Row, lines_before[0], first_tile);
        self.advance_line(stone, Direction::Column, lines_before[1], first_tile);
        self.advance_line(stone, Direction::Diagonal, lines_before[2], first_tile);
        self.advance_line(stone, Direction::AntiDiagonal, lines_before[3], first_tile);
    }

    #[inline(always)]
    fn advance_line(&mut self, stone: Cell, direction: Direction, before: u64, first_tile: usize) {
        let after = self.words.window(stone, direction, 2 * REACH);
        for (cell, bit) in self.words.empty_neighbours(stone, direction, REACH) {
            let rows = &self.network.by_shape;
            let old = *self.sums(cell);
            let new = exchange(
                &old,
                &rows[Shape::of_window(before >> bit).index()],
                &rows[Shape::of_window(after >> bit).index()],
            );
            pool(&mut self.tiles[first_tile + self.tiling.tile(cell)], &old, &new);
            self.add_version(cell, &new);
        }
    }

    #[inline(always)]
    fn add_version(&mut self, cell: Cell, sums: &Vector) {
        let replaced = std::mem::replace(&mut self.latest[cell.index()], self.versions.len() as u16);
        self.origins.push((cell, replaced));
        self.versions.push(*sums);
    }

    #[inline(always)]
    fn sums(&self, cell: Cell) -> &Vector {
        &self.versions[usize::from(self.latest[cell.index()])]
    }
}

/// `sums` with one row replaced by another.
#[inline(always)]
fn exchange(sums: &Vector, old: &RowPair, new: &RowPair) -> Vector {
    let mut result = *sums;
    let rows = old.0.as_flattened().iter().zip(new.0.as_flattened());
    for (sum, (&old, &new)) in result.0.as_flattened_mut().iter_mut().zip(rows) {
        *sum = sum.wrapping_add(i16::from(new) - i16::from(old));
    }
    result
}

/// Replaces the positive part of one cell's sums in its tile.
#[inline(always)]
fn pool(tile: &mut Vector, old: &Vector, new: &Vector) {
    let sums = old.0.as_flattened().iter().zip(new.0.as_flattened());
    for (total, (&old, &new)) in tile.0.as_flattened_mut().iter_mut().zip(sums) {
        *total = total.wrapping_add(new.max(0) - old.max(0));
    }
}

struct Advance<'a>(&'a mut Accumulator, Cell, Color);

impl Task for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, _: impl Kernel) {
        self.0.advance(self.1, self.2);
    }
}

struct Value<'a>(&'a mut Accumulator, Color, &'a [i16; CONTEXT]);

impl Task for Value<'_> {
    type Output = i32;

    #[inline(always)]
    fn run(self, kernel: impl Kernel) -> i32 {
        let Self(sums, mover, context) = self;
        let (head, (activations, is_made)) = (&sums.network.head, &mut sums.activations[sums.steps.len()]);
        head.activate(
            kernel,
            &sums.tiles[sums.tiles.len() - sums.tiling.count..],
            mover,
            context,
            activations,
        );
        *is_made = true;
        head.value(kernel, activations, context)
    }
}

struct Priors<'a>(&'a mut Accumulator, Color, bool, &'a mut [RatedMove]);

impl Task for Priors<'_> {
    type Output = ();

    #[inline(always)]
    fn run(self, kernel: impl Kernel) {
        let Self(sums, mover, threatened, moves) = self;
        sums.network.policies[mover.index()].refine(
            kernel,
            (&sums.activations[sums.steps.len()].0, threatened),
            (&sums.tiling, &mut sums.policy_weights),
            |cell| &sums.versions[usize::from(sums.latest[cell.index()])],
            moves,
        );
    }
}
