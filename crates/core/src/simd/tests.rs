use fastrand::Rng;

use super::*;

#[derive(Clone, Copy)]
struct Operands {
    sums: Sums,
    lanes: [Lanes; 2],
    bytes: [i8; 32],
    floats: [Floats; 3],
}

impl Operands {
    fn random(rng: &mut Rng) -> Self {
        let extremes = [i16::MIN, -1, 0, i16::MAX];
        Self {
            sums: from_fn(|_| rng.i32(..)),
            lanes: from_fn(|_| from_fn(|_| if rng.bool() { extremes[rng.usize(..4)] } else { rng.i16(..) })),
            bytes: from_fn(|_| rng.i8(..)),
            floats: from_fn(|_| from_fn(|_| f32::from(rng.i8(-3..4)) * rng.f32())),
        }
    }
}

impl Task for Operands {
    type Output = (Sums, [Lanes; 7], [Floats; 2]);

    fn run(self, kernel: impl Kernel) -> Self::Output {
        let [a, b] = self.lanes;
        let [first, second, third] = self.floats;
        let lanes = [
            kernel.add(a, b),
            kernel.subtract(a, b),
            kernel.saturating_add(a, b),
            kernel.multiply(a, b),
            kernel.multiply_rounded(a, b.map(|lane| lane.max(-i16::MAX))),
            kernel.rectify(a),
            kernel.widen(&self.bytes),
        ];
        let floats = [kernel.multiply_add(first, second, third), kernel.where_positive(first, second)];
        (kernel.add_pair_products(self.sums, &a, &b), lanes, floats)
    }
}

#[test]
fn every_kernel_matches_the_portable_one_and_wide_arithmetic() {
    let rng = &mut Rng::with_seed(1);
    for _ in 0..500 {
        let operands = Operands::random(rng);
        let expected = operands.run(Portable);
        let product = |at: usize| i64::from(operands.lanes[0][at]) * i64::from(operands.lanes[1][at]);
        let wide = |i: usize| i64::from(operands.sums[i]) + product(2 * i) + product(2 * i + 1);
        assert_eq!(expected.0, from_fn(|i| wide(i) as i32));
        for simd in Simd::available() {
            assert_eq!(simd.run(operands), expected, "{}", simd.name());
        }
    }
}
