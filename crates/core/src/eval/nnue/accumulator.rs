//! The network's sums for the line being searched, brought up to date only when they are needed.
//!
//! A move writes new versions of the cells that it touches and leaves the old ones, so an undo only has to
//! point back at them.

use bytemuck::Zeroable;

use super::features::{MAX_TILES, REACH, TILE_LIMIT, Tiling};
use super::head::Vector;
use super::model::{RowPair, Rows};
use super::{Network, ROW_ONE, Shape, TILE_OUTPUTS, WEIGHT_ONE};
use crate::memory::prefetch;
use crate::simd::Kernel;
use crate::threat::{Cell, Direction, LineWords, Position, RuleKind, for_each_distance, set_bits};
use fivefold_rules::{Color, Size};

/// A move touches at most this many cells besides its own.
const TOUCHED: usize = 8 * REACH;

/// The sums at one ply: after a move, or at the start.
struct Step {
    stone: Cell,
    color: Color,
    /// Its versions are those from the last step's `end` up to this.
    end: usize,
    /// A bit for each tile that may hold a sum above zero.
    used_tiles: u32,
    /// For each tile, the last step that changed it.
    changed_at: [u16; TILE_LIMIT],
    /// By the side to move: a bit for each tile that this step changed and whose outputs have been worked out.
    known_outputs: [u32; 2],
}

/// A tile's outputs for each side to move.
type OutputPair = [[i16; TILE_OUTPUTS]; 2];

/// One cell that sees a new stone, and its shape on that line before and after.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Update {
    cell: Cell,
    old: Shape,
    new: Shape,
}

pub struct Accumulator {
    pub tiling: Tiling,
    words: LineWords,
    /// Each version of a cell's sums, oldest first. This and the next three only grow; `steps` say what is in use.
    versions: Vec<Vector>,
    /// For each version, its cell and the version that it replaced.
    origins: Vec<(Cell, u16)>,
    /// The tiles' sums at each step.
    tiles: Vec<Vector>,
    /// Beside those. A move leaves about half of the tiles as they were, so their outputs serve many positions.
    outputs: Vec<OutputPair>,
    latest: [u16; Cell::COUNT],
    steps: Vec<Step>,
    /// The position's ply at the first step.
    first_ply: usize,
    /// The steps up to this ply belong to the line being searched.
    trusted_ply: usize,
}

impl Accumulator {
    /// Starts to follow `position`. It must not be undone past this point.
    #[inline(always)]
    pub fn new<R: RuleKind>(
        kernel: impl Kernel,
        network: &Network,
        position: &Position<R>,
        size: Size,
    ) -> Self {
        let moves = position.empty_count();
        let mut this = Self {
            tiling: Tiling::new(size),
            words: position.words().clone(),
            versions: Vec::with_capacity((moves + 1) * (TOUCHED + 1)),
            origins: Vec::with_capacity((moves + 1) * (TOUCHED + 1)),
            tiles: Vec::with_capacity((moves + 1) * MAX_TILES),
            outputs: Vec::with_capacity((moves + 1) * MAX_TILES),
            latest: [0; Cell::COUNT],
            steps: Vec::with_capacity(moves + 1),
            first_ply: position.ply(),
            trusted_ply: position.ply(),
        };
        this.tiles.resize(this.tiling.count, Vector::zeroed());
        let bias = network.layers.cell_bias.map(|bias| bias / (WEIGHT_ONE / ROW_ONE) as i16);
        for cell in position.empty_cells().cells() {
            let mut sums = Vector([bias; 2]);
            for shape in Shape::around(&this.words, cell) {
                sums = exchange(kernel, &sums, &RowPair::zeroed(), &network.by_shape[shape.index()]);
            }
            pool(kernel, &mut this.tiles[this.tiling.tile(cell)], &Vector::zeroed(), &sums);
            this.latest[cell.index()] = this.versions.len() as u16;
            this.versions.push(sums);
        }
        let used_tiles =
            this.tiles.iter().rev().fold(0, |bits, tile| bits << 1 | u32::from(*tile != Vector::zeroed()));
        this.steps.push(Step {
            stone: Cell::NONE,
            color: Color::Black,
            end: this.versions.len(),
            used_tiles,
            changed_at: [0; TILE_LIMIT],
            known_outputs: [0; 2],
        });
        // Room for one move, so that there is a version 0 even on a full board.
        this.make_room();
        this
    }

    /// Must follow every undo.
    #[inline]
    pub fn rewind(&mut self, ply: usize) {
        self.trusted_ply = self.trusted_ply.min(ply);
    }

    #[inline(always)]
    pub fn catch_up<R: RuleKind>(&mut self, kernel: impl Kernel, rows: &Rows, position: &Position<R>) {
        self.retreat_to(self.trusted_ply - self.first_ply);
        for back in (1..=position.ply() - self.trusted_ply).rev() {
            let color = if back % 2 == 0 { position.side() } else { !position.side() };
            self.advance(kernel, rows, position.recent_move(back), color);
        }
        self.trusted_ply = position.ply();
    }

    /// Of an empty cell. For any other they are some other cell's.
    #[inline(always)]
    pub fn sums(&self, cell: Cell) -> &Vector {
        &self.versions[usize::from(self.latest[cell.index()])]
    }

