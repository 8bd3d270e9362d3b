//! The fast part of the engine, free of I/O: threats, the NNUE evaluation, the solvers and the search.
//!
//! It is one crate because its hot loops must be inlined into each other.

pub mod clock;
pub mod eval;
pub mod memory;
pub mod search;
pub mod simd;
pub mod solve;
pub mod threat;
