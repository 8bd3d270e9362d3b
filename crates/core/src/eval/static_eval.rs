//! A position's value, and how far from it a search is likely to end.

/// The worth of a position to the side to move, without a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StaticEval {
    pub value: i32,
    /// How far below the value a short search may end.
    pub downside: Uncertainty,
    /// And how far above.
    pub upside: Uncertainty,
    /// It takes in the likeliest moves too.
    pub is_refined: bool,
}

impl StaticEval {
    /// For a value that comes without an uncertainty of its own.
    pub fn typical(value: i32) -> Self {
        Self { value, ..Self::default() }
    }
}

/// A distance in units of a value, in few enough bits for a table entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Uncertainty(u8);

impl Uncertainty {
    pub const BITS: u32 = 3;
    /// Each is the last times the square root of two.
    const DISTANCES: [i32; 1 << Self::BITS] = [39, 55, 78, 110, 156, 220, 311, 440];
    const TYPICAL: i32 = 3;
    /// The natural logarithm of that factor, in units of a value.
    const STEP: i32 = 69;

    /// From the natural logarithm of its ratio to the typical distance, in units of a value.
    #[inline(always)]
    pub fn from_log_ratio(log_ratio: i32) -> Self {
        let level = (log_ratio + Self::TYPICAL * Self::STEP + Self::STEP / 2) / Self::STEP;
        Self(level.clamp(0, Self::DISTANCES.len() as i32 - 1) as u8)
    }

    pub fn distance(self) -> i32 {
        Self::DISTANCES[usize::from(self.0) % Self::DISTANCES.len()]
    }

    /// Each step is a factor of the square root of two.
    pub fn steps_above_typical(self) -> i32 {
        i32::from(self.0) - Self::TYPICAL
    }

    pub fn to_bits(self) -> u64 {
        self.0.into()
    }

    /// Reads the lowest [`Self::BITS`].
    pub fn from_bits(bits: u64) -> Self {
        Self((bits % (1 << Self::BITS)) as u8)
    }
}

/// The typical one.
impl Default for Uncertainty {
    fn default() -> Self {
        Self(Self::TYPICAL as u8)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::VALUE_UNIT;

    #[test]
    fn an_uncertainty_is_the_nearest_of_the_distances() {
        for log_ratio in -2000..2000 {
            let exact = (110.0 * (f64::from(log_ratio) / f64::from(VALUE_UNIT)).exp()).clamp(39.0, 440.0);
            let ratio = f64::from(Uncertainty::from_log_ratio(log_ratio).distance()) / exact;
            assert!((0.83..1.2).contains(&ratio), "{log_ratio} {ratio}");
        }
    }
}
