//! Make and undo, with every empty cell's classes and the cells of every threat kept current.

use super::cell::Direction;
use super::code::Classes;
use super::lines::{LineWords, Lines};
use super::{Cell, CellSet, Code, LineClass, RuleKind, Threat};
use crate::game::{Color, Game};

/// One cell for both colours: Black in the low half of each word, White in the high half.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(align(8))]
struct CellState {
    classes: u32,
    codes: u32,
}

const fn half(pair: u32, color: Color) -> u16 {
    (pair >> (16 * color.index())) as u16
}

/// What a move did to one cell.
#[derive(Clone, Copy, Default)]
pub struct Change {
    old: CellState,
    new_codes: u32,
    cell: Cell,
}

impl Change {
    /// The cell's code for `color`, before and after.
    #[inline]
    pub fn codes(&self, color: Color) -> (Code, Code) {
        (Code(half(self.old.codes, color)), Code(half(self.new_codes, color)))
    }
}

/// Room for the stone's own cell and ten along each line, rounded up to spare bounds checks.
const LOG_LEN: usize = 64;

type Cells = [CellState; Cell::COUNT];

/// One move, and all that it takes to undo it.
struct Frame {
    changes: [Change; LOG_LEN],
    change_count: usize,
    /// For each colour, a bit for each change, the last one lowest, that moved its cell to another threat.
    reranked: [u64; 2],
    counts_before: [ThreatCounts; 2],
}

type ThreatCounts = [u16; Threat::LIMIT];

