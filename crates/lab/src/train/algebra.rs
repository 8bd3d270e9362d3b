//! Floating-point vectors and layers, on the kernels. Every length is a multiple of sixteen.

use std::array::from_fn;

use fivefold_core::simd::{Floats, Kernel, Simd, Task};

const LANES: usize = 16;

/// Replaces each part of `targets` by `operation` of it and the same part of `others`.
#[inline(always)]
fn combine<const N: usize>(
    targets: &mut [f32; N],
    others: &[f32; N],
    operation: impl Fn(Floats, Floats) -> Floats,
) {
    const { assert!(N.is_multiple_of(LANES)) };
    for (target, &other) in targets.as_chunks_mut().0.iter_mut().zip(others.as_chunks().0) {
        *target = operation(*target, other);
    }
}

pub fn transposed<const IN: usize, const OUT: usize>(matrix: &[[f32; OUT]; IN]) -> [[f32; IN]; OUT] {
    from_fn(|output| from_fn(|input| matrix[input][output]))
}

/// Starts on a cache line. A vector that straddles two costs twice as much to load or store.
#[derive(Clone, Copy, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Aligned<T>(pub T);

/// Runs plain loops with the fastest instructions. Mark `work`, and all that it calls, `#[inline(always)]`.
pub fn vectorised(work: impl FnOnce()) {
    struct Plain<F>(F);

    impl<F: FnOnce()> Task for Plain<F> {
        type Output = ();

        #[inline(always)]
        fn run(self, _: impl Kernel) {
            self.0();
        }
    }
    Simd::default().run(Plain(work));
}

#[inline(always)]
pub fn add(sums: &mut [f32], terms: &[f32]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

pub trait Algebra: Kernel {
    #[inline(always)]
    fn add_scaled<const N: usize>(self, sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
        combine(
            sums,
            terms,
            #[inline(always)]
            |sum, term| self.multiply_add(term, [scale; LANES], sum),
        );
    }

    #[inline(always)]
    fn add_to<const N: usize>(self, sums: &mut [f32; N], terms: &[f32; N]) {
        self.add_scaled(sums, terms, 1.0);
    }

    /// Adds `a[i] * b[i]` to each `sums[i]`.
    #[inline(always)]
    fn add_products<const N: usize>(self, sums: &mut [f32; N], a: &[f32; N], b: &[f32; N]) {
        let factors = a.as_chunks().0.iter().zip(b.as_chunks().0);
        for (sum, (&a, &b)) in sums.as_chunks_mut().0.iter_mut().zip(factors) {
            *sum = self.multiply_add(a, b, *sum);
        }
    }

    /// `deltas`, less those of outputs that the rectifier cut off.
    #[inline(always)]
    fn gated<const N: usize>(self, deltas: &[f32; N], outputs: &[f32; N]) -> [f32; N] {
        let mut passed = *deltas;
        combine(
            &mut passed,
            outputs,
            #[inline(always)]
            |delta, output| self.where_positive(output, delta),
        );
        passed
    }

    #[inline(always)]
    fn rectified<const N: usize>(self, sums: &[f32; N]) -> [f32; N] {
        self.gated(sums, sums)
    }

    #[inline(always)]
    fn dot<const N: usize>(self, a: &[f32; N], b: &[f32; N]) -> f32 {
        let mut lanes = [0.0; LANES];
        for (&a, &b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
            lanes = self.multiply_add(a, b, lanes);
        }
        // By halves, since the compiler may not reorder a sum of floats itself.
        let eight: [f32; 8] = from_fn(|i| lanes[i] + lanes[i + 8]);
        let four: [f32; 4] = from_fn(|i| eight[i] + eight[i + 4]);
        (four[0] + four[2]) + (four[1] + four[3])
    }

    /// `start` plus each row of `matrix` times its input.
    #[inline(always)]
    fn weighted_sum<const IN: usize, const OUT: usize>(
        self,
        inputs: &[f32; IN],
        matrix: &[[f32; OUT]; IN],
        start: &[f32; OUT],
    ) -> [f32; OUT] {
        const { assert!(IN.is_multiple_of(2)) };
        // Two running sums, so that each addition need not wait for the last.
        let mut even = *start;
        let mut odd = [0.0; OUT];
        for (inputs, rows) in inputs.as_chunks::<2>().0.iter().zip(matrix.as_chunks::<2>().0) {
            self.add_scaled(&mut even, &rows[0], inputs[0]);
            self.add_scaled(&mut odd, &rows[1], inputs[1]);
        }
        self.add_to(&mut even, &odd);
        even
    }

    #[inline(always)]
    fn dense<const IN: usize, const OUT: usize>(
        self,
        inputs: &[f32; IN],
        weights: &[[f32; OUT]; IN],
        biases: &[f32; OUT],
    ) -> [f32; OUT] {
        self.rectified(&self.weighted_sum(inputs, weights, biases))
    }

    /// Adds a matrix's gradients, given the deltas at its sums, and returns the deltas at its inputs.
    #[inline(always)]
    fn backward<const IN: usize, const OUT: usize>(
        self,
        inputs: &[f32; IN],
        transposed_weights: &[[f32; IN]; OUT],
        deltas: &[f32; OUT],
        gradients: &mut [[f32; OUT]; IN],
    ) -> [f32; IN] {
        let deltas = *deltas;
        for (gradients, &input) in gradients.iter_mut().zip(inputs) {
            self.add_scaled(gradients, &deltas, input);
        }
        self.weighted_sum(&deltas, transposed_weights, &[0.0; IN])
    }
}

impl<K: Kernel> Algebra for K {}
