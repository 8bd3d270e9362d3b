//! Is there a forced win? Searches of fours (VCF) and of threats (VCT), and proofs of what they find.

mod fours;
mod hashing;
mod threats;
mod zone;

pub use fours::{Fours, Outcome as FoursOutcome};
pub use threats::{Threats, Verdict as ThreatsVerdict};
pub use zone::defences as defences_against;