pub struct Position<R> {
    pub(super) lines: Lines<R>,
    cells: Cells,
    /// By colour and threat. Stones count as [`Threat::None`] only if they came after the start.
    sets: [[CellSet; Threat::LIMIT]; 2],
    counts: [ThreatCounts; 2],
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
        let (board, size) = (game.board(), game.size());
        // The rule and size are part of the key, so that one table can serve any game.
        let setting =
            [game.rule().index(), size.width(), size.height()].iter().fold(1, |all, part| all << 8 | part);
        let mut position = Self {
            lines: Lines::new(game.rule(), board),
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
        for color in Color::BOTH {
            let classes = self.lines.classes(cell, color);
            let code = self.lines.tables.code::<R>(classes, color);
            let state = &mut self.cells[cell.index()];
            state.classes |= u32::from(classes.0) << (16 * color.index());
            state.codes |= u32::from(code.0) << (16 * color.index());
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
        frame.record_changes(cell, &self.lines, &mut self.cells);
        frame.for_each_reranking(|cell, color, old, new| {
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
        for change in &frame.changes[..frame.change_count] {
            self.cells[change.cell.index()] = change.old;
        }
        frame.for_each_reranking(|cell, color, old, new| {
            self.sets[color][old].toggle(cell);
            self.sets[color][new].toggle(cell);
        });
        self.counts = frame.counts_before;
        self.near.truncate(self.ply + 1);
        let cell = frame.changes[0].cell;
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
        (self.side, self.key) = (!self.side, self.key ^ SIDE_KEY);
        let result = visit(self);
        (self.side, self.key) = (!self.side, self.key ^ SIDE_KEY);
        result
    }

    /// Room for every frame is reserved at the start, so this never allocates.
    #[cold]
    fn add_frame(&mut self) {
        self.frames.push(Frame {
            changes: [Change::default(); LOG_LEN],
            change_count: 0,
            reranked: [0; 2],
            counts_before: self.counts,
        });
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
        self.ply.checked_sub(back).map_or(Cell::NONE, |ply| self.frames[ply].changes[0].cell)
    }

    /// What the move made at `ply` changed.
    pub fn changes(&self, ply: usize) -> &[Change] {
        let frame = &self.frames[ply];
        &frame.changes[..frame.change_count]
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
            near.insert_neighbourhood(frame.changes[0].cell);
            self.near.push(near);
        }
        near &= &self.empty;
        near
    }

    pub(super) fn classes(&self, cell: Cell, color: Color) -> Classes {
        Classes(half(self.cells[cell.index()].classes, color))
    }

    /// What a stone on `cell` makes on its second best line.
    pub fn second_best_line(&self, cell: Cell, color: Color) -> LineClass {
        let [a, b, c, d] = Direction::ALL.map(|direction| self.classes(cell, color).get(direction));
        a.max(b).min(c.max(d)).max(a.min(b)).max(c.min(d))
    }

    /// What a stone on `cell` makes on its best line.
    pub fn best_line(&self, cell: Cell, color: Color) -> LineClass {
        Direction::ALL
            .map(|direction| self.classes(cell, color).get(direction))
            .into_iter()
            .fold(LineClass::Dead, Ord::max)
    }

    pub fn code(&self, cell: Cell, color: Color) -> Code {
        Code(half(self.cells[cell.index()].codes, color))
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

impl Frame {
    /// Updates and logs the cells that see the new stone.
    #[inline]
    fn record_changes<R: RuleKind>(&mut self, stone: Cell, lines: &Lines<R>, cells: &mut Cells) {
        let mut log = Log { changes: &mut self.changes, count: 0, reranked: [0; 2] };
        log.replace(stone, cells, CellState::default());
        // Spelled out, so that each line's shifts and strides are constants.
        log.update_line(stone, Direction::Row, lines, cells);
        log.update_line(stone, Direction::Column, lines, cells);
        log.update_line(stone, Direction::Diagonal, lines, cells);
        log.update_line(stone, Direction::AntiDiagonal, lines, cells);
        (self.change_count, self.reranked) = (log.count, log.reranked);
    }

    /// Visits each cell that changed threat, with the colour and its old and new threat.
    #[inline]
    fn for_each_reranking(&self, mut visit: impl FnMut(Cell, usize, usize, usize)) {
        for (color, mut reranked) in Color::BOTH.into_iter().zip(self.reranked) {
            while reranked != 0 {
                let change =
                    &self.changes[(self.change_count - 1 - reranked.trailing_zeros() as usize) % LOG_LEN];
                let (old, new) = change.codes(color);
                visit(change.cell, color.index(), old.threat_index(), new.threat_index());
                reranked &= reranked - 1;
            }
        }
    }
}

/// A frame while it is written. Its work is free of branches but for the loops.
struct Log<'a> {
    changes: &'a mut [Change; LOG_LEN],
    count: usize,
    reranked: [u64; 2],
}

impl Log<'_> {
    #[inline(always)]
    fn update_line<R: RuleKind>(
        &mut self,
        stone: Cell,
        direction: Direction,
        lines: &Lines<R>,
        cells: &mut Cells,
    ) {
        const CLASS_PAIR: u32 = 0x000F_000F;
        let (tables, shift) = (lines.tables, 4 * direction as usize);
        let line = lines.words.window(stone, direction, 2 * R::REACH);
        for (cell, bit) in lines.words.empty_neighbours(stone, direction, R::REACH) {
            let pair = u32::from(tables.class_pair::<R>(line >> bit));
            let classes = cells[cell.index()].classes & !(CLASS_PAIR << shift)
                | ((pair | pair << 12) & CLASS_PAIR) << shift;
            let code = |color| u32::from(tables.code::<R>(Classes(half(classes, color)), color).0);
            self.replace(
                cell,
                cells,
                CellState { classes, codes: code(Color::Black) | code(Color::White) << 16 },
            );
        }
    }

    #[inline(always)]
    fn replace(&mut self, cell: Cell, cells: &mut Cells, new: CellState) {
        let old = std::mem::replace(&mut cells[cell.index()], new);
        for (color, reranked) in Color::BOTH.into_iter().zip(&mut self.reranked) {
            *reranked =
                *reranked * 2 + u64::from(half(old.codes ^ new.codes, color) & Code::THREAT_BITS != 0);
        }
        self.changes[self.count % LOG_LEN] = Change { old, new_codes: new.codes, cell };
        self.count += 1;
    }
}

const SIDE_KEY: u64 = scramble(1 << 40);

fn stone_key(cell: Cell, color: Color) -> u64 {
    scramble((2 * cell.index() + color.index()) as u64)
}

/// The `SplitMix64` generator's output for `seed`.
const fn scramble(seed: u64) -> u64 {
    let mut z = (seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}
