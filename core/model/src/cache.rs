//! Hiding the wait for memory.
//!
//! A core serves hundreds of matches in turn, so each finds its state gone from the cache. Asking
//! for all of it at once costs one wait, where meeting it field by field costs dozens.

const LINE_BYTES: usize = 64;
/// Asking for more at once only pushes out what is about to be used.
const MOST_BYTES: usize = 4096;

/// Starts fetching a value that will soon be read. It changes no result.
#[inline]
pub fn prefetch<T: ?Sized>(value: &T) {
    Footprint::of(value).prefetch();
}

/// Where a value was, for fetching it without following pointers. It may since have moved or gone.
#[derive(Clone, Copy, Default)]
pub struct Footprint {
    start: usize,
    bytes: usize,
}

impl Footprint {
    #[inline]
    pub fn of<T: ?Sized>(value: &T) -> Self {
        Self { start: std::ptr::from_ref(value).addr(), bytes: size_of_val(value).min(MOST_BYTES) }
    }

    #[inline]
    pub fn prefetch(self) {
        if self.bytes > 0 {
            for offset in (0..self.start % LINE_BYTES + self.bytes).step_by(LINE_BYTES) {
                fetch_line(std::ptr::without_provenance(self.start + offset));
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "there is no safe prefetch in stable Rust")]
#[inline]
fn fetch_line(address: *const i8) {
    use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address) }
}

#[cfg(not(target_arch = "x86_64"))]
fn fetch_line(_address: *const i8) {}
