//! The x86-64 kernels. A value of either type exists only once its instructions have been detected.

use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm512_add_epi32, _mm512_madd_epi16};

use bytemuck::cast;

use super::{Kernel, Sums, Task};

#[derive(Clone, Copy)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx2")]
        fn enabled<T: Task>(task: T, kernel: Avx2) -> T::Output {
            task.run(kernel)
        }
        // SAFETY: `self` shows that AVX2 was detected.
        unsafe { enabled(task, self) }
    }
}

impl Kernel for Avx2 {
    #[inline(always)]
    fn add_pair_products(self, sums: Sums, a: &[i16; 32], b: &[i16; 32]) -> Sums {
        let (sums, a, b): ([__m256i; 2], [__m256i; 2], [__m256i; 2]) = (cast(sums), cast(*a), cast(*b));
        // SAFETY: `self` shows that AVX2 was detected.
        cast(unsafe {
            [
                _mm256_add_epi32(sums[0], _mm256_madd_epi16(a[0], b[0])),
                _mm256_add_epi32(sums[1], _mm256_madd_epi16(a[1], b[1])),
            ]
        })
    }
}

#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw")).then_some(Self(()))
    }

    #[inline]
    pub fn run<T: Task>(self, task: T) -> T::Output {
        #[target_feature(enable = "avx512f,avx512bw")]
        fn enabled<T: Task>(task: T, kernel: Avx512) -> T::Output {
            task.run(kernel)
        }
        // SAFETY: `self` shows that both features were detected.
        unsafe { enabled(task, self) }
    }
}

impl Kernel for Avx512 {
    #[inline(always)]
    fn add_pair_products(self, sums: Sums, a: &[i16; 32], b: &[i16; 32]) -> Sums {
        // SAFETY: `self` shows that AVX-512 F and BW were detected.
        cast(unsafe { _mm512_add_epi32(cast(sums), _mm512_madd_epi16(cast(*a), cast(*b))) })
    }
}
