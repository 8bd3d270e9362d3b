//! The Smart Game Format, as the specification has it and as files in use depart from it.

mod read;
mod syntax;
mod write;

pub(super) use read::read_next;
pub(super) use syntax::{ensure_within_limits, follows_a_value, is_start};
pub(super) use write::write;
pub use write::{move_node, root_node};