    /// A tile's sums, and its outputs for `mover`, which `layer` works out unless they are known.
    #[inline(always)]
    pub fn tile(
        &mut self,
        tile: usize,
        mover: Color,
        layer: impl FnOnce(&Vector) -> [i16; TILE_OUTPUTS],
    ) -> (&Vector, &[i16; TILE_OUTPUTS]) {
        let step = usize::from(self.last_step().changed_at[tile]);
        let sums = &self.tiles[step * self.tiling.count + tile];
        let outputs = &mut self.outputs[step * self.tiling.count + tile][mover.index()];
        let known = &mut self.steps[step].known_outputs[mover.index()];
        if *known >> tile & 1 == 0 {
            *known |= 1 << tile;
            *outputs = layer(sums);
        }
        (sums, outputs)
    }

    /// A bit for each tile whose sums may not be zero.
    #[inline(always)]
    pub fn used_tiles(&self) -> u32 {
        self.last_step().used_tiles
    }

    #[inline(always)]
    fn last_step(&self) -> &Step {
        &self.steps[self.steps.len() - 1]
    }

    #[inline(always)]
    fn retreat_to(&mut self, step: usize) {
        for &(cell, replaced) in self.origins[self.steps[step].end..self.last_step().end].iter().rev() {
            self.latest[cell.index()] = replaced;
        }
        for undone in &self.steps[step + 1..] {
            self.words.toggle(undone.stone, undone.color);
        }
        self.steps.truncate(step + 1);
    }

    #[cold]
    fn make_room(&mut self) {
        let versions = self.versions.len().max(self.last_step().end + TOUCHED);
        self.versions.resize(versions, Vector::zeroed());
        self.origins.resize(versions, (Cell::NONE, 0));
        self.tiles.resize(self.tiles.len().max((self.steps.len() + 1) * self.tiling.count), Vector::zeroed());
        self.outputs.resize(self.tiles.len(), OutputPair::zeroed());
    }

    #[inline(always)]
    fn advance(&mut self, kernel: impl Kernel, rows: &Rows, stone: Cell, color: Color) {
        // Listing the cells first lets their rows arrive together, and leaves one loop for the long work.
        let mut updates = [Update::default(); TOUCHED];
        let count = self.place(rows, stone, color, &mut updates);

        let &Step { end: first_version, used_tiles, mut changed_at, .. } = self.last_step();
        let first_tile = self.steps.len() * self.tiling.count;
        if self.versions.len() < first_version + TOUCHED || self.tiles.len() <= first_tile {
            self.make_room();
        }
        let covered = *self.sums(stone);
        self.tiles.copy_within(first_tile - self.tiling.count..first_tile, first_tile);
        let tiles = &mut self.tiles[first_tile..][..self.tiling.count];
        pool(kernel, &mut tiles[self.tiling.tile(stone)], &covered, &Vector::zeroed());

        let mut changed_tiles = 1u32 << self.tiling.tile(stone);
        let (older, fresh) = self.versions.split_at_mut(first_version);
        let slots = fresh.iter_mut().zip(&mut self.origins[first_version..]);
        for (at, (update, (sums, origin))) in updates[..count].iter().zip(slots).enumerate() {
            let replaced =
                std::mem::replace(&mut self.latest[update.cell.index()], (first_version + at) as u16);
            *origin = (update.cell, replaced);
            let old = older[usize::from(replaced)];
            let new = exchange(kernel, &old, &rows[update.old.index()], &rows[update.new.index()]);
            *sums = new;
            let tile = self.tiling.tile(update.cell);
            pool(kernel, &mut tiles[tile], &old, &new);
            changed_tiles |= 1 << tile;
        }
        set_bits(changed_tiles).for_each(|tile| changed_at[tile] = self.steps.len() as u16);
        self.steps.push(Step {
            stone,
            color,
            end: first_version + count,
            used_tiles: used_tiles | changed_tiles,
            changed_at,
            known_outputs: [0; 2],
        });
    }

    /// Puts the stone on its lines, lists the cells that see it, and returns their number.
    #[inline(always)]
    fn place(&mut self, rows: &Rows, stone: Cell, color: Color, updates: &mut [Update; TOUCHED]) -> usize {
        let mut count = 0;
        self.words.toggle(stone, color);
        Direction::for_each(
            #[inline(always)]
            |direction| {
                let after = self.words.window(stone, direction, 2 * REACH);
                let before = after & !(3 << (4 * REACH));
                let is_taken = after | after >> 1;
                for_each_distance(
                    REACH,
                    #[inline(always)]
                    |distance| {
                        let bit = 2 * REACH.wrapping_add_signed(distance);
                        let old = Shape::of_window(before >> bit);
                        let new = Shape::of_window(after >> bit);
                        prefetch(&raw const rows[new.index()]);
                        updates[count % TOUCHED] = Update { cell: stone.step(direction, distance), old, new };
                        // The next cell overwrites the entry of one that is not empty.
                        count += (!is_taken >> (bit + 2 * REACH) & 1) as usize;
                    },
                );
            },
        );
        count
    }
}

/// `sums` with one row replaced by another.
#[inline(always)]
fn exchange(kernel: impl Kernel, sums: &Vector, old: &RowPair, new: &RowPair) -> Vector {
    let mut result = *sums;
    for color in 0..2 {
        let change = kernel.subtract(kernel.widen(&new.0[color]), kernel.widen(&old.0[color]));
        result.0[color] = kernel.add(sums.0[color], change);
    }
    result
}

/// Replaces the positive part of one cell's sums in its tile.
#[inline(always)]
fn pool(kernel: impl Kernel, tile: &mut Vector, old: &Vector, new: &Vector) {
    for color in 0..2 {
        let change = kernel.subtract(kernel.rectify(new.0[color]), kernel.rectify(old.0[color]));
        tile.0[color] = kernel.add(tile.0[color], change);
    }
}
