//! Games and libraries as players store them: trees of moves with comments and labels.
//!
//! A [`Reader`] tells the format from the content, and yields each [`Record`] of a file.
//!
//! ```
//! use fivefold::record::{Format, Info, Record};
//!
//! let mut record: Record = "(;RU[Renju]PB[Ann];B[hh](;W[ii]C[Indirect])(;W[hi]))".parse()?;
//! assert_eq!(record.info(Info::Black), Some("Ann"));
//! assert_eq!(record.game()?.moves().len(), 2);
//!
//! let last = record.main_line().last().expect("at least the root").id();
//! let reply = record.add_move(last, "i7".parse()?)?;
//! record.set_comment(reply, "A sure win")?;
//!
//! let mut text = Vec::new();
//! let lost = record.write(Format::Moves, &mut text)?;
//! assert_eq!(text, b"h8i9i7\n");
//! assert_eq!(lost, ["1 variation", "2 comments", "the players", "the rule"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bdt;
mod ccgc;
mod diagram;
mod encoding;
mod error;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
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
mod property;
#[cfg(feature = "web")]
mod raw;
mod reader;
mod renlib;
mod replay;
mod rif;
pub(crate) mod sgf;
#[cfg(test)]
mod tests;
mod text;
mod tree;
mod writer;
mod xml;
mod yixin;

#[cfg(feature = "cli")]
pub(crate) use diagram::is_first_line as starts_diagram;
#[cfg(feature = "cli")]
pub(crate) use encoding::{decode, detect as detect_encoding, is_doubtful, sample as encoding_sample};
pub use error::RecordError;
pub(crate) use error::{Result, malformed};
pub use info::{GameResult, Info};
pub use model::Record;
pub use node::Node;
#[cfg(feature = "cli")]
pub(crate) use reader::EXTENSIONS;
pub use reader::{Reader, Records};
#[cfg(feature = "web")]
pub(crate) use replay::Fouls;
pub use tree::NodeId;
pub use writer::Format;
