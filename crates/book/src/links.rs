//! The moves between a table's positions, for a walk through many of them.
//!
//! A database has no links, and trying every point of every position is slow. But an entry has few stones that can
//! be its last, so the links are found backwards, by Zobrist hashes. Hashes can collide, so a move from here is
//! only a candidate, to be looked up.

use super::position::{Position, side_to_move, stones_of};
use super::table::Table;
use fivefold_rules::{Color, Point, Size, Symmetry};

/// In the Bloom filter. With four bits set for each, about one other position in 200 passes.
const POSITIONS_PER_WORD: usize = 4;
const EDGES_PER_RANGE: usize = 8;
/// An edge is a position's hash above the number of a point.
const POINT_BITS: u32 = 9;

/// A hash for each orientation. The least is the same in all of them.
type Hashes = [u64; 8];

pub struct Links {
    size: Size,
    /// Of a stone of each colour, row by row.
    stone_hashes: [Vec<Hashes>; 2],
    /// A Bloom filter of the positions.
    filter: Vec<u64>,
    /// Sorted. Each point is in the orientation of the least hash.
    edges: Vec<u64>,
    /// Where each range of equal width starts in `edges`, and where the last ends. A binary search would miss
    /// the cache at every step.
    directory: Vec<usize>,
    count: usize,
}

impl Links {
    /// Among `start` and the entries that have its rule and board.
    pub fn new(table: &Table, start: &Position) -> Self {
        let size = start.size();
        let keys = || table.iter().map(|record| record.0).filter(|key| key.starts_with(start.head()));
        let count = keys().count();
        let filter = vec![0; (count / POSITIONS_PER_WORD).next_power_of_two()];
        let mut this = Self {
            size,
            stone_hashes: stone_hashes(size),
            filter,
            edges: Vec::new(),
            directory: Vec::new(),
            count,
        };
        this.add_to_filter(start.stones());
        keys().for_each(|key| this.add_to_filter(stones_of(key, size)));

        let mut edges = Vec::with_capacity(count);
        for key in keys() {
            let hashes = this.hashes(stones_of(key, size));
            for stone in stones_of(key, size).filter(|stone| stone.1 != side_to_move(key)) {
                let before = this.toggled(&hashes, stone);
                if this.may_hold(&before) {
                    let place = this.ways_to_least(&before).find_map(|way| way.apply(stone.0, size));
                    edges.extend(place.map(|place| least(&before) << POINT_BITS | index(place, size) as u64));
                }
            }
        }
        edges.sort_unstable();
        let ranges = edges.len() / EDGES_PER_RANGE + 1;
        let mut directory = vec![0; ranges + 1];
        edges.iter().for_each(|&edge| directory[range_of(edge, ranges) + 1] += 1);
        (1..=ranges).for_each(|range| directory[range] += directory[range - 1]);
        Self { edges, directory, ..this }
    }

    /// The number of entries.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Every move that leads from an entry, or from the start, to an entry.
    pub fn moves(&self, position: &Position) -> Vec<Point> {
        let hashes = self.hashes(position.stones());
        let first = least(&hashes) << POINT_BITS;
        let range = range_of(first, self.directory.len() - 1);
        let edges = self.edges[self.directory[range]..self.directory[range + 1]].iter();
        let numbers = edges.map(|edge| edge ^ first).filter(|number| number >> POINT_BITS == 0);
        let width = self.size.width() as u64;
        let places = numbers.map(|number| Point::new((number % width) as u8, (number / width) as u8));
        let points = places.flat_map(|place| {
            self.ways_to_least(&hashes).filter_map(move |way| way.inverse().apply(place, self.size))
        });
        points.filter(|&point| position.stone(point).is_none()).collect()
    }

    /// Whether an entry of `table` leads to `position` by another move than `last`, or a mirror image of it.
    pub fn has_other_parent(&self, table: &Table, position: &Position, last: Point) -> bool {
        let hashes = self.hashes(position.stones());
        let others = position.stones().filter(|stone| stone.1 != position.to_move() && stone.0 != last);
        let likely = others.filter(|&stone| self.may_hold(&self.toggled(&hashes, stone)));
        let mut keys = likely.filter_map(|stone| position.key_before(stone.0));
        keys.any(|key| table.get(&key).is_some() && Some(key) != position.key_before(last))
    }

    fn hashes(&self, stones: impl Iterator<Item = (Point, Color)>) -> Hashes {
        stones.fold([0; 8], |hashes, stone| self.toggled(&hashes, stone))
    }

    fn toggled(&self, hashes: &Hashes, (point, color): (Point, Color)) -> Hashes {
        let stone = &self.stone_hashes[color.index()][index(point, self.size)];
        std::array::from_fn(|at| hashes[at] ^ stone[at])
    }

    /// More than one if the position is symmetric.
    fn ways_to_least(&self, hashes: &Hashes) -> impl Iterator<Item = Symmetry> {
        let least = least(hashes);
        Symmetry::keeping(self.size).iter().zip(hashes).filter(move |way| *way.1 == least).map(|way| *way.0)
    }

    fn add_to_filter(&mut self, stones: impl Iterator<Item = (Point, Color)>) {
        let (word, bits) = self.place_in_filter(&self.hashes(stones));
        self.filter[word] |= bits;
    }

    fn may_hold(&self, hashes: &Hashes) -> bool {
        let (word, bits) = self.place_in_filter(hashes);
        self.filter[word] & bits == bits
    }

    /// The highest bits of a least hash are mostly zero, so they are not used.
    fn place_in_filter(&self, hashes: &Hashes) -> (usize, u64) {
        let hash = least(hashes);
        let bits = (0..4).fold(0, |bits, field| bits | 1 << (hash >> (6 * field) & 63));
        ((hash >> 24) as usize & (self.filter.len() - 1), bits)
    }
}

/// A board that is not square has four orientations, which stand twice.
fn stone_hashes(size: Size) -> [Vec<Hashes>; 2] {
    let mut rng = fastrand::Rng::with_seed(0);
    Color::BOTH.map(|_| {
        let numbers: Vec<_> = size.points().map(|_| rng.u64(..)).collect();
        let number = |point, at: usize| {
            let symmetry = Symmetry::keeping(size)[at % Symmetry::keeping(size).len()];
            symmetry.apply(point, size).map_or(0, |image| numbers[index(image, size)])
        };
        size.points().map(|point| std::array::from_fn(|at| number(point, at))).collect()
    })
}

/// The edges of one position share a range.
fn range_of(edge: u64, ranges: usize) -> usize {
    ((u128::from(edge >> POINT_BITS << POINT_BITS) * ranges as u128) >> u64::BITS) as usize
}

fn least(hashes: &Hashes) -> u64 {
    hashes.iter().copied().fold(u64::MAX, u64::min)
}

fn index(point: Point, size: Size) -> usize {
    usize::from(point.y) * size.width() + usize::from(point.x)
}
