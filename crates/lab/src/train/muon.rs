//! The Muon optimiser, for matrices: it steps along the momentum with every singular value set near one.
//!
//! The layers' inputs are all positive and move together, so a few directions swamp a plain gradient.

use super::algebra::{transposed, vectorised};

const MOMENTUM: f32 = 0.95;
/// The odd quintic of the Newton-Schulz iteration in Jordan and others' description of Muon (2024).
const QUINTIC: [f32; 3] = [3.4445, -4.775, 2.0315];
const ITERATIONS: usize = 6;
/// The root mean square of a step for each unit of the rate. It is about Adam's, so that one rate serves both.
const STEP_SIZE: f32 = 0.2;

type Matrix<const ROWS: usize, const COLUMNS: usize> = [[f32; COLUMNS]; ROWS];

/// Moves `weights` against `gradients`, which it then clears.
pub fn step<const IN: usize, const OUT: usize>(
    weights: &mut Matrix<IN, OUT>,
    gradients: &mut Matrix<IN, OUT>,
    momentum: &mut Matrix<IN, OUT>,
    rate: f32,
) {
    let mut direction = std::mem::replace(gradients, [[0.0; OUT]; IN]);
    for (entry, momentum) in direction.as_flattened_mut().iter_mut().zip(momentum.as_flattened_mut()) {
        // An unused weight's momentum would decay into subnormal numbers once squared, and those are very slow.
        *momentum = if momentum.abs() < 1e-12 { *entry } else { MOMENTUM * *momentum + *entry };
        *entry += MOMENTUM * *momentum;
    }
    let scale = rate * STEP_SIZE * (IN.max(OUT) as f32).sqrt();
    vectorised(
        #[inline(always)]
        || direction = orthogonalised(direction),
    );
    for (weight, change) in weights.as_flattened_mut().iter_mut().zip(direction.as_flattened()) {
        *weight -= scale * change;
    }
}

#[inline(always)]
fn orthogonalised<const IN: usize, const OUT: usize>(mut matrix: Matrix<IN, OUT>) -> Matrix<IN, OUT> {
    // The iteration converges only from singular values of at most one.
    let norm = matrix.as_flattened().iter().map(|entry| entry * entry).sum::<f32>().sqrt().max(1e-10);
    matrix.as_flattened_mut().iter_mut().for_each(|entry| *entry /= norm);
    let [linear, cubic, quintic] = QUINTIC;
    for _ in 0..ITERATIONS {
        let gram = product(&transposed(&matrix), &matrix);
        let mut factor = product(&gram, &gram);
        for (entry, gram) in factor.as_flattened_mut().iter_mut().zip(gram.as_flattened()) {
            *entry = quintic * *entry + cubic * gram;
        }
        (0..OUT).for_each(|at| factor[at][at] += linear);
        matrix = product(&matrix, &factor);
    }
    matrix
}

#[inline(always)]
fn product<const A: usize, const B: usize, const C: usize>(
    left: &Matrix<A, B>,
    right: &Matrix<B, C>,
) -> Matrix<A, C> {
    let mut result = [[0.0; C]; A];
    for (sums, factors) in result.iter_mut().zip(left) {
        for (factor, row) in factors.iter().zip(right) {
            sums.iter_mut().zip(row).for_each(|(sum, entry)| *sum += factor * entry);
        }
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weak_and_strong_directions_get_like_steps() {
        // The columns are orthogonal, so their lengths are the singular values.
        let mut gradients = [[30.0, 0.4], [40.0, -0.3], [0.0, 0.0]];
        let mut weights = [[0.0; 2]; 3];
        step(&mut weights, &mut gradients, &mut [[0.0; 2]; 3], 1.0 / (STEP_SIZE * 3f32.sqrt()));
        assert_eq!(gradients, [[0.0; 2]; 3]);
        for (weight, unit) in weights.as_flattened().iter().zip([0.6, 0.8, 0.8, -0.6]) {
            assert!((0.65..1.25).contains(&(-weight / unit)), "{weights:?}");
        }
    }
}
