//! Proofs of a win, their file, and their check. Nothing here uses the threat tables.

mod error;
pub mod file;
mod verify;

use error::Flaw;
pub use error::VerifyError;
pub use verify::verify;

use crate::game::Point;

/// The winner's move, and its answers to the replies.
///
/// A reply that is not listed must lose to a five at once, or else to the default line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proof {
    pub attack: Point,
    pub replies: Vec<(Point, Proof)>,
    pub default: Option<Box<Proof>>,
}

impl Proof {
    pub fn leaf(attack: Point) -> Self {
        Self { attack, replies: Vec::new(), default: None }
    }

    /// The moves of the longest listed defence, the winner's first.
    pub fn longest_line(&self) -> Vec<Point> {
        let lines = self.replies.iter().map(|(reply, answer)| [vec![*reply], answer.longest_line()].concat());
        [vec![self.attack], lines.max_by_key(Vec::len).unwrap_or_default()].concat()
    }
}
