//! What an engine keeps between searches, within its memory limit.

use crate::search::{Budget, History, Table};

const MEGABYTE: u64 = 1 << 20;
/// For the program, its tables and its stacks. Hosts that mean a million bytes are allowed for too.
const OVERHEAD: u64 = 40 * MEGABYTE;
/// A generous guess, used only to size the table.
const NODES_PER_MILLISECOND: u64 = 2000;
const BYTES_PER_NODE: u64 = 12;

pub struct Storage {
    limit: u64,
    table: Option<Table>,
    history: Box<History>,
}

impl Default for Storage {
    fn default() -> Self {
        Self { limit: super::Engine::DEFAULT_MEMORY_LIMIT, table: None, history: Box::default() }
    }
}

impl Storage {
    pub fn set_limit(&mut self, bytes: u64) {
        self.limit = bytes;
        let largest = self.largest_table();
        self.table.take_if(|table| table.bytes() > largest);
    }

    pub fn forget(&mut self) {
        self.table = None;
        *self.history = History::default();
    }

    /// `None` if the system refuses even the smallest table.
    pub fn ready_for(&mut self, budget: &Budget) -> Option<(&Table, &mut History)> {
        let wanted = useful_bytes(budget).min(self.largest_table());
        // Growing loses the contents, so it must be worth it. The old table goes before the new one comes.
        self.table.take_if(|table| table.bytes() * 4 <= wanted);
        if self.table.is_none() {
            let mut sizes =
                std::iter::successors(Some(wanted), |&bytes| (bytes > Table::MIN_BYTES).then_some(bytes / 2));
            self.table = sizes.find_map(|bytes| Table::new(bytes).ok());
        }
        let table = self.table.as_mut()?;
        table.begin_search();
        Some((table, &mut self.history))
    }

    fn largest_table(&self) -> usize {
        let bytes = (self.limit - self.limit / 20).saturating_sub(OVERHEAD).max(MEGABYTE);
        usize::try_from(bytes).unwrap_or(usize::MAX / 4)
    }
}

/// A table far larger than a search can fill only costs page faults and cache misses.
fn useful_bytes(budget: &Budget) -> usize {
    let by_depth = 1 << (12 + budget.depth / 2).min(60);
    let by_time = budget.maximum.map_or(u64::MAX, |time| time.as_millis() as u64 * NODES_PER_MILLISECOND);
    let bytes = budget.nodes.min(by_depth).min(by_time).saturating_mul(BYTES_PER_NODE);
    bytes.min(usize::MAX as u64 / 8).next_power_of_two() as usize
}
