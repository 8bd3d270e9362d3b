//! The kernel for 64-bit Arm. It is compiled only for targets that always have NEON.

#[allow(clippy::wildcard_imports, reason = "every name here is an intrinsic or its type")]
use std::arch::aarch64::*;
use std::array::from_fn;

use bytemuck::cast;

use super::{Kernel, Lanes, Sums};

#[derive(Clone, Copy)]
pub struct Neon;

/// An operation on two [`Lanes`] that is one instruction for each quarter.
macro_rules! lanewise {
    ($name:ident, $instruction:ident) => {
        #[inline(always)]
        fn $name(self, a: Lanes, b: Lanes) -> Lanes {
            let a: [int16x8_t; 4] = cast(a);
            let b: [int16x8_t; 4] = cast(b);
            // SAFETY: this module is compiled only where the target has NEON.
            cast(from_fn::<_, 4, _>(|i| unsafe { $instruction(a[i], b[i]) }))
        }
    };
}

impl Kernel for Neon {
    lanewise!(add, vaddq_s16);
    lanewise!(subtract, vsubq_s16);
    lanewise!(saturating_add, vqaddq_s16);
    lanewise!(multiply, vmulq_s16);
    lanewise!(multiply_rounded, vqrdmulhq_s16);

    #[inline(always)]
    fn add_pair_products(self, sums: Sums, a: &Lanes, b: &Lanes) -> Sums {
        let sums: [int32x4_t; 4] = cast(sums);
        let a: [int16x8_t; 4] = cast(*a);
        let b: [int16x8_t; 4] = cast(*b);
        // SAFETY: this module is compiled only where the target has NEON.
        cast(from_fn::<_, 4, _>(|i| unsafe {
            let low = vmull_s16(vget_low_s16(a[i]), vget_low_s16(b[i]));
            let high = vmull_high_s16(a[i], b[i]);
            vaddq_s32(sums[i], vpaddq_s32(low, high))
        }))
    }

    #[inline(always)]
    fn rectify(self, a: Lanes) -> Lanes {
        let a: [int16x8_t; 4] = cast(a);
        // SAFETY: this module is compiled only where the target has NEON.
        cast(from_fn::<_, 4, _>(|i| unsafe { vmaxq_s16(a[i], vdupq_n_s16(0)) }))
    }

    #[inline(always)]
    fn widen(self, bytes: &[i8; 32]) -> Lanes {
        let bytes: [int8x8_t; 4] = cast(*bytes);
        // SAFETY: this module is compiled only where the target has NEON.
        cast(from_fn::<_, 4, _>(|i| unsafe { vmovl_s8(bytes[i]) }))
    }
}
