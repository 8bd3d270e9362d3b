//! Game trees and their files, and proofs with their check.

#![warn(missing_docs)]

mod bdt;
mod ccgc;
mod diagram;
mod encoding;
mod error;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzz;
mod given;
mod info;
mod json;
mod limits;
mod lines;
mod links;
mod model;
mod moves;
mod node;
mod opening;
mod piskvork;
mod playok;
pub mod proof;
mod property;
mod raw;
mod reader;
mod renlib;
mod replay;
mod rif;
mod sgf;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod writer;
mod xml;
mod yixin;

pub use diagram::is_first_line as starts_diagram;
pub use encoding::{decode, detect as detect_encoding, is_doubtful, sample as encoding_sample};
pub use error::RecordError;
use error::{Result, malformed};
pub use info::{GameResult, Info};
pub use model::Record;
pub use node::Node;
pub use reader::EXTENSIONS;
pub use reader::{Reader, Records};
pub use replay::Fouls;
pub use tree::NodeId;
pub use writer::Format;
