//! Vector kernels, chosen at run time. All give the same results: sums wrap, so their order is free.
//!
//! A [`Task`] is compiled once for each instruction set. Plain loops inside it are vectorised by the
//! compiler; only the multiply-add of pairs, which it does not find reliably, is spelled out.

#[cfg(target_arch = "x86_64")]
mod x86;

/// Sixteen running sums.
pub type Sums = [i32; 16];

/// Proof that the processor has an instruction set, and the one operation written for it.
pub trait Kernel: Copy {
    /// Adds `a[2i] * b[2i] + a[2i + 1] * b[2i + 1]` to each `sums[i]`.
    fn add_pair_products(self, sums: Sums, a: &[i16; 32], b: &[i16; 32]) -> Sums;
}

#[derive(Clone, Copy)]
struct Portable;

impl Kernel for Portable {
    #[inline(always)]
    fn add_pair_products(self, mut sums: Sums, a: &[i16; 32], b: &[i16; 32]) -> Sums {
        for (i, sum) in sums.iter_mut().enumerate() {
            let product = |at: usize| i32::from(a[at]) * i32::from(b[at]);
            *sum = sum.wrapping_add(product(2 * i).wrapping_add(product(2 * i + 1)));
        }
        sums
    }
}

/// Work to compile for each instruction set. Mark `run`, and all that it calls, `#[inline(always)]`.
pub trait Task {
    type Output;
    fn run(self, kernel: impl Kernel) -> Self::Output;
}

/// An instruction set that this processor has.
#[derive(Clone, Copy)]
pub struct Simd(Choice);

#[derive(Clone, Copy)]
enum Choice {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(x86::Avx512),
}

impl Simd {
    /// Slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let faster = [x86::Avx2::detect().map(Choice::Avx2), x86::Avx512::detect().map(Choice::Avx512)];
        #[cfg(not(target_arch = "x86_64"))]
        let faster = [None];
        [Choice::Portable].into_iter().chain(faster.into_iter().flatten()).map(Self)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Choice::Portable => "scalar",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
        }
    }

    #[inline]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        match self.0 {
            Choice::Portable => task.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(kernel) => kernel.run(task),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(kernel) => kernel.run(task),
        }
    }
}

/// The fastest.
impl Default for Simd {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self(Choice::Portable))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Products(Sums, [i16; 32], [i16; 32]);

    impl Task for Products {
        type Output = Sums;
        fn run(self, kernel: impl Kernel) -> Sums {
            kernel.add_pair_products(self.0, &self.1, &self.2)
        }
    }

    #[test]
    fn every_kernel_matches_wide_arithmetic() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let sums: Sums = std::array::from_fn(|_| rng.i32(..));
            let [a, b] =
                [(); 2].map(|()| std::array::from_fn(|_| if rng.bool() { i16::MIN } else { rng.i16(..) }));
            let product = |at: usize| i64::from(a[at]) * i64::from(b[at]);
            let expected =
                std::array::from_fn(|i| (i64::from(sums[i]) + product(2 * i) + product(2 * i + 1)) as i32);
            for simd in Simd::available() {
                assert_eq!(simd.run(Products(sums, a, b)), expected, "{}", simd.name());
            }
        }
    }
}
