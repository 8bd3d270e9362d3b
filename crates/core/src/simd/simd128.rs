//! The kernel for WebAssembly, which cannot detect it: a module is built with `simd128` or without.

#[allow(clippy::wildcard_imports, reason = "every name here is an intrinsic or its type")]
use std::arch::wasm32::*;
use std::array::from_fn;

use bytemuck::{Pod, cast};

use super::{Kernel, Lanes, Sums};

#[derive(Clone, Copy)]
pub struct Simd128;

/// One of our vectors as four registers.
#[inline(always)]
fn quarters(vector: impl Pod) -> [v128; 4] {
    cast(vector)
}

/// An operation on two [`Lanes`] that is one instruction for each quarter.
macro_rules! lanewise {
    ($name:ident, $instruction:ident) => {
        #[inline(always)]
        fn $name(self, a: Lanes, b: Lanes) -> Lanes {
            let [a, b] = [quarters(a), quarters(b)];
            cast(from_fn::<_, 4, _>(|i| $instruction(a[i], b[i])))
        }
    };
}

impl Kernel for Simd128 {
    lanewise!(add, i16x8_add);
    lanewise!(subtract, i16x8_sub);
    lanewise!(saturating_add, i16x8_add_sat);
    lanewise!(multiply, i16x8_mul);
    lanewise!(multiply_rounded, i16x8_q15mulr_sat);

    #[inline(always)]
    fn add_pair_products(self, sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
        let [sums, a, b] = [quarters(sums), quarters(*a), quarters(*b)];
        cast(from_fn::<_, 4, _>(|i| i32x4_add(sums[i], i32x4_dot_i16x8(a[i], b[i]))))
    }

    #[inline(always)]
    fn rectify(self, a: Lanes) -> Lanes {
        let a = quarters(a);
        cast(from_fn::<_, 4, _>(|i| i16x8_max(a[i], i16x8_splat(0))))
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Lanes {
        let [first, second]: [v128; 2] = cast(*bytes);
        cast([
            i16x8_extend_low_i8x16(first),
            i16x8_extend_high_i8x16(first),
            i16x8_extend_low_i8x16(second),
            i16x8_extend_high_i8x16(second),
        ])
    }
}
