//! The x86-64 kernels. A value of either type exists only once its instructions have been detected.

#[allow(clippy::wildcard_imports, reason = "every name here starts with _mm or __m")]
use std::arch::x86_64::*;

use bytemuck::{Pod, cast};

use super::{Floats, Kernel, Lanes, Sums, Task};

/// With the bit instructions and fused multiply-add that came with it.
#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("fma")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }

    #[inline]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T: Task>(task: T, kernel: Avx2) -> T::Output {
            task.run(kernel)
        }
        // SAFETY: `self` shows that each of those features was detected.
        unsafe { enabled(task, self) }
    }
}

/// One of our vectors as two registers.
#[inline(always)]
fn halves<Register: Pod>(vector: impl Pod) -> [Register; 2] {
    cast(vector)
}

/// An operation on two [`Lanes`] that is one AVX2 instruction for each half.
macro_rules! avx2_lanewise {
    ($name:ident, $instruction:ident) => {
        #[inline(always)]
        fn $name(self, a: Lanes, b: Lanes) -> Lanes {
            let [a, b] = [halves(a), halves(b)];
            // SAFETY: `self` shows that AVX2 was detected.
            cast(unsafe { [$instruction(a[0], b[0]), $instruction(a[1], b[1])] })
        }
    };
}

impl Kernel for Avx2 {
    avx2_lanewise!(add, _mm256_add_epi16);
    avx2_lanewise!(subtract, _mm256_sub_epi16);
    avx2_lanewise!(saturating_add, _mm256_adds_epi16);
    avx2_lanewise!(multiply, _mm256_mullo_epi16);
    avx2_lanewise!(multiply_rounded, _mm256_mulhrs_epi16);

    #[inline(always)]
    fn add_pair_products(self, sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
        let [sums, a, b] = [halves(sums), halves(*a), halves(*b)];
        // SAFETY: `self` shows that AVX2 was detected.
        cast(unsafe {
            [
                _mm256_add_epi32(sums[0], _mm256_madd_epi16(a[0], b[0])),
                _mm256_add_epi32(sums[1], _mm256_madd_epi16(a[1], b[1])),
            ]
        })
    }

    #[inline(always)]
    fn rectify(self, a: Lanes) -> Lanes {
        let [a, zero] = [halves(a), halves([0i16; 32])];
        // SAFETY: `self` shows that AVX2 was detected.
        cast(unsafe { [_mm256_max_epi16(a[0], zero[0]), _mm256_max_epi16(a[1], zero[1])] })
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Lanes {
        let bytes = halves(*bytes);
        // SAFETY: `self` shows that AVX2 was detected.
        cast(unsafe { [_mm256_cvtepi8_epi16(bytes[0]), _mm256_cvtepi8_epi16(bytes[1])] })
    }

    #[inline(always)]
    fn multiply_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        let [a, b, c] = [halves(a), halves(b), halves(c)];
        // SAFETY: `self` shows that FMA was detected.
        cast(unsafe { [_mm256_fmadd_ps(a[0], b[0], c[0]), _mm256_fmadd_ps(a[1], b[1], c[1])] })
    }

    #[inline(always)]
    fn where_positive(self, tests: Floats, values: Floats) -> Floats {
        let [tests, values, zero] = [halves(tests), halves(values), halves([0f32; 16])];
        // SAFETY: `self` shows that AVX2 was detected.
        cast(unsafe {
            [
                _mm256_and_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(tests[0], zero[0]), values[0]),
                _mm256_and_ps(_mm256_cmp_ps::<_CMP_GT_OQ>(tests[1], zero[1]), values[1]),
            ]
        })
    }
}

#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let has_all = Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl");
        has_all.then_some(Self(()))
    }

    #[inline]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx512f,avx512bw,avx512vl,bmi1,bmi2,lzcnt,popcnt")]
        fn enabled<T: Task>(task: T, kernel: Avx512) -> T::Output {
            task.run(kernel)
        }
        // SAFETY: `self` shows that each of those features was detected.
        unsafe { enabled(task, self) }
    }
}

/// An operation on two [`Lanes`] that is one AVX-512 instruction.
macro_rules! avx512_lanewise {
    ($name:ident, $instruction:ident) => {
        #[inline(always)]
        fn $name(self, a: Lanes, b: Lanes) -> Lanes {
            // SAFETY: `self` shows that AVX-512 BW was detected.
            cast(unsafe { $instruction(cast(a), cast(b)) })
        }
    };
}

impl Kernel for Avx512 {
    avx512_lanewise!(add, _mm512_add_epi16);
    avx512_lanewise!(subtract, _mm512_sub_epi16);
    avx512_lanewise!(saturating_add, _mm512_adds_epi16);
    avx512_lanewise!(multiply, _mm512_mullo_epi16);
    avx512_lanewise!(multiply_rounded, _mm512_mulhrs_epi16);

    #[inline(always)]
    fn add_pair_products(self, sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
        // SAFETY: `self` shows that AVX-512 F and BW were detected.
        cast(unsafe { _mm512_add_epi32(cast(sums), _mm512_madd_epi16(cast(*a), cast(*b))) })
    }

    #[inline(always)]
    fn rectify(self, a: Lanes) -> Lanes {
        // SAFETY: `self` shows that AVX-512 BW was detected.
        cast(unsafe { _mm512_max_epi16(cast(a), _mm512_setzero_si512()) })
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Lanes {
        // SAFETY: `self` shows that AVX-512 BW was detected.
        cast(unsafe { _mm512_cvtepi8_epi16(cast(*bytes)) })
    }

    #[inline(always)]
    fn multiply_add(self, a: Floats, b: Floats, c: Floats) -> Floats {
        // SAFETY: `self` shows that AVX-512 F was detected.
        cast(unsafe { _mm512_fmadd_ps(cast(a), cast(b), cast(c)) })
    }

    #[inline(always)]
    fn where_positive(self, tests: Floats, values: Floats) -> Floats {
        // SAFETY: `self` shows that AVX-512 F was detected.
        cast(unsafe {
            let is_positive = _mm512_cmp_ps_mask::<_CMP_GT_OQ>(cast(tests), _mm512_setzero_ps());
            _mm512_maskz_mov_ps(is_positive, cast(values))
        })
    }
}
