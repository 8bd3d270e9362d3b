//! Opening rules: who lays the first stones, who may swap colours, and which fifth moves may be offered.
//!
//! An [`Opening`] follows one [`OpeningRule`] from the empty board until ordinary play begins.
//!
//! ```
//! use fivefold::opening::{Choice, Opening, OpeningRule, Seat, Step};
//! use fivefold::{Color, Rule, Size};
//!
//! let mut opening = Opening::new(OpeningRule::Soosorv8, Rule::Renju, Size::default())?;
//! for word in ["h8", "h9", "h10", "swap", "g9", "2", "stay", "i8"] {
//!     opening.choose(word.parse()?)?;
//! }
//! assert_eq!(opening.seat_of(Color::Black), Seat::Second);
//! assert_eq!(opening.step(), Some((Color::Black, Step::Offer)));
//!
//! let refusal = opening.choose(Choice::Point("i10".parse()?)).unwrap_err();
//! assert_eq!(refusal.to_string(), "i10 mirrors the offer i8");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod choice;
mod error;
mod mirror;
mod names;
mod rule;
mod state;
mod step;
#[cfg(any(test, feature = "testing"))]
#[doc(hidden)]
pub mod testing;
#[cfg(test)]
mod tests;

pub use choice::Choice;
pub use error::OpeningError;
pub use mirror::mirror_images;
pub use names::OpeningName;
pub use rule::OpeningRule;
pub use state::{Opening, Seat};
pub use step::{Area, Step};
