//! Hints to the processor and the system about memory. None has an effect that a program can see.

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

pub const HUGE_PAGE_BYTES: usize = 2 << 20;

/// Starts to bring `address` into the cache. It need not be valid.
#[inline(always)]
pub fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}

/// For memory that is read at random and not yet touched. With small pages most reads would also miss the TLB.
/// A refusal only costs speed.
pub fn advise_huge_pages<T: ?Sized>(memory: &T) {
    #[cfg(target_os = "linux")]
    // SAFETY: the range is a live value, and this advice changes neither its contents nor its validity.
    unsafe {
        libc::madvise(std::ptr::from_ref(memory).cast_mut().cast(), size_of_val(memory), libc::MADV_HUGEPAGE);
    }
    #[cfg(not(target_os = "linux"))]
    let _ = memory;
}

/// A look-up table on a huge page of its own, where the system has them.
pub struct HugePageBox<T>(Box<Page<T>>);

#[repr(C)]
#[cfg_attr(target_os = "linux", repr(align(0x20_0000)))]
struct Page<T>(T);

impl<T: Zeroable> HugePageBox<T> {
    pub fn zeroed() -> Self {
        let mut page = Box::<Page<T>>::new_uninit();
        advise_huge_pages(&*page);
        // SAFETY: the page begins with its `T`, for which zeros are valid, and the rest is padding.
        unsafe {
            page.as_mut_ptr().cast::<T>().write_bytes(0, 1);
            Self(page.assume_init())
        }
    }
}

impl<T> Deref for HugePageBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.0.0
    }
}

impl<T> DerefMut for HugePageBox<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0.0
    }
}
