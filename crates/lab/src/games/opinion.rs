//! What a teacher network makes of a position.

use arrayvec::ArrayVec;

use super::unpack_point;
use fivefold_rules::Point;

pub const MAX_MOVES: usize = 8;
const NO_MOVE: u16 = u16::MAX;
/// A share is stored as this many times its negative logarithm.
const SHARE_STEPS: f32 = 12.0;

/// As a file has it: the chances of a win and of a loss in 65,535ths, and then the moves. Each is a point
/// (9 bits) and its share of the policy (7). A point may stand twice, and its shares then add up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Opinion([u16; 2 + MAX_MOVES]);

impl Opinion {
    pub const LEN: usize = size_of::<Self>();

    pub(super) fn parse(bytes: &[u8; Self::LEN]) -> Self {
        Self(std::array::from_fn(|at| u16::from_le_bytes([bytes[2 * at], bytes[2 * at + 1]])))
    }

    pub(super) fn bytes(self) -> impl Iterator<Item = u8> {
        self.0.into_iter().flat_map(u16::to_le_bytes)
    }

    /// The mover's chances of a win, a draw and a loss.
    pub fn outcome(&self) -> [f32; 3] {
        let [win, loss] = [self.0[0], self.0[1]].map(f32::from);
        let whole = (win + loss).max(u16::MAX.into());
        [win, whole - win - loss, loss].map(|chance| chance / whole)
    }

    pub fn moves(&self) -> ArrayVec<(Point, f32), MAX_MOVES> {
        let unpack = |&bits: &u16| (unpack_point(bits.into()), (-f32::from(bits >> 9) / SHARE_STEPS).exp());
        self.0[2..].iter().filter(|&&bits| bits != NO_MOVE).map(unpack).collect()
    }
}
