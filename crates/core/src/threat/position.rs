//! Make and undo, with every empty cell's classes and the cells of every threat kept current.

use super::code::Classes;
use super::frame::{CellState, CellStates, CodePair, Frame, ThreatCounts};
use super::lines::{LineWords, Lines};
use super::{Cell, CellSet, Code, LineClass, RuleKind, Threat};
use fivefold_rules::{Color, Game};

pub struct Position<R> {
    pub(super) lines: Lines<R>,
    cells: CellStates,
    /// By colour and threat. Stones count as [`Threat::None`] only if they came after the start.
    sets: [[CellSet; Threat::LIMIT]; 2],
    counts: ThreatCounts,
    empty: CellSet,
    /// The cells near a stone at each ply so far asked about; most nodes never ask.
    near: Vec<CellSet>,
    empty_count: usize,
    side: Color,
    key: u64,
    frames: Vec<Frame>,
    ply: usize,
}

impl<R: RuleKind> Position<R> {
    /// The current position of `game`, whose rule must be of kind `R`.
    pub fn new(game: &Game) -> Self {
        Self::with_lines(game, Lines::new(game.rule(), game.board()))
    }

    /// `lines` must agree with `game` on which cells are empty.
    pub(super) fn with_lines(game: &Game, lines: Lines<R>) -> Self {
        let board = game.board();
        let size = game.size();
        // The rule and size are part of the key, so that one table can serve any game.
        let setting =
            [game.rule().index(), size.width(), size.height()].iter().fold(1, |all, part| all << 8 | part);
        let mut position = Self {
            lines,
            cells: [CellState::default(); Cell::COUNT],
            sets: Default::default(),
            counts: Default::default(),
            empty: CellSet::default(),
            near: Vec::with_capacity(size.area() + 1),
            empty_count: 0,
            side: game.to_move(),
            key: scramble(setting as u64) ^ if game.to_move() == Color::White { SIDE_KEY } else { 0 },
            frames: Vec::with_capacity(size.area()),
            ply: 0,
        };
        position.near.push(CellSet::default());
        for (point, color) in board.stones() {
            position.key ^= stone_key(point.into(), color);
            position.near[0].insert_neighbourhood(point.into());
        }
        for &point in board.dead_points() {
            position.key ^= stone_key(point.into(), Color::Black) ^ stone_key(point.into(), Color::White);
        }
        board.empty_points().for_each(|point| position.add_empty(point.into()));
        position
    }

    fn add_empty(&mut self, cell: Cell) {
        self.empty.insert(cell);
        self.empty_count += 1;
        let state = CellState::new::<R>(self.lines.class_pairs(cell), self.lines.tables);
        self.cells[cell.index()] = state;
        for color in Color::BOTH {
            let code = state.code(color);
            self.sets[color.index()][code.threat() as usize].insert(cell);
            self.counts[color.index()][code.threat() as usize] += 1;
        }
    }

    /// Puts a stone of the side to move on the empty `cell`.
    pub fn make(&mut self, cell: Cell) {
        debug_assert!(self.empty.contains(cell));
        if self.ply == self.frames.len() {
            self.add_frame();
        }
        self.lines.words.toggle(cell, self.side);
        let frame = &mut self.frames[self.ply];
        frame.counts_before = self.counts;
        frame.record(cell, &self.lines, &mut self.cells);
        frame.for_each_threat_change(|cell, color, old, new| {
            self.sets[color][old].toggle(cell);
            self.sets[color][new].toggle(cell);
            self.counts[color][old] -= 1;
            self.counts[color][new] += 1;
        });
        self.empty.toggle(cell);
        self.empty_count -= 1;
        self.key = self.key_after(cell);
        self.side = !self.side;
        self.ply += 1;
    }

    /// Takes back the last move that [`Position::make`] made.
    pub fn undo(&mut self) {
        self.ply -= 1;
        self.side = !self.side;
        let frame = &self.frames[self.ply];
        frame.restore::<R>(&mut self.cells);
        frame.for_each_threat_change(|cell, color, old, new| {
            self.sets[color][old].toggle(cell);
            self.sets[color][new].toggle(cell);
        });
        self.counts = frame.counts_before;
        self.near.truncate(self.ply + 1);
        let cell = frame.stone;
        self.lines.words.toggle(cell, self.side);
        self.empty.toggle(cell);
        self.empty_count += 1;
        self.key = self.key_after(cell);
    }

