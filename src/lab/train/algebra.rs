//! Floating-point vectors and layers, written so that the compiler vectorises them along a row.

use std::hint::black_box;

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
pub fn rectify(sum: f32) -> f32 {
    if sum > 0.0 { sum } else { 0.0 }
}

/// Combines eight numbers at a time, by value, so that the compiler need not fear overlap.
#[inline(always)]
pub fn combine<const N: usize>(
    targets: &mut [f32; N],
    others: &[f32; N],
    operation: impl Fn(f32, f32) -> f32,
) {
    const { assert!(N.is_multiple_of(8)) };
    for (target, &other) in targets.as_chunks_mut::<8>().0.iter_mut().zip(others.as_chunks::<8>().0) {
        let mut lanes = *target;
        for lane in 0..8 {
            lanes[lane] = operation(lanes[lane], other[lane]);
        }
        *target = lanes;
    }
}

#[inline(always)]
pub fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    combine(sums, terms, |sum, term| sum + term * scale);
}

/// `slopes`, less those of outputs that the rectifier cut off.
#[inline(always)]
pub fn gated<const N: usize>(slopes: &[f32; N], outputs: &[f32; N]) -> [f32; N] {
    let mut passed = *outputs;
    combine(&mut passed, slopes, |output, slope| if output > 0.0 { slope } else { 0.0 });
    passed
}

/// In eight lanes, since the compiler may not reorder a sum of floats itself.
#[inline(always)]
pub fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let (mut products, mut lanes) = (*a, [0.0; 8]);
    combine(&mut products, b, |a, b| a * b);
    for products in products.as_chunks().0 {
        add_scaled(&mut lanes, products, 1.0);
    }
    let lanes = black_box(lanes);
    ((lanes[0] + lanes[4]) + (lanes[2] + lanes[6])) + ((lanes[1] + lanes[5]) + (lanes[3] + lanes[7]))
}

/// `start` plus each row of `matrix` times its input.
#[inline(always)]
pub fn weighted_sum<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    matrix: &[[f32; OUT]; IN],
    start: &[f32; OUT],
) -> [f32; OUT] {
    let mut sums = *start;
    for (&input, row) in inputs.iter().zip(matrix) {
        add_scaled(&mut sums, row, input);
    }
    sums
}

#[inline(always)]
pub fn dense<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    weights: &[[f32; OUT]; IN],
    biases: &[f32; OUT],
) -> [f32; OUT] {
    let mut outputs = [0.0; OUT];
    combine(&mut outputs, &weighted_sum(inputs, weights, biases), |_, sum| rectify(sum));
    outputs
}

pub fn transposed<const IN: usize, const OUT: usize>(matrix: &[[f32; OUT]; IN]) -> [[f32; IN]; OUT] {
    std::array::from_fn(|output| std::array::from_fn(|input| matrix[input][output]))
}

/// Adds a layer's gradients, given the slopes at its sums, and returns the slopes at its inputs.
#[inline(always)]
pub fn dense_backward<const IN: usize, const OUT: usize>(
    inputs: &[f32; IN],
    transposed_weights: &[[f32; IN]; OUT],
    slopes: &[f32; OUT],
    (weight_gradients, bias_gradients): (&mut [[f32; OUT]; IN], &mut [f32; OUT]),
) -> [f32; IN] {
    add_scaled(bias_gradients, slopes, 1.0);
    for (gradients, &input) in weight_gradients.iter_mut().zip(inputs) {
        // Otherwise the compiler vectorises across rows, at several times the cost.
        add_scaled(black_box(gradients), slopes, input);
    }
    weighted_sum(slopes, transposed_weights, &[0.0; IN])
}
