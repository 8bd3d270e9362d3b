//! Vector kernels, chosen at run time. All give the same results: sums wrap, so their order is free.
//!
//! A [`Task`] is compiled once for each instruction set. The compiler vectorises plain loops inside it too, but
//! not reliably, so the hot ones use the operations of a [`Kernel`].

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::array::from_fn;

/// Sixteen running sums.
pub type Sums = [i32; 16];
pub type Lanes = [i16; 32];
pub type Floats = [f32; 16];

/// Proof that the processor has an instruction set, and operations on each lane. The bodies here define them.
pub trait Kernel: Copy {
    /// Adds `a[2i] * b[2i] + a[2i + 1] * b[2i + 1]` to each `sums[i]`.
    #[inline(always)]
    fn add_pair_products(self, sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
        let product = |at: usize| i32::from(a[at]) * i32::from(b[at]);
        from_fn(|i| sums[i].wrapping_add(product(2 * i).wrapping_add(product(2 * i + 1))))
    }

    #[inline(always)]
    fn add(self, a: Lanes, b: Lanes) -> Lanes {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }

    #[inline(always)]
    fn subtract(self, a: Lanes, b: Lanes) -> Lanes {
        from_fn(|i| a[i].wrapping_sub(b[i]))
    }

    #[inline(always)]
    fn saturating_add(self, a: Lanes, b: Lanes) -> Lanes {
        from_fn(|i| a[i].saturating_add(b[i]))
    }

    #[inline(always)]
    fn multiply(self, a: Lanes, b: Lanes) -> Lanes {
        from_fn(|i| a[i].wrapping_mul(b[i]))
    }

    /// The product over 2^15, to the nearest. No lane of `b` may be `i16::MIN`, whose square processors round differently.
    #[inline(always)]
    fn multiply_rounded(self, a: Lanes, b: Lanes) -> Lanes {
        from_fn(|i| ((i32::from(a[i]) * i32::from(b[i]) + (1 << 14)) >> 15) as i16)
    }

    #[inline(always)]
    fn rectify(self, a: Lanes) -> Lanes {
        from_fn(|i| a[i].max(0))
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Lanes {
        from_fn(|i| bytes[i].into())
    }

    /// `a * b + c`, rounded once.
    #[inline(always)]
    fn multiply_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        from_fn(|i| a[i].mul_add(b[i], c[i]))
    }

    /// `values` where `tests` is above zero, and zero elsewhere.
    #[inline(always)]
    fn where_positive(self, tests: Floats, values: Floats) -> Floats {
        from_fn(|i| if tests[i] > 0.0 { values[i] } else { 0.0 })
    }
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Kernel for Portable {}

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
    #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
    Neon,
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128,
}

impl Simd {
    /// Slowest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let choices = [
            Some(Choice::Portable),
            #[cfg(target_arch = "x86_64")]
            x86::Avx2::detect().map(Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            x86::Avx512::detect().map(Choice::Avx512),
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Some(Choice::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Some(Choice::Simd128),
        ];
        choices.into_iter().flatten().map(Self)
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Choice::Portable => "scalar",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Simd128 => "simd128",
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
            #[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
            Choice::Neon => task.run(neon::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Simd128 => task.run(simd128::Simd128),
        }
    }
}

/// The fastest.
impl Default for Simd {
    fn default() -> Self {
        Self::available().last().unwrap_or(Self(Choice::Portable))
    }
}