    /// Runs `visit` in the position after `cell`.
    #[inline]
    pub fn after<T>(&mut self, cell: Cell, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.make(cell);
        let result = visit(self);
        self.undo();
        result
    }

    /// Runs `visit` with the other side to move. No evaluator may look at the position meanwhile.
    pub fn after_pass<T>(&mut self, visit: impl FnOnce(&mut Self) -> T) -> T {
        self.pass();
        let result = visit(self);
        self.pass();
        result
    }

    /// Gives the turn away, or takes that back. An evaluator can follow only from here on.
    pub fn pass(&mut self) {
        self.side = !self.side;
        self.key ^= SIDE_KEY;
    }

    /// Room for every frame is reserved at the start, so this never allocates.
    #[cold]
    fn add_frame(&mut self) {
        self.frames.push(Frame::new());
    }

    pub fn side(&self) -> Color {
        self.side
    }

    /// Moves made since the position was built.
    pub fn ply(&self) -> usize {
        self.ply
    }

    pub fn key(&self) -> u64 {
        self.key
    }

    pub fn key_after(&self, cell: Cell) -> u64 {
        self.key ^ SIDE_KEY ^ stone_key(cell, self.side)
    }

    /// The move made `back` plies ago, 1 being the last, or [`Cell::NONE`].
    pub fn recent_move(&self, back: usize) -> Cell {
        self.ply.checked_sub(back).map_or(Cell::NONE, |ply| self.frames[ply].stone)
    }

    /// The codes of each cell that the move made at `ply` may have changed, before and after.
    #[inline(always)]
    pub fn changes(&self, ply: usize) -> impl Iterator<Item = (CodePair, CodePair)> {
        self.frames[ply].changes::<R>()
    }

    pub fn empty_cells(&self) -> &CellSet {
        &self.empty
    }

    pub fn words(&self) -> &LineWords {
        &self.lines.words
    }

    pub fn empty_count(&self) -> usize {
        self.empty_count
    }

    /// The empty cells close to a stone or in line with one.
    pub fn near_cells(&mut self) -> CellSet {
        let mut near = self.near[self.near.len() - 1];
        for frame in &self.frames[self.near.len() - 1..self.ply] {
            near.insert_neighbourhood(frame.stone);
            self.near.push(near);
        }
        near &= &self.empty;
        near
    }

    pub fn classes(&self, cell: Cell, color: Color) -> Classes {
        self.cells[cell.index()].classes(color)
    }

    /// What a stone on `cell` makes on its second best line.
    pub fn second_best_line(&self, cell: Cell, color: Color) -> LineClass {
        self.classes(cell, color).second_best()
    }

    /// What a stone on `cell` makes on its best line.
    pub fn best_line(&self, cell: Cell, color: Color) -> LineClass {
        self.classes(cell, color).best()
    }

    pub fn code(&self, cell: Cell, color: Color) -> Code {
        self.cells[cell.index()].code(color)
    }

    pub fn threat(&self, cell: Cell, color: Color) -> Threat {
        self.code(cell, color).threat()
    }

    /// The cells where a stone of `color` makes exactly `threat`.
    pub fn cells_with(&self, color: Color, threat: Threat) -> &CellSet {
        &self.sets[color.index()][threat as usize]
    }

    pub fn count(&self, color: Color, threat: Threat) -> usize {
        usize::from(self.counts[color.index()][threat as usize])
    }

    pub fn has(&self, color: Color, threat: Threat) -> bool {
        self.count(color, threat) > 0
    }

    pub fn can_make_four(&self, color: Color) -> bool {
        Threat::FOURS.iter().any(|&threat| self.has(color, threat))
    }
}

const SIDE_KEY: u64 = scramble(1 << 40);

/// The Zobrist key of a stone. Computing it costs less than a table that misses the cache.
pub(super) fn stone_key(cell: Cell, color: Color) -> u64 {
    scramble((2 * cell.index() + color.index()) as u64)
}

/// The `SplitMix64` generator's output for `seed`.
const fn scramble(seed: u64) -> u64 {
    let mut z = (seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}
