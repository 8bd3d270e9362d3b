//! What an engine keeps between searches, within its memory limit.

use fivefold_core::search::{Budget, History, TranspositionTable, typical_nodes};

const MEGABYTE: u64 = 1 << 20;
/// For the program, its tables and its stacks.
const OVERHEAD: u64 = 40 * MEGABYTE;
const BYTES_PER_NODE: u64 = 20;

/// For each helper thread's stack and sums.
const THREAD_OVERHEAD: u64 = 3 * MEGABYTE;
/// The address space that a thread's first allocation may claim: glibc maps 128 MB, and keeps half as an arena.
const ARENA: u64 = if cfg!(all(target_os = "linux", target_env = "gnu")) { 128 * MEGABYTE } else { 0 };
/// Left free beside a table, for what a search allocates as it goes.
const HEADROOM: u64 = 16 * MEGABYTE;

#[derive(Default)]
pub struct Storage {
    limit: Option<u64>,
    table_limit: Option<u64>,
    /// Another engine has half of the memory.
    is_halved: bool,
    helpers: usize,
    /// The most helpers that a search has had. Their arenas serve the later ones.
    most_helpers: usize,
    /// A table for at least so many nodes, where many short searches are to share it.
    planned_nodes: u64,
    table: Option<TranspositionTable>,
    history: History,
}

impl Storage {
    pub fn set_limit(&mut self, bytes: u64) {
        self.limit = Some(bytes);
        self.shrink();
    }

    pub fn set_table_limit(&mut self, bytes: u64) {
        self.table_limit = Some(bytes);
        self.shrink();
    }

    pub fn set_threads(&mut self, count: usize) {
        self.helpers = count - 1;
        self.shrink();
    }

    /// Gives half of the memory to a second engine, which takes turns with this one, until [`Storage::rejoin`].
    pub fn split(&mut self) -> Self {
        self.is_halved = true;
        self.shrink();
        Self { table: None, history: History::default(), ..*self }
    }

    pub fn rejoin(&mut self) {
        self.is_halved = false;
    }

    pub fn plan_for(&mut self, nodes: u64) {
        self.planned_nodes = nodes;
    }

    pub fn table(&self) -> Option<&TranspositionTable> {
        self.table.as_ref()
    }

    pub fn clear(&mut self) {
        self.table = None;
        self.history = History::default();
    }

    /// The table, the history and the number of helper threads. `None` if the system refuses even the smallest table.
    pub fn ready_for(&mut self, budget: &Budget) -> Option<(&TranspositionTable, &mut History, usize)> {
        let (helpers, largest) = self.divide_memory();
        let wanted = useful_bytes(budget, self.planned_nodes).saturating_mul(1 + helpers).min(largest);
        // Growing loses the contents, so it must be worth it. The old table goes before the new one comes.
        self.table.take_if(|table| table.bytes() <= wanted / 4);
        if self.table.is_none() {
            let _headroom = reserved(HEADROOM);
            let mut sizes = std::iter::successors(Some(wanted), |&bytes| {
                (bytes > TranspositionTable::MIN_BYTES).then_some(bytes / 2)
            });
            self.table = sizes.find_map(TranspositionTable::new);
        }
        let helpers = self.affordable_helpers(helpers);
        let table = self.table.as_mut()?;
        table.begin_search();
        Some((table, &mut self.history, helpers))
    }

    /// Frees the table for the solvers, and gives the threads and the bytes that they may use.
    pub fn release_for_solver(&mut self) -> (usize, usize) {
        self.clear();
        let (helpers, bytes) = self.divide_memory();
        let mut sizes = std::iter::successors(Some(bytes), |&bytes| (bytes > 1).then_some(bytes / 2));
        let granted = sizes.find_map(|bytes| Some((bytes, reserved(bytes as u64 + HEADROOM)?)));
        (1 + self.affordable_helpers(helpers), granted.map_or(0, |(bytes, _)| bytes))
    }

    /// As many of the `wanted` helpers as the system has room for. One that starts and then finds no memory
    /// would abort the process.
    fn affordable_helpers(&mut self, wanted: usize) -> usize {
        if wanted == 0 {
            return 0;
        }
        let _headroom = reserved(HEADROOM);
        let needs = |helper| THREAD_OVERHEAD + if helper < self.most_helpers { 0 } else { ARENA };
        let rooms: Vec<_> = (0..wanted).map(needs).map_while(reserved).collect();
        self.most_helpers = self.most_helpers.max(rooms.len());
        rooms.len()
    }

    fn shrink(&mut self) {
        let largest = self.divide_memory().1;
        self.table.take_if(|table| table.bytes() > largest);
    }

    /// The helper threads that the limits allow, and the largest table beside them.
    fn divide_memory(&self) -> (usize, usize) {
        let default = if self.table_limit.is_some() { u64::MAX } else { super::Engine::DEFAULT_MEMORY_LIMIT };
        let limit = self.limit.unwrap_or(default);
        // A twentieth less, for hosts whose megabyte is a million bytes.
        let free = (limit - limit / 20).saturating_sub(OVERHEAD);
        let helpers = (self.helpers as u64).min(free / 2 / THREAD_OVERHEAD);
        let whole = (free - helpers * THREAD_OVERHEAD).min(self.table_limit.unwrap_or(u64::MAX));
        let table = (whole >> u8::from(self.is_halved)).max(MEGABYTE);
        (helpers as usize, usize::try_from(table).unwrap_or(usize::MAX / 4))
    }
}

/// Holds address space, if the system grants it. No page of it is touched.
fn reserved(bytes: u64) -> Option<Vec<u8>> {
    let mut room = Vec::new();
    room.try_reserve_exact(usize::try_from(bytes).ok()?).ok()?;
    Some(std::hint::black_box(room))
}

/// A table far larger than a search can fill only costs page faults and cache misses.
fn useful_bytes(budget: &Budget, planned_nodes: u64) -> usize {
    let by_depth = 1 << (12 + budget.depth / 2).min(60);
    // Under a clock the table also serves the next move.
    let by_time = budget.maximum.map_or(u64::MAX, |time| typical_nodes(time.saturating_mul(2)));
    let bytes = budget.nodes.min(by_depth).min(by_time).max(planned_nodes).saturating_mul(BYTES_PER_NODE);
    bytes.min(usize::MAX as u64 / 8).next_power_of_two() as usize
}
