//! What the search of threats knows of each position, within a memory limit.

use super::hashing::{KeyMap, capacity_for};
use super::history::Precedent;
use crate::threat::Cell;

/// Proof and disproof numbers for the side to move (phi and delta): the work still needed to show that it
/// gets its way, and that it does not.
#[derive(Clone, Copy)]
pub struct Numbers {
    pub proof: f32,
    pub disproof: f32,
}

impl Numbers {
    pub const PROVEN: Self = Self { proof: 0.0, disproof: f32::INFINITY };
    pub const DISPROVEN: Self = Self { proof: f32::INFINITY, disproof: 0.0 };
    pub const UNLIMITED: Self = Self { proof: f32::INFINITY, disproof: f32::INFINITY };
}

/// A move, with its numbers for the side that plays it.
#[derive(Clone, Copy)]
pub struct Edge {
    pub cell: Cell,
    /// A four of the defender's, which most often only puts off the same attack.
    pub is_delay: bool,
    /// The best that its numbers allow for.
    pub precedent: Precedent,
    pub numbers: Numbers,
    /// How much the prior makes work under this move count against it.
    pub cost_factor: f32,
}

impl Edge {
    pub fn new(cell: Cell, numbers: Numbers) -> Self {
        Self { cell, is_delay: false, precedent: Precedent::None, numbers, cost_factor: 1.0 }
    }

    /// Stands for the attacks that are not listed.
    pub fn rest(numbers: Numbers) -> Self {
        Self::new(Cell::NONE, numbers)
    }

    pub fn is_rest(&self) -> bool {
        self.cell == Cell::NONE
    }

    pub fn is_proven(&self) -> bool {
        self.numbers.proof == 0.0
    }
}

/// What the allocator adds to each list of edges.
const LIST_OVERHEAD: usize = 16;

#[derive(Default)]
pub struct Node {
    /// The moves still in question. A settled position has its proven move alone, or none.
    pub edges: Vec<Edge>,
    /// The nodes spent below it, which it would take to find this again.
    pub work: u32,
}

pub struct Table {
    nodes: KeyMap<Node>,
    max_nodes: usize,
    edge_bytes: usize,
    max_edge_bytes: usize,
}

impl Table {
    pub fn new(bytes: usize) -> Self {
        let max_nodes = capacity_for::<(u64, Node)>(bytes / 3);
        Self { nodes: KeyMap::default(), max_nodes, edge_bytes: 0, max_edge_bytes: bytes / 2 }
    }

    /// The move known to give the side to move its way.
    pub fn proven_move(&self, key: u64) -> Option<Cell> {
        self.nodes.get(&key)?.edges.first().filter(|edge| edge.is_proven()).map(|edge| edge.cell)
    }

    /// Lends out a position, until [`Table::store`] takes it back. No line of play comes to it twice.
    pub fn take(&mut self, key: u64) -> Option<Node> {
        let node = std::mem::take(self.nodes.get_mut(&key)?);
        self.edge_bytes -= node.edge_bytes();
        Some(node)
    }

    pub fn store(&mut self, key: u64, mut node: Node) {
        match node.edges.iter().find(|edge| edge.is_proven()) {
            Some(&proven) => node.edges = vec![proven],
            // A refuted attack must not count among the rest again.
            None if node.edges.iter().any(Edge::is_rest) => {}
            None => node.edges.retain(|edge| edge.numbers.disproof > 0.0),
        }
        if node.edges.len() <= node.edges.capacity() / 2 {
            node.edges.shrink_to_fit();
        }
        if self.nodes.len() >= self.max_nodes || self.edge_bytes >= self.max_edge_bytes {
            self.collect_garbage();
        }
        self.edge_bytes += node.edge_bytes();
        self.nodes.insert(key, node);
    }

    /// Forgets the positions that took least work, until half of the room is free.
    fn collect_garbage(&mut self) {
        let mut least_work = 1;
        while self.nodes.len() > self.max_nodes / 2 || self.edge_bytes > self.max_edge_bytes / 2 {
            least_work *= 4;
            self.nodes.retain(|_, node| u64::from(node.work) >= least_work);
            self.edge_bytes = self.nodes.values().map(Node::edge_bytes).sum();
        }
        // Removal leaves marks that count as full buckets, and would make the map double.
        self.nodes.shrink_to_fit();
    }
}

impl Node {
    fn edge_bytes(&self) -> usize {
        match self.edges.capacity() {
            0 => 0,
            count => count * size_of::<Edge>() + LIST_OVERHEAD,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_table_keeps_within_its_bytes_and_keeps_the_costliest_work() {
        const BYTES: usize = 1 << 18;
        let mut table = Table::new(BYTES);
        let rng = &mut fastrand::Rng::with_seed(1);
        table.store(0, Node { edges: vec![Edge::new(Cell::NONE, Numbers::PROVEN)], work: 1 << 20 });
        for _ in 0..20_000 {
            let edges = vec![Edge::new(Cell::NONE, Numbers { proof: 1.0, disproof: 1.0 }); rng.usize(..40)];
            table.store(rng.u64(1..), Node { edges, work: rng.u32(..100) });
            assert!(table.edge_bytes + table.nodes.capacity() * size_of::<(u64, Node)>() < BYTES);
        }
        assert_eq!(table.proven_move(0), Some(Cell::NONE));
    }
}
