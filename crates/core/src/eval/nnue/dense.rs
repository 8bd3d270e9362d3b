//! A layer of integer weights, laid out for the kernels.

use super::{INPUT_ONE, WEIGHT_ONE};
use crate::simd::{Kernel, Sums};

/// For a pair of inputs and sixteen outputs: each output's two weights.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct PairWeights([i16; 32]);

/// The weights from `PAIRS` pairs of inputs to `GROUPS` groups of sixteen outputs.
pub struct Matrix<const PAIRS: usize, const GROUPS: usize>([[PairWeights; GROUPS]; PAIRS]);

impl<const PAIRS: usize, const GROUPS: usize> Matrix<PAIRS, GROUPS> {
    /// `weight` takes an input and an output.
    pub fn new(weight: impl Fn(usize, usize) -> i16) -> Self {
        let pair_weights = |pair: usize, group: usize| {
            PairWeights(std::array::from_fn(|i| weight(2 * pair + i % 2, 16 * group + i / 2)))
        };
        Self(std::array::from_fn(|pair| std::array::from_fn(|group| pair_weights(pair, group))))
    }

    #[inline(always)]
    pub fn add_products(
        &self,
        kernel: impl Kernel,
        mut sums: [Sums; GROUPS],
        inputs: &[i16],
    ) -> [Sums; GROUPS] {
        const { assert!(PAIRS.is_multiple_of(4)) };
        let pairs = inputs.as_chunks::<2>().0[..PAIRS].as_chunks::<4>().0;
        // Four pairs at a time, or the loop's own instructions would be a quarter of the work.
        for (pairs, weights) in pairs.iter().zip(self.0.as_chunks::<4>().0) {
            for (&pair, weights) in pairs.iter().zip(weights) {
                let repeated: [i16; 32] = bytemuck::cast([bytemuck::cast::<_, i32>(pair); 16]);
                for (sums, weights) in sums.iter_mut().zip(weights) {
                    *sums = kernel.add_pair_products(*sums, &repeated, &weights.0);
                }
            }
        }
        sums
    }
}

/// Biases on the scale of a matrix's products.
pub fn starting_sums<const GROUPS: usize>(biases: &[i16]) -> [Sums; GROUPS] {
    std::array::from_fn(|group| std::array::from_fn(|i| i32::from(biases[16 * group + i]) * INPUT_ONE))
}

/// A matrix, its biases and a rectifier.
pub struct Dense<const PAIRS: usize, const GROUPS: usize> {
    weights: Matrix<PAIRS, GROUPS>,
    biases: [Sums; GROUPS],
}

impl<const PAIRS: usize, const GROUPS: usize> Dense<PAIRS, GROUPS> {
    pub fn new(weight: impl Fn(usize, usize) -> i16, biases: &[i16]) -> Self {
        Self { weights: Matrix::new(weight), biases: starting_sums(biases) }
    }

    #[inline(always)]
    pub fn apply(&self, kernel: impl Kernel, inputs: &[i16], outputs: &mut [i16]) {
        rectified(&self.weights.add_products(kernel, self.biases, inputs), outputs);
    }
}

/// The positive part of a matrix's products, as the next layer's inputs.
#[inline(always)]
pub fn rectified<const GROUPS: usize>(sums: &[Sums; GROUPS], outputs: &mut [i16]) {
    for (output, sum) in outputs[..16 * GROUPS].iter_mut().zip(sums.as_flattened()) {
        *output = (sum >> WEIGHT_ONE.ilog2()).clamp(0, i16::MAX.into()) as i16;
    }
}

#[inline(always)]
pub fn total(sums: Sums) -> i32 {
    sums.iter().fold(0, |total, &sum| total.wrapping_add(sum))
}
