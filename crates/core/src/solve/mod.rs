//! Is there a forced win? Searches of fours (VCF) and of threats (VCT), and proofs of what they find.

mod budget;
mod estimates;
mod fours;
mod hashing;
mod history;
mod shortest;
mod table;
#[cfg(test)]
mod tests;
mod threats;
mod zone;

pub use budget::Budget;
pub use fours::Fours;
pub use shortest::{Attacks, Shortest};
pub use threats::Threats;
pub use zone::defences as defences_against;

/// What a search has shown of the attacker's win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome<W> {
    Win(W),
    /// There is none of the kind that the search looks for.
    None,
    /// The budget ran out.
    Unknown,
}
