//! Iterative-deepening principal variation search, with a search of fours at its leaves.
//!
//! Pruning may hide a win, but never invents one: a node scores as lost only when every legal move was
//! refuted or lies outside an exact defence set.

mod blocks;
mod budget;
mod calibration;
mod claims;
mod cutoffs;
mod handicap;
mod hash_slots;
mod history;
mod move_cost;
mod move_loop;
mod node;
mod params;
mod picker;
mod pruning;
mod quiescence;
mod result;
mod root;
mod root_move;
mod score;
mod searcher;
mod shortlists;
mod table;
mod threads;
mod work_sharing;
#[cfg(test)]
mod work_sharing_tests;
mod zugzwang;

pub use budget::{Budget, typical_nodes};
pub use calibration::reported_percent;
pub use history::History;
pub use params::{Params, Tunable, Tuning};
pub use result::{SearchResult, Variation};
pub use root_move::Query;
pub use score::Score;
pub use searcher::Resources;
pub use table::TranspositionTable;
pub use threads::search;
pub use zugzwang::may_be_zugzwang;

/// Depths are counted in fractions of a ply.
type Depth = i32;
const PLY: Depth = 32;
/// The most iterations.
pub const MAX_DEPTH: u32 = 100;
/// No line is followed further than this.
const MAX_PLY: usize = 160;
