//! How much a record may hold. Together these keep a reader within about a gigabyte.

use super::{RecordError, Result};
use fivefold_rules::Size;

/// Of a file that is read whole, and of the text in one record.
pub const MAX_BYTES: usize = 200_000_000;
pub const MAX_NODES: usize = 10_000_000;
/// Some programs nest every move of a game.
pub const MAX_NESTING: usize = 2000;
/// Comments, labels, set-up stones and all other values of properties.
pub const MAX_VALUES: usize = 16_000_000;
pub const MAX_VALUES_IN_A_NODE: usize = 4000;
/// Of one comment or other value.
pub const MAX_VALUE_BYTES: usize = 10_000_000;
/// Of a line that holds one game.
pub const MAX_LINE_BYTES: usize = 1_000_000;
/// Every stone could follow a pass.
pub const MAX_TURNS: usize = 2 * Size::MAX_AREA + 2;
/// Of one game or one row of a table in a `.rif` file, which may itself have any length.
pub const MAX_ELEMENT_BYTES: u64 = 1_000_000;
/// Of the rules, players and tournaments in a `.rif` file together.
pub const MAX_TABLE_ROWS: usize = 1_000_000;

/// Refuses a value before any copy of it is made.
pub fn ensure_value_fits(bytes: usize) -> Result<()> {
    if bytes > MAX_VALUE_BYTES {
        return Err(RecordError::past_limit(MAX_VALUE_BYTES, "bytes in one comment"));
    }
    Ok(())
}
